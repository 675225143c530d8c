//! The control flow of a loop that can be widened: no inner cycle, and one test that every iteration passes.

use irpad_ir::{BlockId, Dominators, InstId, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::Loop;
use crate::predicate::{Obstacle, guard, refuse, terminator};

pub(super) struct Shape {
    /// The header, then each block before its successors.
    pub blocks: Vec<BlockId>,
    places: FxHashMap<BlockId, usize>,
    /// The blocks that run in every iteration.
    pub unconditional: FxHashSet<BlockId>,
    /// The block that ends with the test, and where that leads when the loop is over.
    pub exiting: BlockId,
    pub exit: BlockId,
    /// Whether the work follows the test, and so is done once less often. Otherwise it comes before it.
    pub is_top_tested: bool,
}

impl Shape {
    pub fn of(module: &Module, dominators: &Dominators, found: &Loop) -> Result<Self, Obstacle> {
        if !found.children.is_empty() {
            return refuse("it holds another loop, and only innermost loops are widened", None);
        }
        let (header, blocks) = (found.header, found.blocks.clone());
        let places: FxHashMap<_, _> =
            blocks.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        let edges = || blocks.iter().flat_map(|&from| module.successors(from).map(move |to| (from, to)));
        if edges().any(|(from, to)| to != header && places.get(&to).is_some_and(|&to| to <= places[&from])) {
            return refuse("it holds a cycle with more than one entry", None);
        }
        let (exiting, exit) = match Vec::from_iter(edges().filter(|(_, to)| !places.contains_key(to)))[..] {
            [only] => only,
            [] => return refuse("it never ends", None),
            [_, (second, _), ..] => {
                return refuse("it has more than one exit", Some(terminator(module, second)));
            }
        };
        let latches = edges().filter(|&(_, to)| to == header).map(|(from, _)| from);
        let unconditional = common_dominators(dominators, latches, header);
        let test = terminator(module, exiting);
        if module[test].op != Op::Br || !unconditional.contains(&exiting) {
            return refuse("its exit is not a 'br' that every iteration passes", Some(test));
        }
        let mut shape = Self { blocks, places, unconditional, exiting, exit, is_top_tested: false };
        shape.check_phis(module)?;
        shape.is_top_tested = shape.works_after_test(module)?;
        Ok(shape)
    }

    /// Each phi of the header must have one first value and one next value.
    fn check_phis(&self, module: &Module) -> Result<(), Obstacle> {
        for phi in module.phis(self.header()) {
            let expected = [self.start(module, phi), self.next(module, phi)];
            if module.incoming(phi).any(|(value, from)| value != expected[usize::from(self.contains(from))]) {
                return refuse("a variable's value depends on which edge leads to the header", Some(phi));
            }
        }
        Ok(())
    }

    fn works_after_test(&self, module: &Module) -> Result<bool, Obstacle> {
        // The blocks that the test dominates are those after it, since it is on every way round.
        let (before, after) = self.blocks.split_at(self.places[&self.exiting] + 1);
        let work = |blocks: &[BlockId]| {
            let insts = blocks.iter().flat_map(|&block| module.block_insts(block));
            Vec::from_iter(
                insts.filter(|&inst| module[inst].op != Op::Phi && !module[inst].op.is_terminator()),
            )
        };
        let (early, late) = (work(before), work(after));
        let store = early.into_iter().find(|&inst| matches!(module[inst].op, Op::Store { .. }));
        match (store, late.iter().find(|&&inst| !guard::is_pure(module, inst))) {
            (Some(store), Some(&other)) => refuse("it works both before and after its test", [store, other]),
            _ => Ok(store.is_none() && !late.is_empty()),
        }
    }

    pub fn header(&self) -> BlockId {
        self.blocks[0]
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.places.contains_key(&block)
    }

    pub fn holds(&self, module: &Module, inst: InstId) -> bool {
        module[inst].block().is_some_and(|block| self.contains(block))
    }

    pub fn insts(&self, module: &Module) -> impl Iterator<Item = InstId> {
        self.blocks.iter().flat_map(|&block| module.block_insts(block))
    }

    /// What a phi of the header is in the first iteration.
    pub fn start(&self, module: &Module, phi: InstId) -> Value {
        module.incoming(phi).find(|&(_, from)| !self.contains(from)).expect("an edge into the loop").0
    }

    /// What a phi of the header is in the next iteration.
    pub fn next(&self, module: &Module, phi: InstId) -> Value {
        module.incoming(phi).find(|&(_, from)| self.contains(from)).expect("an edge back").0
    }
}

/// The blocks from `top` down that dominate all of `blocks`.
fn common_dominators(
    dominators: &Dominators,
    blocks: impl Iterator<Item = BlockId>,
    top: BlockId,
) -> FxHashSet<BlockId> {
    let above = |block| {
        std::iter::successors(Some(block), |&block| dominators.immediate(block).filter(|_| block != top))
    };
    let lowest = blocks
        .reduce(|one, other| above(one).find(|&block| dominators.dominates(block, other)).unwrap_or(top));
    above(lowest.unwrap_or(top)).collect()
}
