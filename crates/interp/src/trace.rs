//! A record of a run, instruction by instruction and lane by lane.

use irpad_ir::InstId;

use crate::{Datum, Pointer, limits};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// In the order that they ran. A call of a function with a body stands twice: where it begins, and, with
    /// its result, after the callee's steps. The instruction that stopped the run is last, without a result.
    pub steps: Vec<Step>,
    /// Whether the run went on past [`limits::TRACE_LANES`], unrecorded.
    pub truncated: bool,
    weight: u64,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub inst: InstId,
    /// How many calls it is below the function that was run.
    pub depth: usize,
    /// The operands that hold data, in order: no blocks, no metadata and no direct callee.
    pub operands: Vec<Datum>,
    pub result: Option<Datum>,
    /// For a VP or masked intrinsic, what its mask and EVL made of each lane. Otherwise empty.
    pub lanes: Vec<LaneState>,
    /// What a load, a store, or a VP or masked intrinsic did to memory.
    pub accesses: Vec<MemoryAccess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneState {
    Enabled,
    /// Of `vp.select` and `vp.merge`: its condition is false.
    MaskedOff,
    PastEvl,
    /// It is below the EVL, and its mask bit is poison.
    Poison,
}

#[derive(Clone, Debug)]
pub struct MemoryAccess {
    /// Absent if the whole value was read or written.
    pub lane: Option<usize>,
    pub write: bool,
    pub pointer: Pointer,
    pub size: u64,
    pub datum: Datum,
}

impl Trace {
    /// The step that is being recorded.
    pub(crate) fn current(&mut self) -> Option<&mut Step> {
        self.steps.last_mut().filter(|_| !self.truncated)
    }

    pub(crate) fn begin(&mut self, inst: InstId, depth: usize, operands: Vec<Datum>, cost: u64) {
        self.weight += cost + operands.len() as u64;
        self.truncated = self.weight > limits::TRACE_LANES;
        if !self.truncated {
            self.steps.push(Step {
                inst,
                depth,
                operands,
                result: None,
                lanes: Vec::new(),
                accesses: Vec::new(),
            });
        }
    }
}
