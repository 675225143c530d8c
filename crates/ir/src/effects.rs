//! What instructions do to memory.

use crate::attributes::{MemoryAccess, MemoryEffects};
use crate::{AttrKind, InstId, Module, Op};

impl Module {
    /// What the attributes of a call and of its callee allow.
    pub fn call_effects(&self, inst: InstId) -> MemoryEffects {
        let call = self[inst].op.as_call();
        // A bundle may do what the callee does not.
        let callee = self.called_function(inst).filter(|_| call.is_some_and(|call| call.bundles.is_empty()));
        let (own, callees) = (
            call.map(|call| call.attributes.function),
            callee.map(|it| self.function(it).attributes.function),
        );
        let limits =
            own.into_iter().chain(callees).filter_map(|set| self.attributes.int(set, AttrKind::Memory));
        MemoryEffects(
            limits.fold(MemoryEffects::everywhere(MemoryAccess::ReadWrite).0, |all, limit| all & limit),
        )
    }

    /// Whether it may read or write.
    pub fn touches_memory(&self, inst: InstId) -> bool {
        use Op::*;
        match self[inst].op {
            Call(_) | Invoke(_) | CallBr(_) => self.call_effects(inst).0 != 0,
            Load { .. } | Store { .. } | Fence(_) | CmpXchg { .. } | AtomicRmw { .. } => true,
            VaArg | CatchPad | CatchRet => true,
            _ => false,
        }
    }
}
