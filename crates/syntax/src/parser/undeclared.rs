//! Intrinsics that are called without a declaration.

use irpad_ir::intrinsics::Lookup;
use irpad_ir::{Use, Value};
use irpad_source::{Diagnostic, Span};

use super::{Id, Parser, Result, debug_records};
use crate::upgrade;

const NOT_CALLED: &str = "intrinsic can only be used as callee";

/// The intrinsics of LLVM 23 and 24 that people paste. To LLVM 22 they are ordinary, unknown ones.
const NEWER: [&str; 4] = ["llvm.masked.udiv", "llvm.masked.sdiv", "llvm.masked.urem", "llvm.masked.srem"];

impl Parser<'_> {
    /// Declares them in the order of their names, as LLVM does.
    pub(super) fn declare_used_intrinsics(&mut self) {
        let names = &self.module.names;
        let is_intrinsic =
            |id: &Id, _: &mut _| matches!(*id, Id::Name(name) if names[name].starts_with(b"llvm."));
        let used: Vec<_> = self.globals.ahead.extract_if(is_intrinsic).collect();
        let held =
            if used.is_empty() { Default::default() } else { upgrade::held_by_constants(&self.module) };
        for (id, (stand_in, span)) in self.in_reporting_order(used) {
            if stand_in.as_global().is_some_and(|global| held.contains(&global)) {
                _ = self.fail_at::<()>(span, NOT_CALLED);
            } else if !self.globals.is_broken(id) {
                let name = self.id_text('@', id);
                _ = self.declare_used(&name[1..], stand_in, span);
            }
        }
    }

    fn declare_used(&mut self, name: &str, stand_in: Value, span: Span) -> Result {
        let calls: Vec<Use> = self.module.uses(stand_in).collect();
        let only_called = calls.iter().all(|&at| self.module.is_callee(at));
        self.require(only_called, span, NOT_CALLED)?;
        let is_newer =
            NEWER.iter().any(|base| name.strip_prefix(base).is_some_and(|rest| rest.starts_with('.')));
        if is_newer {
            self.newer_form(span, "an undeclared call of masked division");
        }
        // Debug intrinsics become records later, and the other two kinds have no row to be judged by.
        let lookup = self.catalog.lookup(name);
        if debug_records::is_debug_intrinsic(name) || is_newer || matches!(lookup, Lookup::NotLoaded(_)) {
            let Some(call) = calls.first().and_then(|at| self.module[at.user].op.as_call()) else {
                return Ok(());
            };
            let declared = self.module.declare_function(name, call.signature);
            self.module[declared].span = span;
            self.module.replace_all_uses(stand_in, declared.into());
            return Ok(());
        }
        match upgrade::resolve_calls(&mut self.module, self.catalog, calls.iter().map(|at| at.user), name) {
            Ok(true) => Ok(()),
            Ok(false) if lookup.found().is_some() => self.fail_at(span, "invalid intrinsic signature"),
            Ok(false) => {
                let error = Diagnostic::error(span, format!("unknown intrinsic '{name}'"));
                let nearest = self.catalog.suggest(name).map(|nearest| format!("did you mean '{nearest}'?"));
                Err(self.report(nearest.into_iter().fold(error, Diagnostic::with_note)))
            }
            Err(error) => Err(self.report(error)),
        }
    }
}
