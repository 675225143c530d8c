//! The tree of regions: parts of a function that are entered at one block and left for one block.

use std::iter::successors;
use std::ops::Range;

use irpad_ir::{BlockId, Dominators, Module, PostDominators};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RegionId(usize);

pub(super) struct Region {
    pub entry: BlockId,
    /// Not a part of it.
    pub exit: BlockId,
    parent: Option<RegionId>,
    children: Vec<RegionId>,
    /// The places in `Regions::inside_out` of the regions inside it and, last, its own.
    places: Range<usize>,
}

/// Only the smallest: two regions in a row do not count as a third. Nor does the whole function.
#[derive(Default)]
pub(super) struct Regions {
    regions: Vec<Region>,
    outermost: Vec<RegionId>,
    innermost: FxHashMap<BlockId, RegionId>,
}

impl std::ops::Index<RegionId> for Regions {
    type Output = Region;

    fn index(&self, id: RegionId) -> &Region {
        &self.regions[id.0]
    }
}

impl Regions {
    pub fn new(module: &Module, dominators: &Dominators, later: &PostDominators) -> Self {
        let mut children = FxHashMap::<_, Vec<_>>::default();
        for &block in dominators.graph.preorder().iter().rev() {
            children.entry(dominators.immediate(block)).or_default().push(block);
        }
        let (mut top_down, mut pending) = (Vec::new(), children.remove(&None).unwrap_or_default());
        while let Some(block) = pending.pop() {
            top_down.push(block);
            pending.extend(children.remove(&Some(block)).unwrap_or_default());
        }
        let mut found = Self::default();
        let shape = Shape::new(module, dominators);
        // For each entry, where the regions in a row that start there end.
        let mut row_ends = FxHashMap::default();
        for &entry in top_down.iter().rev() {
            let next = |block: &BlockId| later.immediate(*row_ends.get(block).unwrap_or(block));
            let last_exit = found.add_starting_at(entry, successors(next(&entry), next), &shape);
            row_ends.extend(last_exit.map(|exit| (entry, *row_ends.get(&exit).unwrap_or(&exit))));
        }
        top_down.into_iter().for_each(|block| found.place(block, dominators.immediate(block)));
        for (place, id) in found.inside_out().into_iter().enumerate() {
            let first = found[id].children.last().map_or(place, |&child| found[child].places.start);
            found.regions[id.0].places = first..place + 1;
        }
        found
    }

    /// Each holds the one before. Gives the exit of the largest.
    fn add_starting_at(
        &mut self,
        entry: BlockId,
        exits: impl Iterator<Item = BlockId>,
        shape: &Shape,
    ) -> Option<BlockId> {
        let (mut last_exit, mut inner) = (None, None::<RegionId>);
        for exit in exits {
            if shape.is_region(entry, exit) {
                last_exit = Some(exit);
                if !shape.module.successors(entry).eq([exit]) {
                    let id = RegionId(self.regions.len());
                    self.regions.push(Region {
                        entry,
                        exit,
                        parent: None,
                        children: inner.into_iter().collect(),
                        places: 0..0,
                    });
                    inner.replace(id).inspect(|inner| self.regions[inner.0].parent = Some(id));
                    self.innermost.entry(entry).or_insert(id);
                }
            }
            if !shape.dominators.dominates(entry, exit) {
                break;
            }
        }
        last_exit
    }

    /// A block is in the regions of its dominator, except those that it is the exit of.
    fn place(&mut self, block: BlockId, dominator: Option<BlockId>) {
        let around = dominator.and_then(|above| self.around(above).find(|&id| self[id].exit != block));
        match (self.around(block).last(), around) {
            (Some(started), Some(parent)) => {
                self.regions[started.0].parent = around;
                self.regions[parent.0].children.push(started);
            }
            (Some(started), None) => self.outermost.push(started),
            (None, _) => self.innermost.extend(around.map(|id| (block, id))),
        }
    }

    /// Each after those inside it, and the last in the function first.
    pub fn inside_out(&self) -> Vec<RegionId> {
        let (mut order, mut pending) = (Vec::new(), Vec::from_iter(self.outermost.iter().rev()));
        while let Some(&id) = pending.pop() {
            order.push(id);
            pending.extend(self[id].children.iter().rev());
        }
        order.reverse();
        order
    }

    fn around(&self, block: BlockId) -> impl Iterator<Item = RegionId> {
        successors(self.innermost.get(&block).copied(), |&id| self[id].parent)
    }

    pub fn contains(&self, region: RegionId, block: BlockId) -> bool {
        self.innermost.get(&block).is_some_and(|&id| self[region].places.contains(&(self[id].places.end - 1)))
    }

    /// The region directly inside `region` that holds one of its blocks, if any does.
    pub fn child_holding(&self, region: RegionId, block: BlockId) -> Option<RegionId> {
        self.around(block).take_while(|&id| id != region).last()
    }

    pub fn add_block(&mut self, region: RegionId, block: BlockId) {
        self.innermost.insert(block, region);
    }

    pub fn set_exit(&mut self, region: RegionId, exit: BlockId) {
        self.regions[region.0].exit = exit;
    }

    /// One for each edge from the region to its exit, in use-list order.
    pub fn exiting_blocks(&self, module: &Module, region: RegionId) -> Vec<BlockId> {
        let exit = self[region].exit;
        // Thousands of regions may share an exit. The count ends the search early, as new edges come first.
        let targets = self.blocks(module, region).into_iter().flat_map(|block| module.successors(block));
        let count = targets.filter(|&target| target == exit).count();
        module.predecessors(exit).filter(|&source| self.contains(region, source)).take(count).collect()
    }

    /// Depth first, with those of the regions inside it.
    pub fn blocks(&self, module: &Module, region: RegionId) -> Vec<BlockId> {
        let Region { entry, exit, .. } = self[region];
        let (mut blocks, mut seen, mut pending) = (Vec::new(), FxHashSet::from_iter([exit]), vec![entry]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                blocks.push(block);
                let first = pending.len();
                pending.extend(module.successors(block));
                pending[first..].reverse();
            }
        }
        blocks
    }
}

/// Tells regions by dominance frontiers: the blocks just beyond those that a block dominates.
struct Shape<'a> {
    module: &'a Module,
    dominators: &'a Dominators,
    frontiers: FxHashMap<BlockId, FxHashSet<BlockId>>,
}

impl<'a> Shape<'a> {
    fn new(module: &'a Module, dominators: &'a Dominators) -> Self {
        let mut frontiers = FxHashMap::<_, FxHashSet<_>>::default();
        for &source in dominators.graph.preorder() {
            for target in module.successors(source) {
                let above = successors(Some(source), |&block| dominators.immediate(block));
                for block in above.take_while(|&block| Some(block) != dominators.immediate(target)) {
                    if !frontiers.entry(block).or_default().insert(target) {
                        break;
                    }
                }
            }
        }
        Self { module, dominators, frontiers }
    }

    fn is_region(&self, entry: BlockId, exit: BlockId) -> bool {
        let dominates = |above, below| self.dominators.dominates(above, below);
        let frontier = |block| self.frontiers.get(&block).into_iter().flatten().copied();
        let mut beyond = frontier(entry).filter(|&block| block != entry && block != exit);
        if !dominates(entry, exit) {
            return beyond.next().is_none();
        }
        let is_only_after_exit = |block| {
            self.module.predecessors(block).all(|source| !dominates(entry, source) || dominates(exit, source))
        };
        let leads_back_in = |block| block != entry && block != exit && dominates(entry, block);
        beyond.all(is_only_after_exit) && !frontier(exit).any(leads_back_in)
    }
}
