//! Which blocks every path from the entry must pass, by Lengauer and Tarjan's algorithm.

use std::ops::Range;

use crate::{BlockId, ControlFlow, GlobalId, Module};

/// The dominator tree of a function. Each query takes constant time.
pub struct Dominators {
    pub graph: ControlFlow,
    parents: Vec<usize>,
    /// The positions of each block's subtree in a preorder of the tree, its own first.
    subtrees: Vec<Range<usize>>,
    /// How many edges enter each block from blocks that it does not dominate.
    ways_in: Vec<usize>,
}

impl Dominators {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        Self::of(ControlFlow::new(module, function))
    }

    pub(crate) fn of(graph: ControlFlow) -> Self {
        let parents = immediate_dominators(&graph);
        let subtrees = subtree_ranges(&parents);
        let ways_in = (subtrees.iter().enumerate())
            .map(|(block, below)| {
                graph.predecessors(block).filter(|&from| !below.contains(&subtrees[from].start)).count()
            })
            .collect();
        Self { graph, parents, subtrees, ways_in }
    }

    /// Absent for the entry and for unreachable blocks.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        let number = self.graph.number(block).filter(|&number| number != 0)?;
        Some(self.graph.blocks[self.parents[number]])
    }

    /// The positions of the blocks that it dominates in a preorder of the tree, its own first. Empty if unreachable.
    pub fn subtree(&self, block: BlockId) -> Range<usize> {
        self.graph.number(block).map_or(0..0, |number| self.subtrees[number].clone())
    }

    /// A block dominates itself. No path leads to an unreachable block, so all blocks dominate it.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let Some(below) = self.graph.number(below) else { return true };
        self.graph
            .number(above)
            .is_some_and(|above| self.subtrees[above].contains(&self.subtrees[below].start))
    }

    /// Whether every path to `below` takes an edge that leads from `source` to `target`.
    pub fn edge_dominates(&self, source: BlockId, target: BlockId, below: BlockId) -> bool {
        let is_only_way_in = self.graph.number(target).is_some_and(|target| self.ways_in[target] == 1)
            && !self.dominates(target, source);
        !self.graph.is_reachable(below) || is_only_way_in && self.dominates(target, below)
    }
}

const NONE: usize = usize::MAX;

/// The part of the depth-first tree that is done, with paths shortened as they are read.
struct Forest {
    ancestors: Vec<usize>,
    /// The block with the least semidominator on the path that each link stands for.
    least: Vec<usize>,
    semidominators: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    fn least_on_path(&mut self, block: usize) -> usize {
        let mut top = block;
        while self.ancestors[top] != NONE && self.ancestors[self.ancestors[top]] != NONE {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            let above = self.ancestors[below];
            if self.semidominators[self.least[above]] < self.semidominators[self.least[below]] {
                self.least[below] = self.least[above];
            }
            self.ancestors[below] = self.ancestors[above];
        }
        self.least[block]
    }
}

fn immediate_dominators(graph: &ControlFlow) -> Vec<usize> {
    let count = graph.blocks.len();
    let own: Vec<_> = (0..count).collect();
    let mut forest =
        Forest { ancestors: vec![NONE; count], least: own.clone(), semidominators: own, path: Vec::new() };
    let mut dominators = vec![0; count];
    // Linked lists of the blocks that share a semidominator.
    let (mut first_waiting, mut next_waiting) = (vec![NONE; count], vec![NONE; count]);
    for block in (1..count).rev() {
        for predecessor in graph.predecessors(block) {
            let least = forest.least_on_path(predecessor);
            forest.semidominators[block] = forest.semidominators[block].min(forest.semidominators[least]);
        }
        next_waiting[block] = std::mem::replace(&mut first_waiting[forest.semidominators[block]], block);
        let parent = graph.parents[block];
        forest.ancestors[block] = parent;
        let mut waiting = std::mem::replace(&mut first_waiting[parent], NONE);
        while waiting != NONE {
            let least = forest.least_on_path(waiting);
            dominators[waiting] = if forest.semidominators[least] < parent { least } else { parent };
            waiting = next_waiting[waiting];
        }
    }
    for block in 1..count {
        if dominators[block] != forest.semidominators[block] {
            dominators[block] = dominators[dominators[block]];
        }
    }
    dominators
}

/// A block's number is above its dominator's, so two plain loops do the work of a walk.
fn subtree_ranges(parents: &[usize]) -> Vec<Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    for block in (1..parents.len()).rev() {
        sizes[parents[block]] += sizes[block];
    }
    let mut ranges = vec![0..1; parents.len()];
    for block in 1..parents.len() {
        let start = ranges[parents[block]].end;
        ranges[parents[block]].end += sizes[block];
        ranges[block] = start..start + 1;
    }
    ranges
}

#[cfg(test)]
pub(crate) mod tests {
    use irpad_source::Span;

    use super::*;
    use crate::{Op, Origin, TypeId};

    /// A function whose blocks have these successors.
    pub fn function_with(successors: &[Vec<usize>]) -> (Module, GlobalId, Vec<BlockId>) {
        let mut module = Module::default();
        let signature = module.types.function(TypeId::VOID, &[], false);
        let function = module.declare_function("f", signature);
        let blocks: Vec<_> = successors.iter().map(|_| module.new_block(function, Span::default())).collect();
        for (&block, targets) in blocks.iter().zip(successors) {
            let operands: Vec<_> = targets.iter().map(|&target| blocks[target].into()).collect();
            let jump =
                module.new_inst(Op::IndirectBr, TypeId::VOID, &operands, Origin::Source(Span::default()));
            module.append_inst(block, jump);
        }
        module.function_mut(function).blocks = blocks.clone();
        (module, function, blocks)
    }

    fn reached_without(successors: &[Vec<usize>], avoided: usize) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; successors.len()], vec![0]);
        while let Some(block) = pending.pop() {
            if block != avoided && !std::mem::replace(&mut reached[block], true) {
                pending.extend(&successors[block]);
            }
        }
        reached
    }

    #[test]
    fn a_block_dominates_what_cannot_be_reached_without_it() {
        let mut seed = 1_u64;
        let mut below = |limit: usize| {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (seed >> 33) as usize % limit
        };
        for _ in 0..500 {
            let count = 1 + below(14);
            let successors: Vec<Vec<_>> =
                (0..count).map(|_| (0..1 + below(3)).map(|_| below(count)).collect()).collect();
            let (module, function, blocks) = function_with(&successors);
            let tree = Dominators::new(&module, function);
            for (avoided, &above) in blocks.iter().enumerate() {
                let spared: Vec<_> = blocks.iter().map(|&block| !tree.dominates(above, block)).collect();
                assert_eq!(spared, reached_without(&successors, avoided), "{avoided} in {successors:?}");
            }
        }
    }

    #[test]
    fn an_edge_dominates_only_if_it_is_the_one_way_in() {
        let (module, function, b) = function_with(&[vec![1, 2], vec![1, 2], vec![]]);
        let tree = Dominators::new(&module, function);
        assert!(tree.edge_dominates(b[0], b[1], b[1]));
        assert!(!tree.edge_dominates(b[1], b[1], b[1]));
        assert!(!tree.edge_dominates(b[0], b[2], b[2]));
    }

    #[test]
    fn a_long_chain_needs_no_stack() {
        let count = 200_000;
        let successors: Vec<_> = (1..=count).map(|next| vec![next % count, 1]).collect();
        let (module, function, blocks) = function_with(&successors);
        let tree = Dominators::new(&module, function);
        assert_eq!(tree.immediate(blocks[count - 1]), Some(blocks[count - 2]));
    }
}
