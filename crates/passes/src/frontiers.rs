//! Dominance frontiers: the blocks where a block's dominance ends. With reversed edges and post-dominators, a
//! block's frontier is the branches that decide whether it runs.
//!
//! An edge leads into the frontier of `b` if it starts in the subtree of `b`, and its target's immediate dominator
//! is above `b`. So no frontier is stored, which takes quadratic space for nested loops: each is a range query.

use std::ops::Range;

use irpad_ir::BlockId;

const TAKEN: usize = usize::MAX;

/// Positions are those in a preorder of the dominator tree.
pub(crate) struct Edge {
    pub source: usize,
    pub target: BlockId,
    pub dominator_of_target: usize,
}

pub(crate) struct Frontiers {
    /// By source.
    edges: Vec<Edge>,
    /// A binary heap's layout. The leaves are the edges' dominators, and each other node is the least below it.
    least: Vec<usize>,
    taken: Vec<usize>,
}

impl Frontiers {
    pub fn new(edges: impl Iterator<Item = Edge>) -> Self {
        let mut edges = Vec::from_iter(edges.filter(|edge| edge.source != edge.dominator_of_target));
        edges.sort_unstable_by_key(|edge| edge.source);
        let least = vec![TAKEN; 2 * edges.len().next_power_of_two()];
        let mut frontiers = Self { taken: (0..edges.len()).collect(), edges, least };
        frontiers.restore();
        frontiers
    }

    /// The frontier of the block with this subtree, less the edges that earlier calls have given.
    pub fn take(&mut self, subtree: Range<usize>) -> impl Iterator<Item = BlockId> {
        let [first, end] =
            [subtree.start, subtree.end].map(|bound| self.edges.partition_point(|edge| edge.source < bound));
        let known = self.taken.len();
        self.take_below(1, 0..self.least.len() / 2, &(first..end), subtree.start);
        self.taken[known..].iter().map(|&index| self.edges[index].target)
    }

    fn take_below(&mut self, node: usize, leaves: Range<usize>, wanted: &Range<usize>, limit: usize) {
        if self.least[node] >= limit || leaves.end <= wanted.start || wanted.end <= leaves.start {
            return;
        }
        if leaves.len() == 1 {
            self.taken.push(leaves.start);
            self.least[node] = TAKEN;
            return;
        }
        let middle = leaves.start + leaves.len() / 2;
        self.take_below(2 * node, leaves.start..middle, wanted, limit);
        self.take_below(2 * node + 1, middle..leaves.end, wanted, limit);
        self.least[node] = self.least[2 * node].min(self.least[2 * node + 1]);
    }

    /// Puts all edges back.
    pub fn restore(&mut self) {
        for index in self.taken.drain(..) {
            let (mut node, dominator) = (self.least.len() / 2 + index, self.edges[index].dominator_of_target);
            while node > 0 && self.least[node] > dominator {
                self.least[node] = dominator;
                node /= 2;
            }
        }
    }
}
