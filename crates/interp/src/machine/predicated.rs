//! The VP and masked intrinsics, each by its own definition and not by an expansion.

use irpad_ir::Flags;
use irpad_ir::arith::narrow;

use super::{NO_RESULT, World, pointer};
use crate::LaneState::{self, Enabled, MaskedOff, PastEvl};
use crate::ops::float::with_fast_math;
use crate::ops::lane::Lanewise;
use crate::ops::vector::{count_trailing_zeros, reduce};
use crate::program::code::{Access, Pattern, Predicated, PredicatedOp};
use crate::stop::{Result, undefined};
use crate::{Datum, Pointer, Trace};

impl World<'_> {
    pub(super) fn predicated(&mut self, call: &Predicated, args: &[&Datum]) -> Result<Datum> {
        let evl = call.evl.map_or(Ok(call.lanes), |at| vector_length(args[at], call.lanes))?;
        let states = self.lane_states(args[call.mask], call.lanes, evl)?;
        if let Some(step) = self.trace.as_mut().and_then(Trace::current) {
            step.lanes.clone_from(&states);
        }
        let choices = &mut self.choices;
        match call.op {
            PredicatedOp::Lanewise(ref op) => {
                if op.is_division() {
                    require_definite(&states)?;
                }
                on_enabled(&states, |at| op.lane(args, at, choices))
            }
            PredicatedOp::Reduce(_) if states.contains(&LaneState::Poison) => Ok(Datum::Poison),
            PredicatedOp::Reduce(ref step) => self.reduce_enabled(step, args, &states),
            PredicatedOp::Select { merges, flags } => {
                let pick = |(at, state): (usize, &LaneState)| match state {
                    Enabled => args[1].lane(at).clone(),
                    MaskedOff => args[2].lane(at).clone(),
                    PastEvl if merges => args[2].lane(at).clone(),
                    _ => Datum::Poison,
                };
                Ok(with_fast_math(Datum::list(states.iter().enumerate().map(pick)), flags, choices))
            }
            PredicatedOp::Load(access, filler) => {
                self.load_lanes(access, args, &states, filler.map_or(&Datum::Poison, |at| args[at]))
            }
            PredicatedOp::LoadFirstFault(access) => self.load_first_fault(access, args, states, evl),
            PredicatedOp::Store(access) => self.store_lanes(access, args, &states, None),
            PredicatedOp::Histogram(access, ref combine) => {
                self.store_lanes(access, args, &states, Some(combine))
            }
            PredicatedOp::CountTrailingZeros(bits) => {
                let seen = |at: usize| match states[at] {
                    Enabled => args[0].lane(at).clone(),
                    LaneState::Poison => Datum::Poison,
                    _ => Datum::bool(false),
                };
                Ok(count_trailing_zeros(&(0..evl).map(seen).collect::<Vec<_>>(), args[1], bits, choices))
            }
            PredicatedOp::Reverse => on_enabled(&states, |at| Ok(args[0].lane(evl - 1 - at).clone())),
            PredicatedOp::Splice => splice(args, &states),
        }
    }

    /// A mask bit past the EVL does not count, even if it is poison: clang's loops compute such masks.
    fn lane_states(&mut self, mask: &Datum, lanes: usize, evl: usize) -> Result<Vec<LaneState>> {
        let mut states = vec![PastEvl; lanes];
        for (at, state) in states[..evl].iter_mut().enumerate() {
            *state = match mask.lane(at) {
                Datum::Int(bit) if !bit.is_zero() => Enabled,
                Datum::Undef if self.choices.decide() => Enabled,
                Datum::Poison => LaneState::Poison,
                _ => MaskedOff,
            };
        }
        Ok(states)
    }

    fn reduce_enabled(&mut self, step: &Lanewise, args: &[&Datum], states: &[LaneState]) -> Result<Datum> {
        // Disabled lanes count as neutral elements. Those change nothing, except that a signaling NaN that
        // meets one may become quiet, and that rewrites may move them about.
        let meets_neutral = states.iter().any(|&state| state != Enabled);
        let sensitive = matches!(args[0], Datum::Float(start) if start.is_nan()) || args[0].is_undef();
        if meets_neutral && sensitive && self.choices.leave_open() {
            let poison = step.flags.intersects(Flags::NNAN | Flags::NINF)
                || enabled(states).any(|at| args[1].lane(at).is_poison());
            return Ok(if poison { Datum::Poison } else { Datum::Undef });
        }
        let lanes = enabled(states).map(|at| args[1].lane(at));
        reduce(step, std::iter::once(args[0]).chain(lanes), &mut self.choices)
    }

    /// The address of each enabled lane.
    fn addresses(
        &mut self,
        access: Access,
        args: &[&Datum],
        states: &[LaneState],
    ) -> Result<Vec<(usize, Pointer)>> {
        require_definite(states)?;
        let (base, size) = (args[access.pointer], access.element.size());
        let address = |(rank, at): (usize, usize)| {
            let pointer = match access.pattern {
                Pattern::Consecutive => self.aligned(base, access.align)?.plus(at as u64 * size),
                Pattern::Compressed => self.aligned(base, access.align)?.plus(rank as u64 * size),
                Pattern::Scattered => {
                    self.aligned(base.lane(at), access.align).map_err(|stop| stop.in_lane(at))?
                }
                Pattern::Strided => {
                    let stride = args[access.pointer + 1];
                    let Datum::Int(stride) = stride else {
                        return undefined(format!("the stride is {}", stride.flaw()));
                    };
                    let distance = stride.resize(64, true).to_u64().unwrap_or(0).wrapping_mul(at as u64);
                    let pointer =
                        pointer(base)?.plus(narrow::signed(self.memory.pointer_bits, distance) as u64);
                    self.aligned(&Datum::Pointer(pointer), access.align).map_err(|stop| stop.in_lane(at))?
                }
            };
            Ok((at, pointer))
        };
        enabled(states).enumerate().map(address).collect()
    }

    fn load_lane(&mut self, access: Access, at: usize, pointer: Pointer) -> Result<Datum> {
        let lane = self
            .memory
            .load_scalar(pointer, access.element, &mut self.choices)
            .map_err(|stop| stop.in_lane(at))?;
        self.note_access(Some(at), false, pointer, access.element.size(), &lane);
        Ok(lane)
    }

    fn load_lanes(
        &mut self,
        access: Access,
        args: &[&Datum],
        states: &[LaneState],
        filler: &Datum,
    ) -> Result<Datum> {
        let mut lanes: Vec<_> = (0..states.len()).map(|at| filler.lane(at).clone()).collect();
        for (at, pointer) in self.addresses(access, args, states)? {
            lanes[at] = self.load_lane(access, at, pointer)?;
        }
        Ok(Datum::list(lanes))
    }

    /// Any count of lanes from one on is allowed: seed 0 reads all that it can, and other seeds fewer.
    fn load_first_fault(
        &mut self,
        access: Access,
        args: &[&Datum],
        mut states: Vec<LaneState>,
        evl: usize,
    ) -> Result<Datum> {
        let addresses = self.addresses(access, args, &states)?;
        let unreadable = |&(at, pointer): &(usize, Pointer)| {
            at != 0 && !self.memory.is_readable(pointer, access.element.size())
        };
        let most = addresses.into_iter().find(unreadable).map_or(evl, |(at, _)| at);
        let count = match if evl > 1 { self.choices.bits() } else { Some(0) } {
            Some(0) => Some(most),
            Some(u128::MAX) => Some(1),
            chosen => chosen.map(|bits| 1 + (bits % most as u128) as usize),
        };
        states[count.unwrap_or(1)..].fill(PastEvl);
        let lanes = self.load_lanes(access, args, &states, &Datum::Poison)?;
        Ok(Datum::list([lanes, count.map_or(Datum::Undef, |count| Datum::int(32, count as u64))]))
    }

    fn store_lanes(
        &mut self,
        access: Access,
        args: &[&Datum],
        states: &[LaneState],
        combine: Option<&Lanewise>,
    ) -> Result<Datum> {
        for (at, pointer) in self.addresses(access, args, states)? {
            let lane = match combine {
                Some(op) => {
                    op.scalar(&[&self.load_lane(access, at, pointer)?, args[1]], &mut self.choices)?
                }
                None => args[0].lane(at).clone(),
            };
            self.memory
                .store_scalar(pointer, access.element, &lane, &mut self.choices)
                .map_err(|stop| stop.in_lane(at))?;
            self.note_access(Some(at), true, pointer, access.element.size(), &lane);
        }
        Ok(NO_RESULT)
    }
}

fn vector_length(evl: &Datum, lanes: usize) -> Result<usize> {
    match evl.count() {
        Some(evl) if evl <= lanes as u64 => Ok(evl as usize),
        Some(evl) => undefined(format!("the vector length {evl} is more than the {lanes} lanes")),
        None => undefined(format!("the vector length is {}", evl.flaw())),
    }
}

fn enabled(states: &[LaneState]) -> impl Iterator<Item = usize> {
    (0..states.len()).filter(|&at| states[at] == Enabled)
}

/// The other lanes are poison.
fn on_enabled(states: &[LaneState], mut lane: impl FnMut(usize) -> Result<Datum>) -> Result<Datum> {
    let mut lanes = vec![Datum::Poison; states.len()];
    for at in enabled(states) {
        lanes[at] = lane(at)?;
    }
    Ok(Datum::List(lanes.into()))
}

/// Where a lane can trap or touch memory, its mask bit decides as a branch would.
fn require_definite(states: &[LaneState]) -> Result<()> {
    let poison = states.iter().position(|&state| state == LaneState::Poison);
    poison.map_or(Ok(()), |at| undefined(format!("the mask bit is poison, in lane {at}")))
}

fn splice(args: &[&Datum], states: &[LaneState]) -> Result<Datum> {
    let first = vector_length(args[4], states.len())?;
    let offset = if let Datum::Int(offset) = args[2] { offset.to_i64().unwrap_or(0) } else { 0 };
    if !(-(first as i64)..first as i64).contains(&offset) {
        return undefined(format!("the offset {offset} is outside the first vector's length, {first}"));
    }
    let start = offset.rem_euclid(first as i64) as usize;
    on_enabled(states, |at| {
        Ok(if start + at < first { args[0].lane(start + at) } else { args[1].lane(start + at - first) }
            .clone())
    })
}
