//! Intrinsics: how they may be used, their signatures, and the rules that a signature cannot state.
//!
//! The special rules run only once the signature fits, so they may index the arguments that it has.

mod assume;
mod floats;
mod garbage_collection;
mod general;
mod predication;
mod stack;
mod targets;
mod vectors;

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::calls::CallSite;
use super::{Check, Verifier};
use crate::intrinsics::Mismatch;
use crate::{GlobalId, InstId, Intrinsic, Module, Op, Type, Use, Value, VpIntrinsic};

#[derive(Default)]
pub struct Memory {
    /// The declarations that are sound, each with its row if it is a VP intrinsic.
    declarations: SecondaryMap<GlobalId, Option<Option<&'static VpIntrinsic>>>,
    /// How many allocas each function gives to `llvm.localescape`.
    escaped: FxHashMap<GlobalId, usize>,
    /// Each `llvm.localrecover`, with its function and its index.
    recovered: Vec<(InstId, GlobalId, u64)>,
    not_only_called: EntitySet<GlobalId>,
}

impl Memory {
    /// Reading all instructions in order is much faster than following each intrinsic's use list.
    pub fn new(module: &Module) -> Self {
        let mut not_only_called = EntitySet::new();
        for user in module.insts.keys() {
            for (index, &operand) in module.operands(user).iter().enumerate() {
                if let Value::Global(global) = operand
                    && !is_direct_call(module, Use { user, index })
                {
                    not_only_called.insert(global);
                }
            }
        }
        Self { not_only_called, ..Self::default() }
    }
}

fn is_direct_call(module: &Module, edge: Use) -> bool {
    module.is_callee(edge) && module.called_function(edge.user).is_some()
}

#[rustfmt::skip]
const INVOKABLE: &[&str] = &[
    "donothing", "seh.try.begin", "seh.try.end", "seh.scope.begin", "seh.scope.end", "coro.resume",
    "coro.destroy", "coro.await.suspend.void", "coro.await.suspend.bool", "coro.await.suspend.handle",
    "experimental.patchpoint", "experimental.patchpoint.void", "experimental.gc.statepoint", "wasm.throw",
    "wasm.rethrow",
];

impl Verifier<'_> {
    fn is_attached_call(&self, Use { user, index }: Use) -> bool {
        let mut bundles = self.module[user].op.as_call().into_iter().flat_map(|call| call.bundle_ranges());
        bundles.any(|(tag, range)| {
            range.contains(&index) && &self.module.names[tag] == b"clang.arc.attachedcall"
        })
    }

    /// For a use of a function named `llvm.*`.
    pub(super) fn use_of_intrinsic(&self, function: GlobalId, edge: Use) -> Check {
        if !self.module.is_callee(edge) {
            ensure!(self.is_attached_call(edge), "Cannot take the address of an intrinsic!");
        } else if let Op::Invoke(_) = self.module[edge.user].op {
            ensure!(
                self.short_name(function).is_some_and(|name| INVOKABLE.contains(&name)),
                "Cannot invoke an intrinsic other than donothing, patchpoint, statepoint, coro_resume, \
                 coro_destroy, clang.arc.attachedcall or wasm.(re)throw"
            );
        }
        Ok(())
    }

    fn short_name(&self, function: GlobalId) -> Option<&'static str> {
        self.module.function(function).intrinsic?.name().strip_prefix("llvm.")
    }

    /// Most declarations are checked only where they are called.
    pub(super) fn intrinsic_declaration(&self) -> Check {
        let (module, types, signature) = (self.module, self.types, self.caller_type());
        if !self.is_reserved(self.current()) {
            return Ok(());
        }
        let is_misuse = |&edge: &Use| !is_direct_call(module, edge) && !self.is_attached_call(edge);
        if self.intrinsics.not_only_called.contains(self.current())
            && let Some(edge) = module.uses(self.current().into()).find(is_misuse)
        {
            return Err(fault!("Invalid user of intrinsic instruction!").at(self.span(edge.user)));
        }
        let name = self.short_name(self.current());
        let Some(part) = name.and_then(|name| name.strip_prefix("experimental.gc.get.pointer.")) else {
            return Ok(());
        };
        let &[pointer] = &*signature.params else { return Err(fault!("wrong number of parameters")) };
        if part == "base" {
            ensure!(types.is_pointer(signature.ret), "gc.get.pointer.base must return a pointer");
            ensure!(
                pointer == signature.ret,
                "gc.get.pointer.base operand and result must be of the same type"
            );
        } else {
            ensure!(types.is_pointer(pointer), "gc.get.pointer.offset operand must be a pointer");
            ensure!(types.is_int(signature.ret), "gc.get.pointer.offset must return integer");
        }
        Ok(())
    }

    pub(super) fn intrinsic_call(&mut self, site: CallSite) -> Check {
        let module = self.module;
        let Some(callee) = site.direct else { return Ok(()) };
        let Some(intrinsic) = module.function(callee).intrinsic else { return Ok(()) };
        if self.intrinsics.declarations[callee].is_none() {
            self.signature_and_name(callee, intrinsic)?;
            self.intrinsics.declarations[callee] = Some(module.vp_intrinsic(callee));
        }
        for &argument in site.args {
            match argument {
                Value::Metadata(id) => self.report(self.span(site.inst), |this| this.metadata_operand(id)),
                Value::Const(_) => ensure!(
                    self.types[module.type_of(argument)] != Type::X86Amx,
                    "const x86_amx is not allowed in argument!"
                ),
                _ => {}
            }
        }
        if let Some(Some(row)) = self.intrinsics.declarations[callee] {
            return self.predicated(site, row.op);
        }
        let name = self.short_name(callee).unwrap_or_default();
        match name.split_once('.').unwrap_or((name, "")) {
            ("experimental", rest) if let Some(name) = rest.strip_prefix("constrained.") => {
                self.constrained(site, name)
            }
            ("experimental", rest) if let Some(name) = rest.strip_prefix("gc.") => self.safepoint(site, name),
            ("gcroot" | "gcread" | "gcwrite", _) => self.barrier(site, name),
            ("call", rest) if let Some(name) = rest.strip_prefix("preallocated.") => {
                self.preallocated(site, name)
            }
            ("assume", _) => self.assumptions(site),
            ("matrix", name) => self.matrix(site, name),
            ("vector", name) => self.vector(site, name),
            ("amdgcn", name) => self.amdgcn(site, name),
            ("aarch64" | "arm" | "nvvm", _) => self.other_target(site, name),
            ("objc", _) => self.funclet_token(site, name),
            _ => self.general(site, name),
        }
    }

    fn signature_and_name(&self, callee: GlobalId, intrinsic: Intrinsic) -> Check {
        let (module, signature) = (self.module, self.module[callee].value_type);
        ensure!(module[callee].is_declaration(), "Intrinsic functions should never be defined!");
        let overloads = intrinsic.match_signature(self.types, signature).map_err(|mismatch| {
            let (name, parts) = (intrinsic.name(), self.types.signature(signature));
            let note = match mismatch {
                Mismatch::Return => format!("{name} cannot return {} here", module.type_text(parts.ret)),
                Mismatch::Argument(at) => {
                    format!(
                        "{name} cannot take {} as argument {} here",
                        module.type_text(parts.params[at]),
                        at + 1
                    )
                }
                Mismatch::Variadic => format!("{name} has no `...` after these parameters"),
                Mismatch::TooFew => format!("{name} takes more than {} arguments", parts.params.len()),
            };
            fault!("{mismatch}").note(note)
        })?;
        let name = module.intrinsic_name(intrinsic, &overloads, signature);
        ensure!(
            name == module.name_bytes(callee.into()),
            "Intrinsic name not mangled correctly for type arguments! Should be: {}",
            String::from_utf8_lossy(&name)
        );
        Ok(())
    }

    pub(super) fn intrinsics_across_functions(&mut self) {
        self.recovered_slots_escaped();
        let module = self.module;
        let exits: Vec<_> =
            module.functions().filter(|&id| self.short_name(id) == Some("experimental.deoptimize")).collect();
        let convention = |&id| module.function(id).convention;
        if let Some(&odd) = exits.iter().find(|id| convention(id) != convention(&exits[0])) {
            let fault =
                fault!("All llvm.experimental.deoptimize declarations must have the same calling convention");
            self.faults.push(fault.at(self.span(odd)).note_at(self.span(exits[0]), "the first is here"));
        }
    }
}
