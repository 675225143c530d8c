//! The VP and masked intrinsics, each by its own definition.

use std::cmp::Ordering;

use irpad_interp::Scalar;
use irpad_interp::decoded::{
    Access, FloatOp, IntOp, LaneOp, Lanewise, NanRule, Pattern, Predicated, PredicatedOp,
};
use irpad_ir::arith::Float;
use irpad_ir::{BinaryOp, Flags, Int, IntPredicate};

use super::vector::{count_trailing_zeros, lane_at};
use super::{Encoder, select};
use crate::term::{Choice, Term};
use crate::value::{Lane, Value};
use crate::{Result, not_modelled};

impl<'t> Encoder<'t> {
    pub(super) fn predicated(&mut self, call: &Predicated, args: &[Value<'t>]) -> Result<Value<'t>> {
        let terms = self.terms;
        let evl =
            call.evl.map_or(terms.int(32, call.lanes as u64), |at| self.vector_length(&args[at], call.lanes));
        let is_below = |at: usize| evl.number(at as u64).below(evl);
        // A mask bit past the EVL does not count, even if it is poison.
        let off = Lane::int(terms.int(1, 0));
        let mask = Value::list((0..call.lanes).map(|at| args[call.mask].lane(at).or_else(is_below(at), off)));
        let bits = mask.lanes();
        let only_enabled = |lanes: Vec<Lane<'t>>| {
            Value::list(
                lanes.into_iter().zip(&bits).map(|(lane, bit)| lane.or_poison(bit.poison | !bit.is_set())),
            )
        };
        Ok(match call.op {
            PredicatedOp::Lanewise(ref op) => {
                let mut operands = args[..op.operands.len()].to_vec();
                if op.is_division() {
                    // A disabled lane cannot trap, so it divides by one. In `i1` that is -1, and it divides zero.
                    let is_bit = op.result.bits() == 1;
                    for (operand, safe) in operands.iter_mut().zip([is_bit.then_some(0), Some(1)]) {
                        let Some(safe) = safe.map(|safe| Lane::int(terms.int(op.result.bits(), safe))) else {
                            continue;
                        };
                        *operand = Value::list(
                            bits.iter().zip(operand.lanes()).map(|(&bit, lane)| select(bit, lane, safe)),
                        );
                    }
                }
                only_enabled(self.lanewise(op, &operands)?.lanes())
            }
            PredicatedOp::Reduce(ref step) => self.reduce_enabled(step, args, &bits)?.into(),
            PredicatedOp::Select { merges, flags } => {
                let pick = |at| {
                    select(bits[at], args[1].lane(at), args[2].lane(at))
                        .or_poison(terms.bool(!merges) & !is_below(at))
                };
                self.with_fast_math(&Value::list((0..call.lanes).map(pick)), flags)?
            }
            PredicatedOp::Load(access, filler) => {
                let places = self.places(access, args, &mask);
                self.load_lanes(access, &places, filler.map(|at| &args[at]))?
            }
            PredicatedOp::LoadFirstFault(access) => {
                let places = self.places(access, args, &mask);
                self.load_first_fault(access, places, evl)?
            }
            PredicatedOp::Store(access) => {
                for (at, (enabled, pointer)) in self.places(access, args, &mask).into_iter().enumerate() {
                    self.store_lane(enabled, pointer, args[0].lane(at))?;
                }
                Value::void()
            }
            PredicatedOp::Histogram(access, ref combine) => {
                for (enabled, pointer) in self.places(access, args, &mask) {
                    let old = self.load_lane(enabled, pointer, access.element)?;
                    let new = self.scalar(combine, &[old, args[1].lane(0)])?;
                    self.store_lane(enabled, pointer, new)?;
                }
                Value::void()
            }
            PredicatedOp::CountTrailingZeros(width) => {
                let seen =
                    |(lane, &bit): (Lane<'t>, &Lane<'t>)| select(bit, lane, Lane::int(lane.bits.number(0)));
                let lanes: Vec<_> = args[0].lanes().into_iter().zip(&bits).map(seen).collect();
                count_trailing_zeros(&lanes, evl.resize(width, false), args[1].lane(0)).into()
            }
            PredicatedOp::Reverse => {
                self.spend(call.lanes * call.lanes)?;
                let lanes = args[0].lanes();
                only_enabled(
                    (1..=call.lanes as u64).map(|back| lane_at(&lanes, evl - evl.number(back))).collect(),
                )
            }
            PredicatedOp::Splice => only_enabled(self.splice(args, call.lanes)?),
        })
    }

    fn vector_length(&mut self, evl: &Value<'t>, lanes: usize) -> Term<'t> {
        let evl = self.definite(evl.lane(0)).bits;
        self.undefined_if(evl.number(lanes as u64).below(evl));
        evl
    }

    fn reduce_enabled(&mut self, step: &Lanewise, args: &[Value<'t>], mask: &[Lane<'t>]) -> Result<Lane<'t>> {
        let neutral = Lane::new(step.result, self.terms.constant(neutral_element(step)?));
        let lanes: Vec<_> =
            mask.iter().zip(args[1].lanes()).map(|(&bit, lane)| select(bit, lane, neutral)).collect();
        // Only a sum or a product of floats has an order.
        if let LaneOp::Binary(BinaryOp::FAdd | BinaryOp::FMul) = step.op {
            return self.reduce(step, &[vec![args[0].lane(0)], lanes].concat());
        }
        let joined = self.reduce(step, &lanes)?;
        self.scalar(step, &[joined, args[0].lane(0)])
    }

    /// For each lane, whether it is enabled, and its address.
    fn places(&mut self, access: Access, args: &[Value<'t>], mask: &Value<'t>) -> Vec<(Term<'t>, Lane<'t>)> {
        let (terms, world, mask) = (self.terms, self.world, self.settle(mask).lanes());
        self.undefined_if(terms.any(mask.iter().map(|bit| bit.poison)));
        let any_enabled = terms.any(mask.iter().map(|bit| bit.is_set()));
        let (base, size) = (&args[access.pointer], world.offset(access.element.size()));
        if access.pattern == Pattern::Scattered {
            let place = |(at, bit): (usize, &Lane<'t>)| {
                (bit.is_set(), self.accessed(bit.is_set(), base.lane(at), access.align))
            };
            return mask.iter().enumerate().map(place).collect();
        }
        let is_strided = access.pattern == Pattern::Strided;
        let mut next = self.accessed(any_enabled, base.lane(0), if is_strided { 1 } else { access.align });
        let stride = is_strided.then(|| self.definite_if(any_enabled, args[access.pointer + 1].lane(0)).bits);
        let place = |bit: &Lane<'t>| {
            let pointer = if is_strided { self.accessed(bit.is_set(), next, access.align) } else { next };
            next = next.plus(match stride {
                Some(stride) => stride.resize(world.pointer_bits, true),
                None if access.pattern == Pattern::Compressed => bit.is_set().ite(size, world.offset(0)),
                None => size,
            });
            (bit.is_set(), pointer)
        };
        mask.iter().map(place).collect()
    }

    fn load_lanes(
        &mut self,
        access: Access,
        places: &[(Term<'t>, Lane<'t>)],
        filler: Option<&Value<'t>>,
    ) -> Result<Value<'t>> {
        let lane = |(at, &(enabled, pointer))| {
            let otherwise = filler.map_or(Lane::poison(self.terms, access.element), |filler| filler.lane(at));
            Ok(self.load_lane(enabled, pointer, access.element)?.or_else(enabled, otherwise))
        };
        places.iter().enumerate().map(lane).collect::<Result<Vec<_>>>().map(Value::list)
    }

    /// It reads any count of lanes from one on, short of the first that would fault.
    fn load_first_fault(
        &mut self,
        access: Access,
        mut places: Vec<(Term<'t>, Lane<'t>)>,
        evl: Term<'t>,
    ) -> Result<Value<'t>> {
        let (wanted, size) = (self.choice(Choice::Other, evl), self.world.offset(access.element.size()));
        let is_safe = |(at, &(enabled, pointer)): (u64, &(Term<'t>, Lane<'t>))| {
            (enabled & evl.number(at).below(wanted)).implies(self.is_readable(pointer, size))
        };
        let is_allowed =
            !wanted.is_zero() & wanted.at_most(evl) & self.terms.all((0..).zip(&places).skip(1).map(is_safe));
        let count = is_allowed.ite(wanted, evl.is_zero().ite(evl, evl.number(1)));
        (0..).zip(&mut places).for_each(|(at, place)| place.0 = place.0 & evl.number(at).below(count));
        Ok(Value::list([self.load_lanes(access, &places, None)?, Lane::int(count).into()]))
    }

    fn splice(&mut self, args: &[Value<'t>], lanes: usize) -> Result<Vec<Lane<'t>>> {
        self.spend(2 * lanes * lanes)?;
        let (first, offset) = (self.vector_length(&args[4], lanes), args[2].lane(0).bits);
        let start = offset.is_negative().ite(first + offset, offset);
        self.undefined_if(!start.below(first));
        let (a, b) = (args[0].lanes(), args[1].lanes());
        let lane = |at| {
            let index = start + start.number(at);
            lane_at(&a, index).or_else(index.below(first), lane_at(&b, index - first))
        };
        Ok((0..lanes as u64).map(lane).collect())
    }
}

/// The bits that a disabled lane of a reduction counts as.
fn neutral_element(step: &Lanewise) -> Result<Int> {
    use BinaryOp::*;
    let bits = step.result.bits();
    let Scalar::Float(kind) = step.result else {
        return Ok(match step.op {
            LaneOp::Binary(Mul) => Int::new(bits, 1),
            LaneOp::Binary(And) | LaneOp::Int(IntOp::Pick(IntPredicate::Ult)) => Int::all_ones(bits),
            LaneOp::Int(IntOp::Pick(IntPredicate::Sgt)) => Int::signed_min(bits),
            LaneOp::Int(IntOp::Pick(IntPredicate::Slt)) => Int::signed_max(bits),
            _ => Int::new(bits, 0),
        });
    };
    let float = match step.op {
        LaneOp::Binary(FAdd) => Float::zero(kind).with_sign(true),
        LaneOp::Binary(FMul) => Float::one(kind),
        LaneOp::Float(FloatOp::Extreme(side, rule)) => match () {
            () if rule != NanRule::Propagate && !step.flags.contains(Flags::NNAN) => Float::quiet_nan(kind),
            () if step.flags.contains(Flags::NINF) => Float::largest(kind),
            () => Float::infinity(kind),
        }
        .with_sign(side == Ordering::Greater),
        _ => return not_modelled("this reduction"),
    };
    Ok(Int::from_big(bits, &float.bits.into()))
}
