//! Making and editing phis, with LLVM's order of entries.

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
        let mut operands = self.operands(phi).to_vec();
        operands.extend(entries.into_iter().flat_map(|(value, block)| [value, block.into()]));
        self.set_operands(phi, &operands);
    }

    /// Takes out the first entry for `from`, if there is one. The last entry fills the gap.
    pub fn remove_incoming(&mut self, phi: InstId, from: BlockId) -> Option<Value> {
        let (position, (value, _)) = self.incoming(phi).enumerate().find(|(_, entry)| entry.1 == from)?;
        let last = self.operands(phi).len() - 2;
        for half in [0, 1] {
            self.set_operand(phi, 2 * position + half, self.operands(phi)[last + half]);
        }
        self.truncate_operands(phi, last);
        Some(value)
    }
}
