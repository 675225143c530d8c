use irpad_ir::{BlockId, Dominators};

/// Finds the nearest of some marked blocks that dominates a block, without walking up the tree.
pub(super) struct Nearest {
    /// The positions in the tree's preorder at which the answer changes, each with the new answer.
    changes: Vec<(usize, Option<BlockId>)>,
}

impl Nearest {
    pub fn new(tree: &Dominators, marked: impl Iterator<Item = BlockId>) -> Self {
        let reachable = marked.filter(|&block| tree.graph.is_reachable(block));
        let mut subtrees = Vec::from_iter(reachable.map(|block| (tree.subtree(block), Some(block))));
        subtrees.sort_unstable_by_key(|(subtree, _)| subtree.start);
        // A last one, past all others, closes them.
        subtrees.push((usize::MAX..usize::MAX, None));
        let (mut changes, mut open) = (vec![(0, None)], Vec::<(usize, Option<BlockId>)>::new());
        for (subtree, block) in subtrees {
            while let Some((end, _)) = open.pop_if(|(end, _)| *end <= subtree.start) {
                changes.push((end, open.last().and_then(|outer| outer.1)));
            }
            changes.push((subtree.start, block));
            open.push((subtree.end, block));
        }
        Self { changes }
    }

    /// The block itself counts.
    pub fn above(&self, tree: &Dominators, block: BlockId) -> Option<BlockId> {
        let position = tree.subtree(block).next()?;
        self.changes[self.changes.partition_point(|change| change.0 <= position) - 1].1
    }
}
