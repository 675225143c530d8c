//! Loops, and the cycles with several entries that generalize them. All lists are in LLVM's order.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::{BlockId, ControlFlow, FxIndexSet, GlobalId, Module};

id!(CycleId);

pub struct Cycle {
    /// The entry that the depth-first walk met first.
    pub header: BlockId,
    pub parent: Option<CycleId>,
    /// Whether the header is the only entry.
    pub reducible: bool,
    /// The header first.
    pub entries: Vec<BlockId>,
    pub children: Vec<CycleId>,
    /// Its blocks' places in `Cycles::blocks`.
    places: std::ops::Range<usize>,
}

#[derive(Clone, Copy)]
enum Member {
    Block(BlockId),
    Cycle(CycleId),
}

/// A cycle is a largest strongly connected set of blocks; those inside it are what remains without its
/// header.
#[derive(Default)]
pub struct Cycles {
    cycles: PrimaryMap<CycleId, Cycle>,
    outermost: FxIndexSet<CycleId>,
    innermost: FxHashMap<BlockId, CycleId>,
    /// Each cycle's blocks stand together.
    blocks: FxIndexSet<BlockId>,
}

impl std::ops::Index<CycleId> for Cycles {
    type Output = Cycle;

    fn index(&self, id: CycleId) -> &Cycle {
        &self.cycles[id]
    }
}

impl Cycles {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        // The walk decides which entry is the header, and LLVM's follows the last successor first.
        let graph = ControlFlow::walk(module.function(function).blocks.first().copied(), |block| {
            module.successors(block).collect::<Vec<_>>().into_iter().rev()
        });
        let mut found = Self::default();
        let mut members = PrimaryMap::<CycleId, _>::new();
        // A finished cycle shrinks to its header.
        let mut leaders: Vec<_> = (0..graph.blocks.len()).collect();
        for header in (0..graph.blocks.len()).rev() {
            members.extend(found.add_cycle(module, &graph, header, &mut leaders));
        }
        found.lay_out(&members);
        found
    }

    /// Walks back from the edges that return to `header`, if there are any.
    fn add_cycle(
        &mut self,
        module: &Module,
        graph: &ControlFlow,
        header: usize,
        leaders: &mut [usize],
    ) -> Option<Vec<Member>> {
        let below = header..graph.subtree_ends[header];
        let sources = |block| module.predecessors(block).filter_map(|source| graph.number(source));
        let inner_sources = |block| sources(block).filter(|source| below.contains(source));
        let first = graph.blocks[header];
        let mut pending: Vec<_> = inner_sources(first).collect();
        pending.first()?;
        let id = self.cycles.next_key();
        let (mut members, mut entries, mut children) = (vec![Member::Block(first)], vec![first], vec![]);
        self.innermost.insert(first, id);
        while let Some(number) = pending.pop() {
            let member = leader(leaders, number);
            if std::mem::replace(&mut leaders[member], header) == header {
                continue;
            }
            let block = graph.blocks[member];
            let inner = *self.innermost.entry(block).or_insert(id);
            let ways_in = if inner == id {
                members.push(Member::Block(block));
                std::slice::from_ref(&block)
            } else {
                members.push(Member::Cycle(inner));
                children.push(inner);
                self.outermost.swap_remove(&inner);
                self.cycles[inner].parent = Some(id);
                &self.cycles[inner].entries
            };
            for &block in ways_in {
                pending.extend(inner_sources(block));
                entries.extend(sources(block).any(|source| !below.contains(&source)).then_some(block));
            }
        }
        let reducible = entries.len() == 1;
        self.cycles.push(Cycle { header: first, parent: None, reducible, entries, children, places: 0..0 });
        self.outermost.insert(id);
        Some(members)
    }

    fn lay_out(&mut self, members: &PrimaryMap<CycleId, Vec<Member>>) {
        for &outermost in &self.outermost {
            self.cycles[outermost].places.start = self.blocks.len();
            let mut open = vec![(outermost, members[outermost].iter())];
            while let Some((cycle, rest)) = open.last_mut() {
                match rest.next() {
                    Some(&Member::Block(block)) => _ = self.blocks.insert(block),
                    Some(&Member::Cycle(inner)) => {
                        self.cycles[inner].places.start = self.blocks.len();
                        open.push((inner, members[inner].iter()));
                    }
                    None => {
                        self.cycles[*cycle].places.end = self.blocks.len();
                        open.pop();
                    }
                }
            }
        }
    }

    pub fn outermost(&self) -> impl DoubleEndedIterator<Item = CycleId> {
        self.outermost.iter().copied()
    }

    /// The cycles that hold a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = CycleId> {
        std::iter::successors(self.innermost.get(&block).copied(), |&cycle| self[cycle].parent)
    }

    /// One for an outermost cycle.
    pub fn depth(&self, cycle: CycleId) -> usize {
        self.around(self[cycle].header).count()
    }

    /// With those of the cycles inside it.
    pub fn blocks(&self, cycle: CycleId) -> impl Iterator<Item = BlockId> {
        self[cycle].places.clone().map(|place| self.blocks[place])
    }

    pub fn contains(&self, cycle: CycleId, block: BlockId) -> bool {
        self.blocks.get_index_of(&block).is_some_and(|place| self[cycle].places.contains(&place))
    }

    /// The blocks outside it that its edges lead to.
    pub fn exits(&self, module: &Module, cycle: CycleId) -> Vec<BlockId> {
        let targets = self.blocks(cycle).flat_map(|block| module.successors(block));
        let exits: FxIndexSet<_> = targets.filter(|&target| !self.contains(cycle, target)).collect();
        exits.into_iter().collect()
    }
}

fn leader(leaders: &mut [usize], mut block: usize) -> usize {
    while leaders[block] != block {
        leaders[block] = leaders[leaders[block]];
        block = leaders[block];
    }
    block
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dominators::tests::function_with;

    #[test]
    fn a_cycle_with_two_entries_nests_in_a_loop() {
        let (module, function, b) = function_with(&[vec![1], vec![2, 3], vec![3], vec![2, 1, 4], vec![]]);
        let cycles = Cycles::new(&module, function);
        let around = |block| cycles.around(block).map(|id| (cycles[id].header, cycles[id].reducible));
        assert_eq!(around(b[3]).collect::<Vec<_>>(), [(b[3], false), (b[1], true)]);
        assert_eq!(around(b[4]).count(), 0);
    }
}
