//! Roots, barriers and statepoints.

use crate::attributes::{MemoryAccess, MemoryLocation};
use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, Op, Through, TypeId, Value};

/// Where the wrapped call's arguments start among a statepoint's.
const FIRST_WRAPPED: usize = 5;

impl<'m> Verifier<'m> {
    fn uses_collector(&self) -> Check {
        ensure!(self.caller().gc.is_some(), "Enclosing function does not use GC.");
        Ok(())
    }

    pub(super) fn barrier(&self, site: CallSite, name: &str) -> Check {
        if name == "gcroot" {
            let slot = self.op_of(self.module.base_pointer(site.args[0], Through::ZeroOffsets));
            let Some(&Op::Alloca { allocated, .. }) = slot else {
                return Err(fault!("llvm.gcroot parameter #1 must be an alloca."));
            };
            ensure!(site.args[1].is_constant(), "llvm.gcroot parameter #2 must be a constant.");
            ensure!(
                self.types.is_pointer(allocated) || !self.module.is_zero(site.args[1]),
                "llvm.gcroot parameter #1 must either be a pointer alloca, or argument #2 must be a \
                 non-null constant."
            );
        }
        self.uses_collector()
    }

    /// For what follows `llvm.experimental.gc.`.
    pub(super) fn safepoint(&self, site: CallSite, name: &str) -> Check {
        match name {
            "statepoint" => {
                self.uses_collector()?;
                self.statepoint(site)?;
                self.statepoint_users(site)
            }
            "result" => self.statepoint_result(site),
            "relocate" => self.relocation(site),
            _ => Ok(()),
        }
    }

    fn as_statepoint(&self, token: Value) -> Option<CallSite<'m>> {
        self.call_site(token.as_inst()?)
            .filter(|_| self.intrinsic_of(token) == Some("experimental.gc.statepoint"))
    }

    fn statepoint(&self, site: CallSite) -> Check {
        let effects = self.module.call_effects(site.inst);
        let beyond_arguments = effects.with(MemoryLocation::Argument, MemoryAccess::None).0 != 0;
        ensure!(
            beyond_arguments && effects.writes_anywhere(),
            "gc.statepoint must read and write all memory to preserve reordering restrictions required by \
             safepoint semantics"
        );
        ensure!(site.signed_immediate(1) >= 0, "gc.statepoint number of patchable bytes must be positive");
        let end = FIRST_WRAPPED + self.wrapped_call(site)?;
        for (index, what, inline) in
            [(end, "transition", "transition bundle"), (end + 1, "deoptimization", "deopt operands")]
        {
            let count = site.constant_arg(index);
            ensure!(count.is_some(), "gc.statepoint number of {what} arguments must be constant integer");
            ensure!(count == Some(0), "gc.statepoint w/inline {inline} is deprecated");
        }
        ensure!(site.args.len() == end + 2, "gc.statepoint too many arguments");
        Ok(())
    }

    /// Gives the number of arguments of the call that a statepoint makes.
    fn wrapped_call(&self, site: CallSite) -> Check<usize> {
        let callee =
            site.element_type(2).or_fail("gc.statepoint callee argument must have elementtype attribute")?;
        let callee = self
            .types
            .as_function(callee)
            .or_fail("gc.statepoint callee elementtype must be function type")?;
        let count = (usize::try_from(site.signed_immediate(3)).ok())
            .or_fail("gc.statepoint number of arguments to underlying call must be positive")?;
        if callee.variadic {
            ensure!(count >= callee.params.len(), "gc.statepoint mismatch in number of vararg call args");
            ensure!(
                callee.ret == TypeId::VOID,
                "gc.statepoint doesn't support wrapping non-void vararg functions yet"
            );
        } else {
            ensure!(count == callee.params.len(), "gc.statepoint mismatch in number of call args");
        }
        ensure!(site.immediate(4) < 4, "unknown flag used in gc.statepoint flags argument");
        for (index, &ty) in (FIRST_WRAPPED..).zip(&callee.params) {
            let fits = site.args.get(index).is_some_and(|&argument| self.module.type_of(argument) == ty);
            ensure!(fits, "gc.statepoint call argument does not match wrapped function type");
            ensure!(
                !callee.variadic || !site.param_has(index, AttrKind::StructRet),
                "Attribute 'sret' cannot be used for vararg call arguments!"
            );
        }
        Ok(count)
    }

    fn statepoint_users(&self, site: CallSite) -> Check {
        for user in self.module.uses(site.inst.into()).map(|edge| edge.user) {
            let message = match self.intrinsic_of(user) {
                _ if !matches!(self.module[user].op, Op::Call(_)) => "illegal use of statepoint token",
                Some("experimental.gc.result" | "experimental.gc.relocate") => continue,
                _ => "gc.result or gc.relocate are the only value uses of a gc.statepoint",
            };
            return Err(fault!("{message}").at(self.span(user)));
        }
        Ok(())
    }

    fn statepoint_result(&self, site: CallSite) -> Check {
        self.uses_collector()?;
        if self.module.is_undef_or_poison(site.args[0]) {
            return Ok(());
        }
        let statepoint =
            self.as_statepoint(site.args[0]).or_fail("gc.result operand #1 must be from a statepoint")?;
        let callee = statepoint.element_type(2).and_then(|callee| self.types.as_function(callee));
        let fits = callee.is_none_or(|callee| callee.ret == site.signature.ret);
        ensure!(fits, "gc.result result type does not match wrapped callee");
        Ok(())
    }

    fn relocation(&self, site: CallSite) -> Check {
        let (types, token) = (self.types, site.args[0]);
        let is_pointer = types.is_pointer_or_vector(site.signature.ret);
        ensure!(is_pointer, "gc.relocate must return a pointer or a vector of pointers");
        let statepoint = match token {
            _ if self.module.is_undef_or_poison(token) => return Ok(()),
            Value::Inst(pad) if matches!(self.module[pad].op, Op::LandingPad { .. }) => {
                let source = self.module[pad].block().and_then(|block| self.unique_predecessor(block));
                let invoke =
                    self.module.terminator(source.or_fail("safepoints should have unique landingpads")?);
                let statepoint = invoke.and_then(|invoke| self.as_statepoint(invoke.into()));
                statepoint.or_fail("gc relocate should be linked to a statepoint")?
            }
            _ => self.as_statepoint(token).or_fail("gc relocate is incorrectly tied to the statepoint")?,
        };
        let live = statepoint.bundle("gc-live").unwrap_or(statepoint.args);
        let live_type = |role, position| {
            let value = usize::try_from(site.immediate(position)).ok().and_then(|index| live.get(index));
            let value = value.ok_or_else(|| fault!("gc.relocate: statepoint {role} index out of bounds"));
            value.map(|&value| self.module.type_of(value))
        };
        self.relocated_types(site.signature.ret, live_type("base", 1)?, live_type("derived", 2)?)
    }

    fn relocated_types(&self, result: TypeId, base: TypeId, derived: TypeId) -> Check {
        let types = self.types;
        let space = |ty| types.address_space(types.scalar(ty));
        ensure!(
            space(base).is_some() && space(derived).is_some(),
            "gc.relocate: relocated value must be a pointer"
        );
        let same_shape = types.is_vector(result) == types.is_vector(derived);
        ensure!(same_shape, "gc.relocate: vector relocates to vector and pointer to pointer");
        ensure!(
            space(result) == space(derived),
            "gc.relocate: relocating a pointer shouldn't change its address space"
        );
        let collector = self.caller().gc.or_fail("gc.relocate: calling function must have GCStrategy")?;
        match &*self.module.names.text(collector) {
            "statepoint-example" | "coreclr" => {
                ensure!(space(result) == Some(1), "gc.relocate: must return gc pointer");
                ensure!(space(base) == Some(1), "gc.relocate: relocated value must be a gc pointer");
            }
            "erlang" | "ocaml" | "shadow-stack" => {}
            unknown => return Err(fault!("unsupported GC: {unknown}")),
        }
        Ok(())
    }
}
