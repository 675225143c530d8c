//! Making and editing phis, with LLVM's order of entries.

use irpad_source::ColdSort;
use smallvec::SmallVec;

use crate::{BlockId, InstId, Module, Op, Origin, TypeId, Value};

impl Module {
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = InstId> {
        self.block_insts(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    pub fn as_phi(&self, value: Value) -> Option<InstId> {
        value.as_inst().filter(|&inst| self[inst].op == Op::Phi)
    }

    /// A phi without entries, before all else in the block.
    pub fn prepend_phi(&mut self, block: BlockId, ty: TypeId, origin: Origin) -> InstId {
        let phi = self.new_inst(Op::Phi, ty, &[], origin);
        self.prepend_inst(block, phi);
        phi
    }

    pub fn add_incoming(&mut self, phi: InstId, entries: impl IntoIterator<Item = (Value, BlockId)>) {
        for (value, block) in entries {
            self.push_operand(phi, value);
            self.push_operand(phi, block.into());
        }
    }

    /// Where among a phi's operands its values from one block are, in order.
    pub fn incoming_positions(&self, phi: InstId, from: BlockId) -> SmallVec<[usize; 2]> {
        // Either the phi's operands or the block's uses may be thousands, so it reads the shorter list.
        let operands = self.operands(phi);
        if self.uses(from.into()).nth(operands.len()).is_some() {
            return (0..operands.len()).step_by(2).filter(|&at| operands[at + 1] == from.into()).collect();
        }
        let entries = self.uses(from.into()).filter(|entry| entry.user == phi);
        let mut positions: SmallVec<_> = entries.map(|entry| entry.index - 1).collect();
        positions.cold_sort();
        positions
    }

    /// Takes out the first entry for `from`, if there is one. The last entry fills the gap.
    pub fn remove_incoming(&mut self, phi: InstId, from: BlockId) -> Option<Value> {
        let position = *self.incoming_positions(phi, from).first()?;
        let (value, last) = (self.operands(phi)[position], self.operands(phi).len() - 2);
        for half in [0, 1] {
            self.set_operand(phi, position + half, self.operands(phi)[last + half]);
        }
        self.truncate_operands(phi, last);
        Some(value)
    }
}
