//! `dce`: removes instructions that nothing uses and that have no effect, and then what only they used.

use irpad_ir::{InstId, Module};
use rustc_hash::FxHashSet;

use crate::Context;
use crate::debug::salvage::Removal;
use crate::facts::effects::is_removable;

pub(crate) fn remove_dead_code(module: &mut Module, context: &mut Context) {
    context.analyses.preserve();
    let layout = module.layout();
    for function in context.functions_to_optimize(module) {
        let mut removal = Removal::begin(module, function, &layout);
        let mut freed = Freed::default();
        for inst in Vec::from_iter(module.function_insts(function)) {
            if !freed.known.contains(&inst) && is_dead(module, inst) {
                freed.remove(module, &mut removal, inst);
            }
        }
        while let Some(inst) = freed.pending.pop() {
            freed.remove(module, &mut removal, inst);
        }
        removal.end(module);
    }
    module.unique_metadata();
}

fn is_dead(module: &Module, inst: InstId) -> bool {
    !module.is_used(inst.into()) && is_removable(module, inst)
}

/// Instructions that have lost their last use.
#[derive(Default)]
struct Freed {
    pending: Vec<InstId>,
    known: FxHashSet<InstId>,
}

impl Freed {
    fn remove(&mut self, module: &mut Module, removal: &mut Removal, inst: InstId) {
        removal.erase(module, inst);
        let operands = module.operands(inst).iter().filter_map(|operand| operand.as_inst());
        self.pending
            .extend(operands.filter(|&operand| is_dead(module, operand) && self.known.insert(operand)));
    }
}
