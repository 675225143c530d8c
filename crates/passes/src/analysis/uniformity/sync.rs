//! Sync dependence: where threads that a branch has divided meet again, and which cycles they leave apart.

use std::collections::BTreeSet;

use irpad_ir::{BlockId, CycleId, Cycles, Module};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct SyncDependence<'a> {
    module: &'a Module,
    cycles: &'a Cycles,
    /// Successors before their predecessors. A cycle's blocks stand together with the header first, so a walk
    /// from the end meets the header when all paths round the cycle are done.
    order: Vec<BlockId>,
    ranks: FxHashMap<BlockId, usize>,
}

#[derive(Default)]
pub(super) struct Consequences {
    /// The blocks that two disjoint paths from the branch lead to.
    pub joins: Vec<BlockId>,
    /// The blocks that some threads reach while others stay in a cycle.
    pub exits: Vec<BlockId>,
}

impl<'a> SyncDependence<'a> {
    pub fn new(module: &'a Module, cycles: &'a Cycles, entry: BlockId) -> Self {
        let (mut order, mut placed) = (Vec::new(), FxHashSet::default());
        // Each block with the cycle that is being laid out. One inside that counts as a single node.
        let mut stack: Vec<(BlockId, Option<CycleId>)> = vec![(entry, None)];
        while let Some(&(block, scope)) = stack.last() {
            if placed.contains(&block) {
                stack.pop();
                continue;
            }
            let inner = cycles.around(block).take_while(|&cycle| Some(cycle) != scope).last();
            let next =
                inner.map_or_else(|| module.successors(block).collect(), |inner| cycles.exits(module, inner));
            let is_due = |next: &BlockId| {
                !placed.contains(next) && scope.is_none_or(|scope| cycles.contains(scope, *next))
            };
            let height = stack.len();
            stack.extend(next.into_iter().filter(is_due).map(|next| (next, scope)));
            if stack.len() == height {
                stack.pop();
                let first = inner.map_or(block, |inner| cycles[inner].header);
                placed.insert(first);
                order.push(first);
                if let Some(inner) = inner {
                    let body = module.successors(first).filter(|&next| cycles.contains(inner, next));
                    stack.extend(body.map(|next| (next, Some(inner))));
                }
            }
        }
        let ranks = order.iter().copied().zip(0..).collect();
        Self { module, cycles, order, ranks }
    }

    /// Gives each successor a colour and lets the colours flow. Where two meet is a join, which starts a new one.
    pub fn of_branch(&self, branch: BlockId) -> Consequences {
        let (module, cycles) = (self.module, self.cycles);
        let (mut found, mut colours) = (Consequences::default(), Colours::default());
        if module.successors(branch).nth(1).is_none() {
            return found;
        }
        let home = cycles.around(branch).next();
        for target in module.successors(branch) {
            found.exits.extend(home.is_some_and(|home| !cycles.contains(home, target)).then_some(target));
            colours.paint(target, self.ranks[&target], target);
        }
        let tangle = cycles.around(branch).take_while(|&cycle| !cycles[cycle].reducible).last();
        while let Some(rank) = colours.wet.pop_last() {
            let block = self.order[rank];
            // One colour cannot meet another, unless it can come round an irreducible cycle.
            if colours.wet.is_empty() && !tangle.is_some_and(|tangle| cycles.contains(tangle, block)) {
                break;
            }
            if block != branch {
                self.flow(block, branch, &mut colours, &mut found);
            }
        }
        for cycle in cycles.around(branch).filter(|&cycle| !cycles[cycle].reducible) {
            let staying = colours.of.get(&cycles[cycle].header);
            found
                .exits
                .extend(cycles.exits(module, cycle).iter().filter(|exit| colours.of.get(exit) != staying));
        }
        found
    }

    /// What reaches the header of a loop goes on to all its exits.
    fn flow(&self, block: BlockId, branch: BlockId, colours: &mut Colours, found: &mut Consequences) {
        let (module, cycles) = (self.module, self.cycles);
        let headed =
            cycles.around(block).next().filter(|&it| cycles[it].header == block && cycles[it].reducible);
        let targets =
            headed.map_or_else(|| module.successors(block).collect(), |it| cycles.exits(module, it));
        let is_leaving = headed.is_some_and(|it| cycles.contains(it, branch));
        let meetings = if is_leaving { &mut found.exits } else { &mut found.joins };
        let colour = colours.of[&block];
        meetings
            .extend(targets.into_iter().filter(|&target| colours.paint(target, self.ranks[&target], colour)));
    }
}

#[derive(Default)]
struct Colours {
    /// A colour is the block where it starts.
    of: FxHashMap<BlockId, BlockId>,
    /// The ranks of the blocks whose colour has yet to flow on.
    wet: BTreeSet<usize>,
}

impl Colours {
    /// Whether the block had another colour.
    fn paint(&mut self, block: BlockId, rank: usize, colour: BlockId) -> bool {
        let old = self.of.get(&block).copied();
        if old != Some(colour) && old != Some(block) {
            self.of.insert(block, if old.is_some() { block } else { colour });
            self.wet.insert(rank);
        }
        old.is_some_and(|old| old != colour)
    }
}
