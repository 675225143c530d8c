//! How many iterations a loop runs, worked out before it starts.

use irpad_ir::IntPredicate::{self, *};
use irpad_ir::{BinaryOp, Builder, CastOp, Flags, InstId, Module, Op, TypeId, Value};

use super::linear::{Evolution, Induction};
use super::shape::Shape;
use crate::predicate::{Obstacle, refuse, terminator};

/// The loop goes on while `counter goes_on bound`.
pub(super) struct TripCount {
    counter: Induction,
    /// Whether the test sees the counter after its step.
    tests_next: bool,
    goes_on: IntPredicate,
    pub bound: Value,
    is_top_tested: bool,
    /// Whether it may be 2⁶⁴, which an `i64` holds as zero.
    pub may_wrap: bool,
}

impl TripCount {
    /// Also tells `evolution` where the test keeps the counter from wrapping.
    pub fn of(module: &Module, shape: &Shape, evolution: &mut Evolution) -> Result<Self, Obstacle> {
        let branch = terminator(module, shape.exiting);
        let Some((phi, tests_next, goes_on, bound)) = read_test(module, shape, evolution, branch) else {
            let is_load = |value: &Value| {
                value.as_inst().is_some_and(|inst| matches!(module[inst].op, Op::Load { .. }))
            };
            let compared = module.operands(branch)[0].as_inst().map_or(&[][..], |test| module.operands(test));
            if module.phis(shape.header()).next().is_none() && compared.iter().any(is_load) {
                return refuse("its counter is in memory; run mem2reg first", Some(branch));
            }
            return refuse(
                "its test does not compare a counter that has a constant step with a fixed bound",
                Some(branch),
            );
        };
        let counter = evolution.inductions.get_mut(&phi).expect("an induction");
        let sense = if matches!(goes_on, Slt | Sle | Sgt | Sge) { Flags::NSW } else { Flags::NUW };
        let (is_unit, is_strict) = (counter.step.abs() == 1, matches!(goes_on, Slt | Ult | Sgt | Ugt));
        let ends = match goes_on {
            Eq => false,
            Ne => is_unit || !counter.no_wrap.is_empty(),
            _ => {
                let approaches = matches!(goes_on, Slt | Sle | Ult | Ule) == (counter.step > 0);
                approaches && (is_unit && is_strict || counter.no_wrap.contains(sense))
            }
        };
        if !ends {
            return refuse("its counter may wrap around before the test ends the loop", [phi, branch]);
        }
        let ty = module[phi].ty;
        let is_wide = module.types.int_bits(ty).is_none_or(|bits| bits == 64);
        let may_wrap = is_wide && !shape.is_top_tested && (!tests_next || counter.no_wrap.is_empty());
        let counts_from_zero = counter.step == 1 && module.is_zero(counter.start);
        if is_unit && is_strict && !tests_next {
            counter.no_wrap |= sense;
        } else if counts_from_zero && matches!(goes_on, Ne | Ult) && !(tests_next && shape.is_top_tested) {
            counter.no_wrap |= Flags::NUW;
        }
        Ok(Self {
            counter: *counter,
            tests_next,
            goes_on,
            bound,
            is_top_tested: shape.is_top_tested,
            may_wrap,
        })
    }

    /// As an `i64`. `bound` stands for [`Self::bound`] before the loop.
    pub fn emit(&self, b: &mut Builder, bound: Value) -> Value {
        let Induction { start, step, .. } = self.counter;
        let [mut first, bound] = [start, bound].map(|value| as_integer(b, value));
        if self.tests_next {
            first = with_constant(b, BinaryOp::Add, first, step);
        }
        let (low, high) = if step > 0 { (first, bound) } else { (bound, first) };
        let distance = if b.is_zero(low) { high } else { b.binary(BinaryOp::Sub, high, low) };
        let distance = b.resize(distance, TypeId::I64);
        // How often the test lets the loop go on, if it does at first.
        let mut passes = match self.goes_on {
            Ne => with_constant(b, BinaryOp::UDiv, distance, step.abs()),
            Slt | Ult | Sgt | Ugt if step.abs() == 1 => distance,
            goes_on => {
                let span = with_constant(
                    b,
                    BinaryOp::Sub,
                    distance,
                    matches!(goes_on, Slt | Ult | Sgt | Ugt).into(),
                );
                let steps = with_constant(b, BinaryOp::UDiv, span, step.abs());
                with_constant(b, BinaryOp::Add, steps, 1)
            }
        };
        if self.goes_on != Ne {
            let (enters, never) = (b.icmp(self.goes_on, first, bound), b.zero(TypeId::I64));
            passes = b.select(enters, passes, never);
        }
        with_constant(b, BinaryOp::Add, passes, (!self.is_top_tested).into())
    }
}

/// The counter's phi, whether its next value is tested, the predicate that keeps the loop going, and the bound.
fn read_test(
    module: &Module,
    shape: &Shape,
    evolution: &Evolution,
    branch: InstId,
) -> Option<(InstId, bool, IntPredicate, Value)> {
    let &[Value::Inst(test), if_true, _] = module.operands(branch) else { return None };
    let (&Op::ICmp(predicate), &[left, right]) = (&module[test].op, module.operands(test)) else {
        return None;
    };
    let predicate = if if_true == shape.exit.into() { negated(predicate) } else { predicate };
    let (tested, predicate, bound) = if evolution.is_invariant(right) {
        (left, predicate, right)
    } else {
        (right, mirrored(predicate), left)
    };
    let is_counter = |&phi: &InstId| {
        evolution.inductions.contains_key(&phi) && (tested == phi.into() || tested == shape.next(module, phi))
    };
    let phi = module.phis(shape.header()).find(is_counter).filter(|_| evolution.is_invariant(bound))?;
    Some((phi, tested != phi.into(), predicate, bound))
}

fn negated(predicate: IntPredicate) -> IntPredicate {
    opposite(predicate, &[(Eq, Ne), (Ult, Uge), (Ule, Ugt), (Slt, Sge), (Sle, Sgt)])
}

fn mirrored(predicate: IntPredicate) -> IntPredicate {
    opposite(predicate, &[(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)])
}

fn opposite(predicate: IntPredicate, pairs: &[(IntPredicate, IntPredicate)]) -> IntPredicate {
    let mut both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    both_ways.find(|pair| pair.0 == predicate).map_or(predicate, |pair| pair.1)
}

fn as_integer(b: &mut Builder, value: Value) -> Value {
    let Some(space) = b.types.address_space(b.type_of(value)) else { return value };
    let bits = b.layout().index_bits(space);
    let ty = b.types.int(bits);
    b.cast(CastOp::PtrToInt, value, ty)
}

/// `value op constant`, or `value` if that is the same.
pub(super) fn with_constant(b: &mut Builder, op: BinaryOp, value: Value, constant: i64) -> Value {
    if constant == i64::from(matches!(op, BinaryOp::Mul | BinaryOp::UDiv)) {
        return value;
    }
    let ty = b.type_of(value);
    let constant = b.int(ty, constant);
    b.binary(op, value, constant)
}
