//! A function's reachable blocks as a numbered graph, which dominators and cycles are computed on.

use rustc_hash::FxHashMap;

use crate::{BlockId, GlobalId, Module};

/// Blocks are numbered in the order that a depth-first walk from the entry first meets them.
pub struct ControlFlow {
    pub(crate) blocks: Vec<BlockId>,
    numbers: FxHashMap<BlockId, usize>,
    /// The block that the walk came from.
    pub(crate) parents: Vec<usize>,
    /// One past the last block that the walk met below each.
    pub(crate) subtree_ends: Vec<usize>,
    postorder: Vec<usize>,
    /// Each edge as its target and its source, sorted.
    edges: Vec<(u32, u32)>,
    first_edges: Vec<usize>,
}

impl ControlFlow {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        Self::walk(module.function(function).blocks.first().copied(), |block| module.successors(block))
    }

    /// Any graph of blocks: the function's with its edges reversed, say.
    pub(crate) fn walk<I: Iterator<Item = BlockId>>(
        entry: Option<BlockId>,
        successors: impl Fn(BlockId) -> I,
    ) -> Self {
        let mut numbers = FxHashMap::default();
        let (mut blocks, mut parents, mut postorder, mut edges) = (vec![], vec![], vec![], vec![]);
        let mut subtree_ends = Vec::new();
        let mut path = Vec::new();
        let mut next = entry;
        loop {
            if let Some(block) = next {
                let source = path.last().map(|&(number, _)| number);
                let number = *numbers.entry(block).or_insert(blocks.len());
                edges.extend(source.map(|source| (number as u32, source as u32)));
                if number == blocks.len() {
                    blocks.push(block);
                    parents.push(source.unwrap_or(0));
                    subtree_ends.push(0);
                    path.push((number, successors(block)));
                }
            } else if let Some((finished, _)) = path.pop() {
                subtree_ends[finished] = blocks.len();
                postorder.push(finished);
            }
            let Some((_, successors)) = path.last_mut() else { break };
            next = successors.next();
        }
        edges.sort_unstable();
        let first_edges =
            (0..=blocks.len() as u32).map(|block| edges.partition_point(|edge| edge.0 < block)).collect();
        Self { blocks, numbers, parents, subtree_ends, postorder, edges, first_edges }
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.numbers.contains_key(&block)
    }

    pub fn preorder(&self) -> &[BlockId] {
        &self.blocks
    }

    /// Each block before its successors, back edges apart.
    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.postorder.iter().rev().map(|&number| self.blocks[number])
    }

    pub(crate) fn number(&self, block: BlockId) -> Option<usize> {
        self.numbers.get(&block).copied()
    }

    /// One for each edge from a reachable block.
    pub(crate) fn predecessors(&self, number: usize) -> impl Iterator<Item = usize> {
        self.edges[self.first_edges[number]..self.first_edges[number + 1]].iter().map(|edge| edge.1 as usize)
    }
}
