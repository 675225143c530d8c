//! Edits of the control-flow graph, which keep phis in step with edges.

use rustc_hash::FxHashSet;

use crate::{BlockId, GlobalId, InstId, Module, Op, Origin, TypeId, Value};

impl Module {
    /// Takes time for all entries, so gather the changes to a phi first.
    pub fn set_incoming(&mut self, phi: InstId, entries: impl IntoIterator<Item = (Value, BlockId)>) {
        self.truncate_operands(phi, 0);
        self.add_incoming(phi, entries);
    }

    /// Ends `block` with a `br` of these operands.
    pub fn append_branch(&mut self, block: BlockId, operands: &[Value], origin: Origin) -> InstId {
        let branch = self.new_inst(Op::Br, TypeId::VOID, operands, origin);
        self.append_inst(block, branch);
        branch
    }

    /// Tells the phis after `new` that it has taken over the terminator of `old`.
    pub fn redirect_phis(&mut self, old: BlockId, new: BlockId) {
        let targets: FxHashSet<_> = self.successors(new).map(Some).collect();
        let is_stale = |user: InstId| self[user].op == Op::Phi && targets.contains(&self[user].block());
        let entries: Vec<_> = self.uses(old.into()).filter(|entry| is_stale(entry.user)).collect();
        for entry in entries {
            self.set_operand(entry.user, entry.index, new.into());
        }
    }

    /// Erases all instructions of a block. Their values become poison.
    pub fn clear_block(&mut self, block: BlockId) {
        while let Some(inst) = self[block].last() {
            let poison = self.poison(self[inst].ty);
            self.replace_all_uses(inst.into(), poison);
            self.erase_inst(inst);
        }
    }

    /// Removes blocks that no edge enters and no phi names. Their values become poison.
    pub fn erase_blocks(&mut self, function: GlobalId, blocks: &[BlockId]) {
        for &block in blocks {
            self.clear_block(block);
            self.clear_name(block.into());
        }
        let erased: FxHashSet<_> = blocks.iter().collect();
        self.function_mut(function).blocks.retain(|block| !erased.contains(block));
    }
}
