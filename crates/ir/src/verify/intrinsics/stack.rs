//! Intrinsics about the stack frame: preallocated arguments, and allocas that other functions reach.

use crate::verify::calls::CallSite;
use crate::verify::{Check, OrFail, Verifier};
use crate::{AttrKind, Flags, InstId, Op, Through, Value};

impl Verifier<'_> {
    pub(super) fn is_alloca(&self, value: Value) -> bool {
        matches!(self.op_of(value), Some(Op::Alloca { .. }))
    }

    /// For what follows `llvm.call.preallocated.`.
    pub(super) fn preallocated(&self, site: CallSite, name: &str) -> Check {
        if name == "setup" {
            let mut has_call = false;
            return self.module.uses(site.inst.into()).try_for_each(|edge| {
                let user = self.preallocation_user(site, edge.user, &mut has_call);
                user.map_err(|fault| fault.at(self.span(edge.user)))
            });
        }
        ensure!(
            self.intrinsic_of(site.args[0]) == Some("call.preallocated.setup"),
            "llvm.call.preallocated.{name} token argument must be a llvm.call.preallocated.setup"
        );
        ensure!(
            name != "arg" || site.function_has(AttrKind::Preallocated),
            "llvm.call.preallocated.arg must be called with a \"preallocated\" call site attribute"
        );
        Ok(())
    }

    fn preallocation_user(&self, setup: CallSite, user: InstId, has_call: &mut bool) -> Check {
        let user = self.call_site(user).or_fail("Uses of llvm.call.preallocated.setup must be calls")?;
        match self.intrinsic_of(user.inst) {
            Some("call.preallocated.teardown") => return Ok(()),
            Some("call.preallocated.arg") => {
                let index = user
                    .constant_arg(1)
                    .or_fail("llvm.call.preallocated.alloc arg index must be a constant")?;
                ensure!(
                    i64::try_from(index).is_ok_and(|index| index < setup.signed_immediate(0)),
                    "llvm.call.preallocated.alloc arg index must be between 0 and corresponding \
                     llvm.call.preallocated.setup's argument count"
                );
                return Ok(());
            }
            _ => {}
        }
        let is_first = !std::mem::replace(has_call, true);
        ensure!(is_first, "Can have at most one call corresponding to a llvm.call.preallocated.setup");
        let count =
            (0..user.args.len()).filter(|&index| user.param_has(index, AttrKind::Preallocated)).count();
        ensure!(count > 0, "cannot use preallocated intrinsics on a call without preallocated arguments");
        ensure!(
            count as u64 == setup.immediate(0),
            "llvm.call.preallocated.setup arg size must be equal to number of preallocated arguments at \
             call site"
        );
        let bundle = user.bundle("preallocated").or_fail(
            "Use of llvm.call.preallocated.setup outside intrinsics must be in \"preallocated\" operand \
             bundle",
        )?;
        ensure!(
            user.bundle_count("preallocated") > 1 || bundle.first() == Some(&setup.inst.into()),
            "preallocated bundle must have token from corresponding llvm.call.preallocated.setup"
        );
        Ok(())
    }

    pub(super) fn local_escape(&mut self, site: CallSite) -> Check {
        let (module, entry, function) = (self.module, Some(self.caller().blocks[0]), self.current());
        ensure!(module[site.inst].block() == entry, "llvm.localescape used outside of entry block");
        ensure!(
            !self.intrinsics.escaped.contains_key(&function),
            "multiple calls to llvm.localescape in one function"
        );
        let is_static = |slot: InstId| {
            self.is_alloca(slot.into())
                && module[slot].block() == entry
                && !module[slot].flags.contains(Flags::INALLOCA)
                && module.operands(slot).iter().all(|&count| module.as_int(count).is_some())
        };
        for &argument in site.args.iter().filter(|&&argument| !module.is_zero(argument)) {
            let slot = self.module.base_pointer(argument, Through::ZeroOffsets).as_inst();
            ensure!(slot.is_some_and(is_static), "llvm.localescape only accepts static allocas");
        }
        self.intrinsics.escaped.insert(function, site.args.len());
        Ok(())
    }

    pub(super) fn local_recover(&mut self, site: CallSite) -> Check {
        let parent = self.as_function(self.module.base_pointer(site.args[0], Through::ZeroOffsets));
        let parent = (parent.filter(|&parent| !self.module[parent].is_declaration()))
            .or_fail("llvm.localrecover first argument must be function defined in this module")?;
        self.intrinsics.recovered.push((site.inst, parent, site.immediate(2)));
        Ok(())
    }

    pub(super) fn recovered_slots_escaped(&mut self) {
        for (call, parent, index) in std::mem::take(&mut self.intrinsics.recovered) {
            self.report(self.span(call), |this| {
                ensure!(
                    this.intrinsics.escaped.get(&parent).is_some_and(|&count| index < count as u64),
                    "all indices passed to llvm.localrecover must be less than the number of arguments \
                     passed to llvm.localescape in the parent function"
                );
                Ok(())
            });
        }
    }
}
