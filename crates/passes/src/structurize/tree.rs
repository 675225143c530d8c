//! A dominator tree that is edited along with the graph.

use irpad_ir::{BlockId, Dominators};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Tree {
    entry: BlockId,
    parents: FxHashMap<BlockId, BlockId>,
}

impl Tree {
    pub fn new(dominators: &Dominators) -> Self {
        let blocks = dominators.graph.preorder();
        let parents =
            blocks.iter().filter_map(|&block| Some((block, dominators.immediate(block)?))).collect();
        Self { entry: blocks[0], parents }
    }

    pub fn set_parent(&mut self, block: BlockId, parent: BlockId) {
        self.parents.insert(block, parent);
    }

    /// From the block itself up. The limit ends the walk if irreducible input has tied the tree in a knot.
    fn ancestors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |block| self.parents.get(block).copied())
            .take(self.parents.len() + 1)
    }

    pub fn depth(&self, block: BlockId) -> usize {
        self.ancestors(block).count()
    }

    /// All blocks dominate an unreachable one.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        // Going up from both ends stops where they meet, which is seldom far.
        let is_reachable = below == self.entry || self.parents.contains_key(&below);
        !is_reachable || self.common(above, below) == Some(above)
    }

    /// The nearest block that dominates both.
    pub fn common(&self, one: BlockId, other: BlockId) -> Option<BlockId> {
        let (mut ones, mut others) = (self.ancestors(one), self.ancestors(other));
        let mut passed = FxHashSet::default();
        loop {
            let step = [ones.next(), others.next()];
            let meeting = step.into_iter().flatten().find(|&block| !passed.insert(block));
            if meeting.is_some() || step == [None; 2] {
                return meeting;
            }
        }
    }
}
