//! Loops, and the cycles with several entries that generalize them.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use crate::{BlockId, ControlFlow};

id!(CycleId);

pub struct Cycle {
    /// The entry that the depth-first walk met first.
    pub header: BlockId,
    pub parent: Option<CycleId>,
    /// Whether the header is the only entry.
    pub reducible: bool,
}

/// A cycle is a largest strongly connected set of blocks; those inside it are what remains without its header.
#[derive(Default)]
pub struct Cycles {
    cycles: PrimaryMap<CycleId, Cycle>,
    innermost: FxHashMap<BlockId, CycleId>,
}

impl std::ops::Index<CycleId> for Cycles {
    type Output = Cycle;

    fn index(&self, id: CycleId) -> &Cycle {
        &self.cycles[id]
    }
}

impl Cycles {
    pub fn new(graph: &ControlFlow) -> Self {
        let mut found = Self::default();
        // A finished cycle shrinks to its header, whose predecessors become all that enter the cycle.
        let mut leaders: Vec<_> = (0..graph.blocks.len()).collect();
        let mut sources: Vec<Vec<_>> =
            leaders.iter().map(|&block| graph.predecessors(block).collect()).collect();
        for header in (0..graph.blocks.len()).rev() {
            let below = header..graph.subtree_ends[header];
            let (mut pending, mut entering): (Vec<usize>, Vec<usize>) =
                sources[header].iter().partition(|&source| below.contains(source));
            if pending.is_empty() {
                continue;
            }
            let id = found.cycles.push(Cycle { header: graph.blocks[header], parent: None, reducible: true });
            found.innermost.insert(graph.blocks[header], id);
            while let Some(block) = pending.pop() {
                if !below.contains(&block) {
                    found.cycles[id].reducible = false;
                    entering.push(block);
                    continue;
                }
                let member = leader(&mut leaders, block);
                if member != header {
                    leaders[member] = header;
                    pending.append(&mut sources[member]);
                    let inner = *found.innermost.entry(graph.blocks[member]).or_insert(id);
                    found.cycles[inner].parent = (inner != id).then_some(id);
                }
            }
            sources[header] = entering;
        }
        found
    }

    /// The cycles that hold a block, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = CycleId> {
        std::iter::successors(self.innermost.get(&block).copied(), |&cycle| self[cycle].parent)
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
        let cycles = Cycles::new(&ControlFlow::new(&module, function));
        let around = |block| cycles.around(block).map(|id| (cycles[id].header, cycles[id].reducible));
        assert_eq!(around(b[3]).collect::<Vec<_>>(), [(b[2], false), (b[1], true)]);
        assert_eq!(around(b[4]).count(), 0);
    }
}
