//! What instructions do to memory.

use crate::attributes::{MemoryAccess, MemoryEffects};
use crate::{AtomicOrdering, AttrKind, Flags, InstId, Module, Op};

impl Module {
    /// What the attributes of a call and of its callee allow. LLVM's `CallBase::getMemoryEffects`.
    pub fn call_effects(&self, inst: InstId) -> MemoryEffects {
        let anything = MemoryEffects::everywhere(MemoryAccess::ReadWrite);
        let Some(call) = self[inst].op.as_call() else { return anything };
        let allowed_by = |set| self.attributes.int(set, AttrKind::Memory).unwrap_or(anything.0);
        let callee = self.callee(inst).and_then(|callee| self[callee.as_global()?].as_function());
        let of_callee = callee.map_or(anything.0, |callee| allowed_by(callee.attributes.function));
        let of_bundles = MemoryEffects::everywhere(self.bundle_access(inst));
        MemoryEffects(allowed_by(call.attributes.function) & (of_callee | of_bundles.0))
    }

    /// What a call's operand bundles may do, whatever its callee promises.
    fn bundle_access(&self, inst: InstId) -> MemoryAccess {
        let bundles = self[inst].op.as_call().into_iter().flat_map(|call| &call.bundles);
        let accesses = bundles.map(|bundle| match &self.names[bundle.tag] {
            _ if self.called_intrinsic(inst).is_some_and(|it| it.name() == "llvm.assume") => {
                MemoryAccess::None
            }
            b"ptrauth" | b"kcfi" | b"convergencectrl" | b"deactivation-symbol" => MemoryAccess::None,
            b"deopt" | b"funclet" => MemoryAccess::Read,
            _ => MemoryAccess::ReadWrite,
        });
        accesses.max().unwrap_or(MemoryAccess::None)
    }

    /// LLVM's `mayWriteToMemory`.
    pub fn may_write_memory(&self, inst: InstId) -> bool {
        use Op::*;
        match self[inst].op {
            Call(_) | Invoke(_) | CallBr(_) => self.call_effects(inst).writes_anywhere(),
            Store { .. } | Fence(_) | CmpXchg { .. } | AtomicRmw { .. } | VaArg | CatchPad | CatchRet => true,
            // Such a load is ordered among the writes.
            Load { atomic, .. } => {
                self[inst].flags.contains(Flags::VOLATILE)
                    || atomic.is_some_and(|atomic| atomic.ordering != AtomicOrdering::Unordered)
            }
            _ => false,
        }
    }

    /// LLVM's `mayReadOrWriteMemory`.
    pub fn touches_memory(&self, inst: InstId) -> bool {
        match self[inst].op {
            Op::Call(_) | Op::Invoke(_) | Op::CallBr(_) => self.call_effects(inst).0 != 0,
            Op::Load { .. } => true,
            _ => self.may_write_memory(inst),
        }
    }
}
