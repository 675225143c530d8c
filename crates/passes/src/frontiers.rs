//! Dominance frontiers: the blocks where a block's dominance ends.

use irpad_ir::BlockId;
use rustc_hash::FxHashMap;

pub(crate) struct Frontiers(FxHashMap<BlockId, Vec<BlockId>>);

impl Frontiers {
    /// `edges` lead from a block to a block and are grouped by the second; `parent` gives immediate dominators.
    /// With reversed edges and post-dominators, a block's frontier is the branches that decide whether it runs.
    pub fn new(
        edges: impl Iterator<Item = (BlockId, BlockId)>,
        parent: impl Fn(BlockId) -> Option<BlockId>,
    ) -> Self {
        let mut frontiers = FxHashMap::<_, Vec<_>>::default();
        for (source, join) in edges {
            let top = parent(join);
            let path = std::iter::successors(Some(source), |&block| parent(block));
            for block in path.take_while(|&block| Some(block) != top) {
                let frontier = frontiers.entry(block).or_default();
                if frontier.last() == Some(&join) {
                    break;
                }
                frontier.push(join);
            }
        }
        Self(frontiers)
    }

    pub fn of(&self, block: BlockId) -> &[BlockId] {
        self.0.get(&block).map_or(&[], Vec::as_slice)
    }
}
