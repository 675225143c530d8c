//! LLVM 22's rules for a well-formed module, with its messages, each at its place in the text.
//!
//! Functions come first, then globals, then named metadata: the order in which LLVM reports.

#[macro_use]
mod fault;

mod aliases;
mod attributes;
mod calls;
mod constants;
mod convergence;
mod debug_info;
mod dominance;
mod exceptions;
mod functions;
mod globals;
mod instructions;
mod intrinsics;
mod memory;
mod metadata;
mod queries;
mod type_facts;

use cranelift_entity::{EntitySet, SecondaryMap};
pub use debug_info::strip as strip_debug_info;
use fault::{Check, Fault, OrFail};
use irpad_source::{Diagnostic, Severity, Span};
use rustc_hash::FxHashSet;

use crate::{ConstId, DataLayout, GlobalId, InstId, Module, TypeId, Types};

/// Does what LLVM does with a file that it has just parsed. Debug info that is invalid, or not of the current
/// version, is dropped with a warning. Anything else that is wrong is an error.
pub fn verify(module: &mut Module) -> Vec<Diagnostic> {
    let version =
        module.module_flag("Debug Info Version").and_then(|flag| module.metadata_int(flag)?.to_u64());
    let mut diagnostics = Vec::new();
    if version == Some(debug_info::VERSION) {
        let faults = Verifier::run(module);
        let curable = faults.iter().all(Fault::is_in_debug_info);
        diagnostics.extend(faults.into_iter().map(|fault| {
            let severity = if fault.is_in_debug_info() { Severity::Warning } else { Severity::Error };
            Diagnostic { severity, ..fault.into_diagnostic() }
        }));
        let Some(first) = diagnostics.first().filter(|_| curable) else { return diagnostics };
        diagnostics
            .push(Diagnostic::warning(first.span, format!("ignoring invalid debug info in {}", module.id)));
        debug_info::strip(module);
    } else if let Some(span) = debug_info::strip(module) {
        let (version, file) = (version.unwrap_or(0), &module.id);
        let message = format!("ignoring debug info with an invalid version ({version}) in {file}");
        let advice = r#"to keep it, !llvm.module.flags must list !{i32 2, !"Debug Info Version", i32 3}"#;
        diagnostics.push(Diagnostic::warning(span, message).with_note(advice));
    }
    diagnostics.extend(reverify(module));
    diagnostics
}

/// For a module that a pass has changed. Nothing is dropped, so invalid debug info is an error too.
pub fn reverify(module: &Module) -> Vec<Diagnostic> {
    Verifier::run(module).into_iter().map(Fault::into_diagnostic).collect()
}

/// The module, the faults so far, and what each topic remembers so as to look at nothing twice.
struct Verifier<'m> {
    module: &'m Module,
    types: &'m Types,
    layout: DataLayout,
    type_facts: SecondaryMap<TypeId, type_facts::TypeFacts>,
    faults: Vec<Fault>,
    /// The function at hand.
    body: functions::Body,
    visited_insts: EntitySet<InstId>,
    visited_constants: EntitySet<ConstId>,
    /// Globals that a constant or another global refers to: uses that the module does not list.
    held_globals: EntitySet<GlobalId>,
    aliases: aliases::Memory,
    sound_attributes: FxHashSet<attributes::Subject<'m>>,
    intrinsics: intrinsics::Memory,
    metadata: metadata::Memory<'m>,
    debug_info: debug_info::Memory,
}

impl<'m> Verifier<'m> {
    fn run(module: &'m Module) -> Vec<Fault> {
        let mut verifier = Self {
            module,
            types: &module.types,
            layout: module.layout(),
            type_facts: type_facts::of_all(&module.types),
            faults: Vec::new(),
            body: Default::default(),
            visited_insts: EntitySet::new(),
            visited_constants: EntitySet::new(),
            held_globals: EntitySet::new(),
            aliases: Default::default(),
            sound_attributes: FxHashSet::default(),
            intrinsics: intrinsics::Memory::new(module),
            metadata: Default::default(),
            debug_info: Default::default(),
        };
        module.functions().for_each(|function| verifier.function(function));
        verifier.intrinsics_across_functions();
        verifier.assignments_across_functions();
        verifier.globals();
        verifier.named_metadata();
        verifier.faults
    }

    /// Keeps a check's fault, at `span` unless it has a place already.
    #[inline]
    fn report(&mut self, span: Span, check: impl FnOnce(&mut Self) -> Check) {
        if let Err(fault) = check(self) {
            self.faults.push(fault.at(span));
        }
    }
}
