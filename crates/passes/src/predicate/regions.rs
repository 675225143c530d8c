//! Finds the regions that can lose their branches: acyclic, with one way in and one way out.

use std::collections::BTreeSet;

use irpad_ir::{BlockId, GlobalId, InstId, Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Obstacle, guard, refuse, terminator};
use crate::analysis::Analyses;

/// Nested branches may each walk to one far obstacle. After this many wasted steps for each block of the function,
/// only small regions are tried.
const WASTED_STEPS: usize = 32;
const SMALL_REGION: usize = 64;

pub(super) struct Region {
    /// Each before its successors. Of the first, only the terminator belongs to the region.
    pub blocks: Vec<BlockId>,
    /// Where all ways meet again. Absent if they end the function instead.
    pub exit: Option<BlockId>,
}

/// The outermost regions, and each branch that is in none.
pub(super) fn find(
    module: &Module,
    function: GlobalId,
    pinned: &FxHashSet<BlockId>,
    analyses: &mut Analyses,
) -> (Vec<Region>, Vec<(InstId, Obstacle)>) {
    let (dominators, loops) = (analyses.dominators(module, function), analyses.loops(module, function));
    let mut search = Search::new(module, dominators.graph.reverse_postorder().collect(), pinned);
    let (mut regions, mut refusals, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
    for entry in dominators.graph.reverse_postorder() {
        let branch = terminator(module, entry);
        if condition(module, branch).is_none() || taken.contains(&entry) {
            continue;
        }
        let mut blocks = vec![entry];
        match search.grow(&mut blocks) {
            Ok(exit) => {
                taken.extend(blocks.iter().copied());
                regions.push(Region { blocks, exit });
            }
            Err(mut obstacle) => {
                search.patience = search.patience.saturating_sub(blocks.len());
                if loops.of(entry).is_some_and(|id| loops.is_exiting(module, id, entry)) {
                    obstacle =
                        Obstacle { reason: "it decides whether a loop goes on".into(), culprits: Vec::new() };
                }
                refusals.push((branch, obstacle));
            }
        }
    }
    (regions, refusals)
}

/// What a `br` or a `switch` tests.
pub(super) fn condition(module: &Module, branch: InstId) -> Option<irpad_ir::Value> {
    let operands = module.operands(branch);
    (matches!(module[branch].op, Op::Br | Op::Switch) && operands.len() > 1).then(|| operands[0])
}

struct Search<'a> {
    module: &'a Module,
    pinned: &'a FxHashSet<BlockId>,
    /// For each reachable block, its place in reverse postorder and how many edges enter it.
    places: FxHashMap<BlockId, (usize, usize)>,
    patience: usize,
}

impl<'a> Search<'a> {
    fn new(module: &'a Module, order: Vec<BlockId>, pinned: &'a FxHashSet<BlockId>) -> Self {
        let mut places: FxHashMap<_, _> =
            order.iter().enumerate().map(|(place, &block)| (block, (place, 0))).collect();
        for target in order.iter().flat_map(|&block| module.successors(block)) {
            places.entry(target).and_modify(|(_, edges)| *edges += 1);
        }
        Self { module, pinned, places, patience: order.len() * WASTED_STEPS }
    }

    /// Adds blocks whose every edge comes from the region, until one way out is left. Gives that way.
    fn grow(&self, blocks: &mut Vec<BlockId>) -> Result<Option<BlockId>, Obstacle> {
        let module = self.module;
        // The blocks just outside, each with the number of its edges that the region lacks.
        let mut frontier: FxHashMap<BlockId, usize> = FxHashMap::default();
        let (mut ready, mut returns, mut block) = (BTreeSet::new(), false, blocks[0]);
        loop {
            returns |= module[terminator(module, block)].op == Op::Ret;
            for target in module.successors(block) {
                let (place, edges) = self.places[&target];
                let lacking = frontier.entry(target).or_insert(edges);
                *lacking -= 1;
                if *lacking == 0 {
                    // Dead ends go first, or the region would grow past its exit while they wait.
                    ready.insert((module[terminator(module, target)].op != Op::Unreachable, place, target));
                }
            }
            if frontier.len() <= usize::from(!returns) {
                return Ok(frontier.into_keys().next());
            }
            let Some((_, _, next)) = ready.pop_first() else { return self.explain(blocks[0], &frontier) };
            if self.patience == 0 && blocks.len() > SMALL_REGION {
                return refuse("irpad has given up on large regions in this function", None);
            }
            self.check(next)?;
            frontier.remove(&next);
            blocks.push(next);
            block = next;
        }
    }

    fn check(&self, block: BlockId) -> Result<(), Obstacle> {
        if self.pinned.contains(&block) {
            return refuse("it leads to a block whose address is taken", None);
        }
        self.module.block_insts(block).try_for_each(|inst| guard::needed(self.module, inst).map(drop))
    }

    /// Why no block of the frontier can be added.
    fn explain<T>(&self, entry: BlockId, frontier: &FxHashMap<BlockId, usize>) -> Result<T, Obstacle> {
        let place = |block| self.places.get(&block).map(|found| found.0);
        if frontier.keys().any(|&block| place(block) <= place(entry)) {
            return refuse("one of its ways goes round a loop before they meet again", None);
        }
        let first = *frontier.keys().min_by_key(|&&block| place(block)).expect("a way out");
        match self.module.predecessors(first).find(|&from| place(from) >= place(first)) {
            Some(latch) => refuse("a loop lies on one of its ways", Some(terminator(self.module, latch))),
            None => refuse("another way joins one of its own before they meet again", None),
        }
    }
}
