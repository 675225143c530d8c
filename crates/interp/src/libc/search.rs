//! `qsort` and `bsearch`. They call back into the program, so each is a series of questions to the comparator.

use super::Call;
use crate::machine::World;
use crate::memory::state;
use crate::stop::{Result, undefined};
use crate::{Datum, Object, Pointer};

pub struct Search {
    pub comparator: Datum,
    /// The result of `bsearch`.
    pub found: Pointer,
    array: Pointer,
    size: u64,
    task: Task,
}

enum Task {
    /// The key is among these elements, if anywhere.
    Find(Pointer, std::ops::Range<u64>),
    Sort(MergeSort),
}

/// A stable sort of indices, from the bottom up.
struct MergeSort {
    order: Vec<u32>,
    merged: Vec<u32>,
    /// The length of the sorted runs in `order`.
    run: usize,
    /// What is left of the two runs that are being merged.
    left: std::ops::Range<usize>,
    right: std::ops::Range<usize>,
}

impl Search {
    pub fn new(call: &mut Call, finds: bool) -> Result<Self> {
        let first = usize::from(finds);
        let (array, count, size) = (call.pointer(first)?, call.size(first + 1)?, call.size(first + 2)?);
        let count = if size == 0 { 0 } else { count };
        if count != 0 && !call.world.memory.is_readable(array, count.saturating_mul(size)) {
            return undefined("the array is shorter than its count says");
        }
        let task = if finds {
            Task::Find(call.pointer(0)?, 0..count)
        } else {
            Task::Sort(MergeSort {
                order: (0..count as u32).collect(),
                merged: Vec::new(),
                run: 1,
                left: 0..0,
                right: 0..0,
            })
        };
        Ok(Self {
            comparator: Datum::Pointer(call.pointer(first + 3)?),
            found: Pointer::NULL,
            array,
            size,
            task,
        })
    }

    /// Takes the answer to the last question, and gives the next pair to compare, if there is one.
    pub fn next(&mut self, answer: Option<Datum>, world: &mut World) -> Result<Option<[Pointer; 2]>> {
        let answer = match answer {
            Some(Datum::Int(order)) => order.to_i64(),
            Some(other) => return undefined(format!("the comparator's result is {}", other.flaw())),
            None => None,
        };
        let element = |index: u64| self.array.plus(index * self.size);
        match &mut self.task {
            Task::Find(key, range) => {
                let middle = range.start.midpoint(range.end);
                match answer {
                    Some(0) => (self.found, range.end) = (element(middle), 0),
                    Some(..0) => range.end = middle,
                    Some(_) => range.start = middle + 1,
                    None => {}
                }
                Ok((!range.is_empty()).then(|| [*key, element(range.start.midpoint(range.end))]))
            }
            Task::Sort(sort) => {
                if let Some(pair) = sort.next(answer) {
                    return Ok(Some(pair.map(|index| element(index.into()))));
                }
                let total = sort.order.len() as u64 * self.size;
                let scratch = world.memory.allocate(Object::Heap, total, 1, state::UNDEF)?;
                for (rank, &index) in (0..).zip(&sort.order) {
                    world.copy(scratch.plus(rank * self.size), element(index.into()), self.size, false)?;
                }
                world.copy(self.array, scratch, total, false)?;
                world.memory.release(scratch);
                Ok(None)
            }
        }
    }
}

impl MergeSort {
    fn next(&mut self, answer: Option<i64>) -> Option<[u32; 2]> {
        if let Some(order) = answer {
            let side = if order <= 0 { &mut self.left } else { &mut self.right };
            self.merged.extend(side.next().map(|at| self.order[at]));
        }
        let len = self.order.len();
        while self.left.is_empty() || self.right.is_empty() {
            self.merged.extend(self.left.by_ref().chain(&mut self.right).map(|at| self.order[at]));
            if self.merged.len() == len {
                self.order = std::mem::take(&mut self.merged);
                self.run *= 2;
                if self.run >= len {
                    return None;
                }
            }
            let [start, middle, end] = [0, 1, 2].map(|runs| len.min(self.merged.len() + runs * self.run));
            (self.left, self.right) = (start..middle, middle..end);
        }
        Some([self.order[self.left.start], self.order[self.right.start]])
    }
}
