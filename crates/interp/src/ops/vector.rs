//! Operations that move or combine lanes, without a mask of the VP kind.

use std::iter::repeat_n;

use irpad_ir::Int;

use super::lane::Lanewise;
use super::select;
use crate::choice::Choices;
use crate::stop::Result;
use crate::{Datum, Scalar};

pub enum VectorOp {
    ExtractElement,
    InsertElement,
    /// The third operand is the mask.
    Shuffle,
    Reverse,
    /// This many lanes from this one on, of the first two operands laid end to end.
    Window {
        start: i64,
        lanes: usize,
    },
    ExtractVector {
        start: u64,
        lanes: usize,
    },
    /// The second operand in place of the first's lanes from this one on.
    InsertVector(u64),
    Interleave,
    /// Into this many vectors.
    Deinterleave(usize),
    /// Joins every lane of every operand, in order.
    Reduce(Lanewise),
    /// Joins the lanes of the second operand to those of the first, which has fewer.
    PartialReduce(Lanewise),
    /// With this many lanes.
    ActiveLaneMask(usize),
    /// At most this many lanes.
    VectorLength(u64),
    /// As an integer of this width.
    CountTrailingZeros(u32),
    Compress,
    LastActive,
    /// Shifts each lane by the low 64 bits of the second operand.
    ShiftAll(Lanewise),
    /// The second operand picks bytes of the first from the same 16, or with its sign bit zero.
    ShuffleBytes,
    /// Makes one lane of as many neighbours as the operation takes, from 128 bits of each operand in turn.
    Pack(Lanewise),
}

impl VectorOp {
    pub fn apply(&self, args: &[&Datum], choices: &mut Choices) -> Result<Datum> {
        let lanes = args[0].lanes();
        let joined = |at: u64| {
            let at = usize::try_from(at).ok();
            at.and_then(|at| lanes.get(at).or_else(|| args[1].lanes().get(at - lanes.len())))
                .cloned()
                .unwrap_or(Datum::Poison)
        };
        let poison = || Datum::list(repeat_n(Datum::Poison, lanes.len()));
        // An `undef` index may be out of range, so it gives poison too.
        let index = |arg: &Datum| arg.count().filter(|&at| at < lanes.len() as u64).map(|at| at as usize);
        Ok(match *self {
            Self::ExtractElement => index(args[1]).map_or(Datum::Poison, |at| lanes[at].clone()),
            Self::InsertElement => {
                index(args[2]).map_or_else(poison, |at| overwrite(lanes, at, args[1].lanes()))
            }
            Self::Shuffle => {
                Datum::list(args[2].lanes().iter().map(|at| at.count().map_or(Datum::Poison, joined)))
            }
            Self::Reverse => Datum::list(lanes.iter().rev().cloned()),
            Self::Window { start, lanes } => {
                Datum::list((0..lanes as i64).map(|at| joined(start.saturating_add(at) as u64)))
            }
            Self::ExtractVector { start, lanes: count } => {
                let part = usize::try_from(start).ok().and_then(|start| lanes.get(start..)?.get(..count));
                part.map_or_else(
                    || Datum::list(repeat_n(Datum::Poison, count)),
                    |part| Datum::List(part.into()),
                )
            }
            Self::InsertVector(at)
                if at.saturating_add(args[1].lanes().len() as u64) > lanes.len() as u64 =>
            {
                poison()
            }
            Self::InsertVector(at) => overwrite(lanes, at as usize, args[1].lanes()),
            Self::Interleave => {
                Datum::list((0..lanes.len()).flat_map(|at| args.iter().map(move |arg| arg.lane(at).clone())))
            }
            Self::Deinterleave(count) => Datum::list(
                (0..count).map(|first| Datum::list(lanes[first..].iter().step_by(count).cloned())),
            ),
            Self::Reduce(ref step) => reduce(step, args.iter().flat_map(|arg| arg.lanes()), choices)?,
            Self::PartialReduce(ref step) => {
                // Which lane gets which addend is open.
                let open = choices.leave_open().then(|| {
                    if args.iter().any(|arg| arg.any_leaf(Datum::is_poison)) {
                        Datum::Poison
                    } else {
                        Datum::Undef
                    }
                });
                let addends =
                    |at| std::iter::once(&lanes[at]).chain(args[1].lanes()[at..].iter().step_by(lanes.len()));
                let sums = (0..lanes.len())
                    .map(|at| open.clone().map_or_else(|| reduce(step, addends(at), choices), Ok));
                Datum::List(sums.collect::<Result<_>>()?)
            }
            Self::ActiveLaneMask(count) => active_lanes(args[0], args[1], count),
            Self::VectorLength(most) => vector_length(args[0], most, choices),
            Self::CountTrailingZeros(bits) => count_trailing_zeros(lanes, args[1], bits, choices),
            Self::Compress if args[1].any_leaf(Datum::is_poison) => poison(),
            Self::Compress if args[1].any_leaf(Datum::is_undef) => args[0].map_leaves(&mut |_| Datum::Undef),
            Self::Compress => {
                let kept = lanes.iter().zip(args[1].lanes()).filter(|(_, bit)| bit.count() == Some(1));
                overwrite(args[2].lanes(), 0, &kept.map(|(lane, _)| lane.clone()).collect::<Vec<_>>())
            }
            Self::ShiftAll(ref op) => {
                let count = super::bitcast::regroup(
                    args[1].lanes(),
                    op.result.bits(),
                    Scalar::Int(64),
                    1,
                    false,
                    choices,
                );
                op.apply(&[args[0], &count[0]], choices)?
            }
            Self::ShuffleBytes => {
                Datum::list(args[1].lanes().iter().enumerate().map(|(at, index)| match index.count() {
                    Some(0x80..) => Datum::int(8, 0),
                    Some(index) => lanes[at / 16 * 16 + index as usize % 16].clone(),
                    None if index.is_undef() && !choices.leave_open() => Datum::int(8, 0),
                    None => Datum::Poison,
                }))
            }
            Self::Pack(ref op) => {
                let size = 128 / op.operands[0].bits() as usize;
                let parts = lanes.chunks(size).zip(args[1].lanes().chunks(size)).flat_map(|(a, b)| [a, b]);
                let groups = parts.flat_map(|part| part.chunks(op.operands.len()));
                Datum::List(
                    groups
                        .map(|group| op.scalar(&group.iter().collect::<Vec<_>>(), choices))
                        .collect::<Result<_>>()?,
                )
            }
            Self::LastActive => lanes
                .iter()
                .zip(args[1].lanes())
                .fold(args[2].clone(), |last, (lane, bit)| select(bit, lane, &last, choices)),
        })
    }
}

fn overwrite(lanes: &[Datum], at: usize, new: &[Datum]) -> Datum {
    Datum::list(lanes[..at].iter().chain(new).chain(&lanes[at + new.len()..]).cloned())
}

pub fn reduce<'a>(
    step: &Lanewise,
    mut lanes: impl Iterator<Item = &'a Datum>,
    choices: &mut Choices,
) -> Result<Datum> {
    let first = lanes.next().cloned().unwrap_or(Datum::Poison);
    let first = super::float::with_fast_math(first, step.flags, choices);
    lanes.try_fold(first, |sum, lane| step.scalar(&[&sum, lane], choices))
}

fn active_lanes(base: &Datum, end: &Datum, count: usize) -> Datum {
    let (Datum::Int(base), Datum::Int(end)) = (base, end) else {
        let poison = base.is_poison() || end.is_poison();
        return Datum::list(repeat_n(if poison { Datum::Poison } else { Datum::Undef }, count));
    };
    let active =
        usize::try_from((end.unsigned() - base.unsigned()).clamp(0.into(), count.into())).unwrap_or(0);
    Datum::list((0..count).map(|at| Datum::bool(at < active)))
}

/// A target may also share the last two rounds' elements evenly, as seed 1 does.
fn vector_length(count: &Datum, most: u64, choices: &mut Choices) -> Datum {
    match count.count() {
        Some(count) if count <= most || most == 0 => Datum::int(32, count.min(most)),
        Some(count) if count.div_ceil(count.div_ceil(most)) == most => Datum::int(32, most),
        Some(count) => match choices.any(Scalar::Int(1)).count() {
            Some(0) => Datum::int(32, most),
            Some(_) => Datum::int(32, count.div_ceil(count.div_ceil(most))),
            None => Datum::Undef,
        },
        None => count.clone(),
    }
}

/// The index of the first lane that is not zero, or else the number of lanes.
pub fn count_trailing_zeros(
    lanes: &[Datum],
    zero_is_poison: &Datum,
    bits: u32,
    choices: &mut Choices,
) -> Datum {
    // Whether poison after the first set lane spoils the result is not laid down, so both are allowed.
    if lanes.iter().any(Datum::is_poison) && choices.leave_open() {
        return Datum::Poison;
    }
    let count = |count: usize| Datum::Int(Int::new(bits, count as u64));
    for (at, lane) in lanes.iter().enumerate() {
        match lane {
            Datum::Poison => return Datum::Poison,
            Datum::Undef if choices.decide() => return count(at),
            Datum::Int(int) if !int.is_zero() => return count(at),
            _ => {}
        }
    }
    if zero_is_poison.count() == Some(0) { count(lanes.len()) } else { Datum::Poison }
}
