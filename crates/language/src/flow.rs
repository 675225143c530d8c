//! Control flow as the tokens give it, which holds up while a terminator is missing or half written.

use rustc_hash::FxHashMap;

use crate::outline::{Entity, Outline};
use crate::symbols::{Local, Role};

/// Blocks go by their place in the function.
pub struct Flow {
    starts: Vec<usize>,
    successors: Vec<Vec<usize>>,
}

impl Flow {
    pub fn new(outline: &Outline, function: &Entity, locals: &[Local]) -> Self {
        let blocks = || locals.iter().filter(|local| local.role == Role::Block);
        let places: FxHashMap<_, _> = blocks().map(|block| (&block.name, block.block)).collect();
        let starts: Vec<_> = blocks().map(|block| block.tokens.start).collect();
        let ends = starts.iter().skip(1).copied().chain([function.tokens.end]);
        let targets = |(&start, end)| {
            let labels = (start..end).filter(|&index| outline.spelling(index) == "label");
            labels.filter_map(|label| places.get(&outline.name(label + 1)?).copied()).collect()
        };
        Self { successors: starts.iter().zip(ends).map(targets).collect(), starts }
    }

    /// The block that goes on at a token.
    pub fn block_of(&self, index: usize) -> usize {
        self.starts.partition_point(|&start| start <= index).saturating_sub(1)
    }

    pub fn is_edge(&self, from: usize, to: usize) -> bool {
        self.successors[from].contains(&to)
    }

    pub fn first_successor(&self, block: usize) -> Option<usize> {
        self.successors[block].first().copied()
    }

    /// For each block, whether every path to `target` passes it. If no path leads there yet, only the entry counts.
    pub fn dominators(&self, target: usize) -> Vec<bool> {
        let mut dominates = vec![false; self.starts.len().max(1)];
        (dominates[0], dominates[target]) = (true, true);
        let Some(path) = self.path_to(target) else { return dominates };
        // A block of the path dominates unless a detour from an earlier one comes back beyond it.
        let mut steps = vec![None; self.starts.len()];
        path.iter().enumerate().for_each(|(step, &block)| steps[block] = Some(step));
        let (mut is_seen, mut furthest) = (vec![false; self.starts.len()], 0);
        for (step, &block) in path.iter().enumerate() {
            dominates[block] = furthest <= step;
            let mut pending = self.successors[block].clone();
            while let Some(next) = pending.pop() {
                match steps[next] {
                    Some(step) => furthest = furthest.max(step),
                    None if std::mem::replace(&mut is_seen[next], true) => {}
                    None => pending.extend(&self.successors[next]),
                }
            }
        }
        dominates
    }

    fn path_to(&self, target: usize) -> Option<Vec<usize>> {
        let mut parents = vec![None; self.starts.len()];
        *parents.first_mut()? = Some(0);
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            for &next in &self.successors[block] {
                if parents[next].is_none() {
                    parents[next] = Some(block);
                    pending.push(next);
                }
            }
        }
        parents[target]?;
        let back = std::iter::successors(Some(target), |&block| parents[block].filter(|_| block != 0));
        Some(back.collect::<Vec<_>>().into_iter().rev().collect())
    }
}
