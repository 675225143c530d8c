//! Moves values that cost nothing out of an else block, so that they can share a register with the then block's.

use irpad_ir::BlockId;

use super::Structurizer;
use super::cost::is_free;

impl Structurizer<'_> {
    pub(super) fn hoist_free_values(&mut self, otherwise: BlockId, then: BlockId) {
        let module = &mut *self.module;
        let ([join], Some(top)) =
            (&module.successors(otherwise).collect::<Vec<_>>()[..], self.tree.common(otherwise, then))
        else {
            return;
        };
        let value = |phi| Some(module.operands(phi)[*module.incoming_positions(phi, otherwise).first()?]);
        for inst in module.phis(*join).filter_map(|phi| value(phi)?.as_inst()).collect::<Vec<_>>() {
            let mut homes =
                module.operands(inst).iter().filter_map(|operand| module[operand.as_inst()?].block());
            if module[inst].block() == Some(otherwise)
                && is_free(module, inst)
                && homes.all(|home| self.tree.dominates(home, top))
                && let Some(branch) = module.terminator(top)
            {
                module.move_before(branch, inst);
                self.hoisted.insert(inst, top);
            }
        }
    }

    /// A hoisted value takes the place of the poison that skips the then block.
    pub(super) fn forward_hoisted(&mut self) {
        let module = &mut *self.module;
        for &phi in &self.phis.touched {
            for side in [0, 2] {
                let &[_, _, _, _] = module.operands(phi) else { continue };
                let (value, other) = (module.operands(phi)[side], module.operands(phi)[2 - side]);
                let top = value.as_inst().and_then(|inst| self.hoisted.get(&inst));
                let (Some(&top), Some(flow_phi)) = (top, module.as_phi(other)) else { continue };
                let gap = module.incoming(flow_phi).enumerate().find(|(_, entry)| module.is_poison(entry.0));
                if let Some((position, _)) = gap.filter(|(_, entry)| self.tree.dominates(top, entry.1)) {
                    module.set_operand(flow_phi, 2 * position, value);
                    let homes = module[flow_phi].block().zip(module[phi].block());
                    if homes.is_some_and(|(above, below)| above != below && self.tree.dominates(above, below))
                    {
                        module.set_operand(phi, side, other);
                    }
                }
            }
        }
    }
}
