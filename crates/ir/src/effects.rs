//! What instructions do to memory.

use crate::attributes::{MemoryAccess, MemoryEffects};
use crate::{AttrKind, InstId, Module, Op};

impl Module {
    /// What the attributes of a call and of its callee allow.
    pub fn call_effects(&self, inst: InstId) -> MemoryEffects {
        let own = self[inst].op.as_call().map(|call| call.attributes.function);
        let callees = self.called_function(inst).map(|callee| self.function(callee).attributes.function);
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
