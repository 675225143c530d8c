//! Puts new blocks on edges, with LLVM's names and places.

use irpad_ir::{BlockId, InstId, MdKind, Module, Op, Origin, TypeId, Value};

use crate::analysis::Loops;

pub(super) struct Split<'a> {
    module: &'a mut Module,
    origin: Origin,
}

impl<'a> Split<'a> {
    pub fn new(module: &'a mut Module, origin: Origin) -> Self {
        Self { module, origin }
    }

    /// Leads the edges from `sources` through a new block, which stands before `target`.
    pub fn gather(&mut self, target: BlockId, sources: Vec<BlockId>, name: Vec<u8>) -> BlockId {
        let middle = self.jump_to(target, name, self.position(target), sources[0]);
        sources.iter().for_each(|&source| self.module.redirect_edge(source, target, middle));
        for phi in self.module.phis(target).collect::<Vec<_>>() {
            let mut kept: Vec<_> = self.module.incoming(phi).collect();
            let places: Vec<_> =
                (0..kept.len()).rev().filter(|&place| sources.contains(&kept[place].1)).collect();
            let moved: Vec<_> = places.into_iter().map(|place| kept.swap_remove(place)).collect();
            let mut value = moved[0].0;
            if moved.iter().any(|entry| entry.0 != value) {
                value = self.add_phi(middle, moved, [self.module.name_bytes(phi.into()), b".ph"].concat());
            }
            self.module.set_incoming(phi, kept.into_iter().chain([(value, middle)]));
        }
        middle
    }

    /// Gives a new block on the first edge between the two, which stands after its source.
    pub fn edge(&mut self, loops: &Loops, from: BlockId, to: BlockId) -> BlockId {
        let [source, target] = [from, to].map(|block| self.module.name_bytes(block.into()).to_vec());
        let middle = self.jump_to(
            to,
            [&source, &b"."[..], &target, b"_crit_edge"].concat(),
            self.position(from) + 1,
            from,
        );
        let branch = self.module.terminator(from).expect("the edge's source");
        let side = self.module.operands(branch).iter().position(|&operand| operand == to.into());
        self.module.set_operand(branch, side.expect("the edge"), middle.into());
        for phi in self.module.phis(to).collect::<Vec<_>>() {
            self.operand_for(phi, from)
                .inspect(|index| self.module.set_operand(phi, index + 1, middle.into()));
        }
        // A loop's exits stay its own, with a phi for each value that leaves.
        if let Some(left) = loops.of(from).filter(|&id| !loops.contains(id, to)) {
            self.pass_through_phis(middle, to);
            let others: Vec<_> = self.module.predecessors(to).filter(|&other| other != middle).collect();
            if !others.is_empty() && others.iter().all(|&other| loops.of(other) == Some(left)) {
                let exit = self.gather(to, others, [&target, &b"split"[..]].concat());
                self.pass_through_phis(exit, to);
            }
        }
        middle
    }

    fn pass_through_phis(&mut self, middle: BlockId, target: BlockId) {
        for phi in self.module.phis(target).collect::<Vec<_>>() {
            let Some(index) = self.operand_for(phi, middle) else { continue };
            let value = self.module.operands(phi)[index];
            if value.as_inst().is_none_or(|inst| self.module[inst].block() != Some(middle)) {
                let entries = self.module.predecessors(middle).map(|source| (value, source)).collect();
                let passed = self.add_phi(middle, entries, b"split".into());
                self.module.set_operand(phi, index, passed);
            }
        }
    }

    fn operand_for(&self, phi: InstId, source: BlockId) -> Option<usize> {
        self.module.incoming(phi).position(|entry| entry.1 == source).map(|position| 2 * position)
    }

    fn position(&self, block: BlockId) -> usize {
        let blocks = &self.module.function(self.module[block].function).blocks;
        blocks.iter().position(|&other| other == block).expect("a block of its function")
    }

    /// A new block whose jump has the debug location of `source`'s.
    fn jump_to(&mut self, target: BlockId, name: Vec<u8>, position: usize, source: BlockId) -> BlockId {
        let module = &mut *self.module;
        let function = module[target].function;
        let block = module.new_block(function, module[target].span);
        module.function_mut(function).blocks.insert(position, block);
        module.set_name(block.into(), name);
        let jump = module.new_inst(Op::Br, TypeId::VOID, &[target.into()], self.origin);
        module.append_inst(block, jump);
        let location = module.terminator(source).and_then(|old| module[old].attachments.get(MdKind::DBG));
        location.inspect(|&location| module[jump].attachments.set(MdKind::DBG, location));
        block
    }

    fn add_phi(&mut self, block: BlockId, entries: Vec<(Value, BlockId)>, name: Vec<u8>) -> Value {
        let phi = self.module.new_inst(Op::Phi, self.module.type_of(entries[0].0), &[], self.origin);
        self.module.insert_before(self.module.terminator(block).expect("a new block's jump"), phi);
        self.module.add_incoming(phi, entries);
        self.module.set_name(phi.into(), name);
        phi.into()
    }
}
