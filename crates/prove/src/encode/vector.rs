//! Operations that move or combine lanes, without a mask of the VP kind.

use irpad_interp::decoded::{Lanewise, VectorOp};

use super::{Encoder, select};
use crate::term::{Sort, Term};
use crate::value::{Lane, Value};
use crate::{Result, not_modelled};

/// Whether an unsigned term is this number, which need not fit its width.
pub fn is_number(term: Term, number: usize) -> Term {
    let wide = term.resize(term.width().max(32), false);
    wide.equals(wide.number(number as u64))
}

/// The lane at an index, or poison if there is none.
pub fn lane_at<'t>(lanes: &[Lane<'t>], index: Term<'t>) -> Lane<'t> {
    let none = Lane::poison(index.terms, lanes[0].scalar);
    lanes.iter().enumerate().fold(none, |rest, (at, lane)| lane.or_else(is_number(index, at), rest))
}

impl<'t> Encoder<'t> {
    pub(super) fn vector(&mut self, op: &VectorOp, args: &[Value<'t>]) -> Result<Value<'t>> {
        let (terms, lanes) = (self.terms, args[0].lanes());
        self.spend(lanes.len())?;
        let poison = Lane::poison(terms, lanes[0].scalar);
        let both = || [lanes.clone(), args[1].lanes()].concat();
        let window = |lanes: &[Lane<'t>], start: i64, count: usize| {
            let at = |at: usize| {
                usize::try_from(start.saturating_add(at as i64)).ok().and_then(|at| lanes.get(at)).copied()
            };
            (0..count).map(at).collect::<Vec<_>>()
        };
        Ok(match *op {
            VectorOp::ExtractElement => {
                lane_at(&lanes, args[1].lane(0).bits).or_poison(args[1].lane(0).poison).into()
            }
            VectorOp::InsertElement => {
                let (new, index) = (args[1].lane(0), args[2].lane(0));
                let is_bad = index.poison | !terms.any((0..lanes.len()).map(|at| is_number(index.bits, at)));
                Value::list(
                    lanes
                        .iter()
                        .enumerate()
                        .map(|(at, &old)| new.or_else(is_number(index.bits, at), old).or_poison(is_bad)),
                )
            }
            VectorOp::Shuffle => {
                let both = both();
                let pick = |index: Lane| {
                    index
                        .bits
                        .as_u64()
                        .filter(|_| index.poison.is_false())
                        .and_then(|at| both.get(at as usize))
                };
                Value::list(args[2].lanes().into_iter().map(|index| *pick(index).unwrap_or(&poison)))
            }
            VectorOp::Reverse => Value::list(lanes.into_iter().rev()),
            VectorOp::Window { start, lanes: count } => {
                Value::list(window(&both(), start, count).into_iter().map(|lane| lane.unwrap_or(poison)))
            }
            VectorOp::ExtractVector { start, lanes: count } => {
                let part: Option<Vec<_>> = window(&lanes, start as i64, count).into_iter().collect();
                Value::list(part.unwrap_or(vec![poison; count]))
            }
            VectorOp::InsertVector(start) => {
                let (mut all, part) = (lanes, args[1].lanes());
                match all.get_mut(start as usize..).and_then(|rest| rest.get_mut(..part.len())) {
                    Some(place) => place.copy_from_slice(&part),
                    None => all.fill(poison),
                }
                Value::list(all)
            }
            VectorOp::Interleave => {
                Value::list((0..lanes.len()).flat_map(|at| args.iter().map(move |arg| arg.lane(at))))
            }
            VectorOp::Deinterleave(count) => Value::list(
                (0..count).map(|first| Value::list(lanes[first..].iter().copied().step_by(count))),
            ),
            VectorOp::Reduce(ref step) => {
                self.reduce(step, &args.iter().flat_map(Value::lanes).collect::<Vec<_>>())?.into()
            }
            VectorOp::PartialReduce(_) => return not_modelled("a partial reduction"),
            VectorOp::ActiveLaneMask(count) => {
                let (base, end) = (lanes[0], args[1].lane(0));
                let wide = |lane: Lane<'t>| lane.bits.resize(base.bits.width().max(32) + 1, false);
                let is_active = |at| (wide(base) + wide(base).number(at)).below(wide(end));
                Value::list(
                    (0..count as u64)
                        .map(|at| Lane::int(is_active(at).to_bit()).or_poison(base.poison | end.poison)),
                )
            }
            VectorOp::VectorLength(most) => {
                Lane::int(vector_length(lanes[0].bits, most)).or_poison(lanes[0].poison).into()
            }
            VectorOp::CountTrailingZeros(bits) => {
                count_trailing_zeros(&lanes, terms.int(bits, lanes.len() as u64), args[1].lane(0)).into()
            }
            VectorOp::Compress => {
                self.spend(lanes.len() * lanes.len())?;
                let (mask, mut result, mut next) = (args[1].lanes(), args[2].lanes(), terms.int(32, 0));
                for (from, (lane, bit)) in lanes.iter().zip(&mask).enumerate() {
                    for (to, old) in result[..=from].iter_mut().enumerate() {
                        *old = lane.or_else(bit.is_set() & is_number(next, to), *old);
                    }
                    next = next + bit.bits.resize(32, false);
                }
                let is_bad = terms.any(mask.iter().map(|bit| bit.poison));
                Value::list(result.into_iter().map(|lane| lane.or_poison(is_bad)))
            }
            VectorOp::ShiftAll(ref op) => {
                self.lanewise(op, &[args[0].clone(), super::cut(&args[1].lanes(), 0, op.operands[1]).into()])?
            }
            VectorOp::ShuffleBytes => {
                Value::list(args[1].lanes().into_iter().enumerate().map(|(at, index)| {
                    let picked = lane_at(&lanes[at / 16 * 16..][..16], index.bits.extract(0, 4));
                    Lane::int(terms.int(8, 0))
                        .or_else(index.bits.is_negative(), picked)
                        .or_poison(index.poison)
                }))
            }
            VectorOp::Pack(ref op) => {
                let (size, second) = (128 / op.operands[0].bits() as usize, args[1].lanes());
                let parts = lanes.chunks(size).zip(second.chunks(size)).flat_map(|(a, b)| [a, b]);
                let groups = parts.flat_map(|part| part.chunks(op.operands.len()));
                Value::list(groups.map(|group| self.scalar(op, group)).collect::<Result<Vec<_>>>()?)
            }
            VectorOp::LastActive => lanes
                .iter()
                .zip(args[1].lanes())
                .fold(args[2].lane(0), |last, (&lane, bit)| select(bit, lane, last))
                .into(),
        })
    }

    pub(super) fn reduce(&mut self, step: &Lanewise, lanes: &[Lane<'t>]) -> Result<Lane<'t>> {
        let first = self.with_fast_math(&lanes[0].into(), step.flags)?.lane(0);
        lanes[1..].iter().try_fold(first, |sum, &lane| self.scalar(step, &[sum, lane]))
    }
}

/// A count above `most` gives what the target likes, which is always more than half of `most`.
fn vector_length(count: Term, most: u64) -> Term {
    let count = count.resize(count.width().max(64), false);
    let number = |value| count.terms.int(32, value);
    let liked = count.terms.unknown("vector length", &[count, number(most)], Sort::Bits(32));
    let is_allowed = number(most / 2).below(liked) & liked.at_most(number(most));
    count.at_most(count.number(most)).ite(count.extract(0, 32), is_allowed.ite(liked, number(most)))
}

/// The index of the first lane that is not zero, or else `none`.
pub fn count_trailing_zeros<'t>(lanes: &[Lane<'t>], none: Term<'t>, zero_is_poison: Lane<'t>) -> Lane<'t> {
    let last = Lane::int(none).or_poison(zero_is_poison.is_set());
    let first_set = |rest: Lane<'t>, (at, lane): (usize, &Lane<'t>)| {
        rest.or_else(lane.bits.is_zero(), Lane::int(none.number(at as u64)))
    };
    // Whether poison after the first set lane spoils the result is not laid down, so it may.
    lanes
        .iter()
        .enumerate()
        .rfold(last, first_set)
        .or_poison(none.terms.any(lanes.iter().map(|lane| lane.poison)))
}
