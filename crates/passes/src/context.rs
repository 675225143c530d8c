use std::rc::Rc;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{AttrKind, Builder, GlobalId, InstId, Module};
use irpad_source::Diagnostic;

use crate::Strategy;
use crate::analysis::{Analyses, Fidelity};

/// What flags tell the passes.
#[derive(Clone, Default)]
pub struct Options {
    /// Stands in for the target's answer to what should become of each VP call.
    pub vp_override: Option<Strategy>,
    /// Whether the passes were named by flags, as for the legacy pass manager. Those that a back end needs then ignore `optnone`.
    pub is_legacy: bool,
    /// The intrinsics that a pass can declare.
    pub catalog: Catalog,
}

/// Why a pass did less than one might expect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub message: String,
    /// What would make it do more.
    pub remedy: Option<Remedy>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// More flags for `opt`, after a few words for what they do.
    Flags(&'static str, Vec<String>),
    /// Taking the attribute `optnone` out of the text.
    RemoveOptnone,
}

/// Sees the module just before a rule changes or replaces a VP call. What was made for the call stands just above it.
pub type Watcher = Rc<dyn Fn(&Module, InstId, &'static str)>;

/// What a pass gets and leaves besides the module. After an error the module is not to be used.
#[derive(Default)]
pub struct Context {
    pub options: Options,
    /// The N of `predicate<vf=N>`.
    pub lanes: Option<u32>,
    pub analyses: Analyses,
    pub watcher: Option<Watcher>,
    pub diagnostics: Vec<Diagnostic>,
    pub remarks: Vec<Remark>,
    /// What the `print<…>` passes have to say, of each function in turn.
    pub printed: Vec<Vec<u8>>,
    pub fidelity: Fidelity,
    /// What LLVM's pass would do and this one cannot. It then did nothing.
    pub lacks: Option<String>,
    /// Tables of intrinsics that the catalog lacks, without which the pass did nothing.
    pub missing_tables: Vec<&'static str>,
}

impl Context {
    /// Tells the watcher that the builder's rule is about to change its anchor.
    pub(crate) fn announce(&self, b: &Builder) {
        if let Some(watcher) = &self.watcher {
            watcher(b, b.anchor(), b.rule);
        }
    }

    /// The functions that a function pass runs on: as in `opt`, those with a body and without `optnone`.
    /// Leaves a remark on the ones that it skips.
    pub(crate) fn functions_to_optimize(&mut self, module: &Module) -> Vec<GlobalId> {
        let is_optnone = |&function: &GlobalId| {
            module.attributes.has(module.function(function).attributes.function, AttrKind::OptimizeNone)
        };
        let (skipped, others): (Vec<_>, Vec<_>) = module.definitions().partition(is_optnone);
        let subject = match skipped[..] {
            [] => return others,
            [one] if module.name(one.into()).is_some() => {
                format!("@{}", String::from_utf8_lossy(module.name_bytes(one.into())))
            }
            [_] => "a function".into(),
            _ => format!("{} functions", skipped.len()),
        };
        let message = format!(
            "Passes skip {subject} because of the attribute optnone. \
             clang adds it at -O0, unless it is given -Xclang -disable-O0-optnone."
        );
        self.remarks.push(Remark { message, remedy: Some(Remedy::RemoveOptnone) });
        others
    }

    /// For a pass that follows LLVM even on input that it was not made for.
    pub(crate) fn require_valid(&mut self, module: &Module, pass: &str) {
        if let Some(fault) = irpad_ir::reverify(module).into_iter().next() {
            let error = Diagnostic::error(fault.span, format!("{pass} cannot handle this control flow"));
            self.diagnostics.push(error.with_note(format!("the result would be invalid: {}", fault.message)));
        }
    }

    /// The same as [`Self::functions_to_optimize`], for a pass that a back end needs.
    pub(crate) fn functions_to_lower(&mut self, module: &Module) -> Vec<GlobalId> {
        if self.options.is_legacy {
            module.definitions().collect()
        } else {
            self.functions_to_optimize(module)
        }
    }
}
