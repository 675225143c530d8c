//! The `llvm.assume` calls and guards of a function, and the places where each may be relied on.

use irpad_ir::{BinaryOp, BlockId, CastOp, Flags, GlobalId, InstId, IntPredicate, Module, Value};
use rustc_hash::FxHashMap;

use super::Code;
use super::patterns::{Comparison, Condition};
use crate::facts::calls::intrinsic_name;
use crate::facts::poison::always_goes_on;
use crate::phi_edits::PhiEdits;

/// How far below a place LLVM looks for an assumption.
const MAX_SCAN: usize = 15;
/// Each question reads these, so without a limit many of them would take quadratic time.
const MAX_FOR_ONE_VALUE: usize = 256;

#[derive(Default)]
pub struct Assumptions {
    about: FxHashMap<Value, Vec<InstId>>,
    guards: FxHashMap<BlockId, Vec<InstId>>,
    /// Empty if there are none of either.
    positions: FxHashMap<InstId, usize>,
}

impl Assumptions {
    pub fn new(module: &Module, function: GlobalId) -> Self {
        let code = Code { module, phis: &PhiEdits::default(), assumptions: &Self::default() };
        let mut found = Self::default();
        for inst in module.function_insts(function) {
            let add = |list: &mut Vec<InstId>| list.extend((list.len() < MAX_FOR_ONE_VALUE).then_some(inst));
            match (intrinsic_name(module, inst), module[inst].block()) {
                ("assume", _) => {
                    for value in affected(code, module.operands(inst)[0]) {
                        add(found.about.entry(value).or_default());
                    }
                }
                ("experimental.guard", Some(block)) => add(found.guards.entry(block).or_default()),
                _ => {}
            }
        }
        if !found.about.is_empty() || !found.guards.is_empty() {
            found.positions = module.function_insts(function).zip(0..).collect();
        }
        found
    }

    /// In one block. An instruction that is newer than this record ends its block.
    fn is_above(&self, call: InstId, place: InstId) -> bool {
        self.positions.get(&place).is_none_or(|position| self.positions[&call] < *position)
    }
}

impl Code<'_> {
    /// The conditions about `value` that are assumed in the block of `place`, and hold there.
    pub fn assumed_in_block(self, value: Value, place: InstId) -> impl Iterator<Item = Value> {
        let module = self.module;
        self.assumed(value, move |call| {
            module[call].block() == module[place].block() && self.reaches(call, place)
        })
    }

    /// Those too that LLVM's `isValidAssumeForContext` finds to come first without a dominator tree.
    pub fn assumed_on_the_way(self, value: Value, place: InstId) -> impl Iterator<Item = Value> {
        let module = self.module;
        self.assumed(value, move |call| match (module[call].block(), module[place].block()) {
            (Some(above), Some(block)) if above != block => {
                module.function(module[above].function).blocks[0] == above
                    || module.predecessors(block).take(2).eq([above])
            }
            _ => self.reaches(call, place),
        })
    }

    pub fn guarded(self, place: InstId) -> impl Iterator<Item = Value> {
        let guards = self.module[place].block().and_then(|block| self.assumptions.guards.get(&block));
        let above =
            guards.into_iter().flatten().rev().filter(move |&&guard| self.assumptions.is_above(guard, place));
        above.map(move |&guard| self.module.operands(guard)[0])
    }

    fn assumed(self, value: Value, holds: impl Fn(InstId) -> bool) -> impl Iterator<Item = Value> {
        let calls = self.assumptions.about.get(&value).into_iter().flatten();
        calls.filter(move |&&call| holds(call)).map(move |&call| self.module.operands(call)[0])
    }

    /// Whether a call in the block of `place` runs whenever that does. It is no proof of its own condition.
    fn reaches(self, call: InstId, place: InstId) -> bool {
        let module = self.module;
        let onward = |&inst: &InstId| module[inst].next().filter(|_| always_goes_on(module, inst));
        self.assumptions.is_above(call, place)
            || module.operands(call)[0] != place.into()
                && std::iter::successors(Some(place), onward).take(MAX_SCAN + 1).any(|inst| inst == call)
    }
}

/// LLVM's `findValuesAffectedByCondition`. An assumption says nothing of any other value.
fn affected(code: Code, condition: Value) -> Vec<Value> {
    let mut values = vec![condition];
    match code.condition(condition, true) {
        Condition::Negates(inner) => values.push(inner),
        Condition::Compares(comparison) => {
            values.extend([comparison.left, comparison.right]);
            values.extend(inside_comparison(code, comparison));
        }
        _ => {}
    }
    let sources = Vec::from_iter(values.iter().filter_map(|&value| code.cast(value, CastOp::Trunc)));
    values.extend(sources);
    values.retain(|value| !value.is_constant());
    values
}

fn inside_comparison(code: Code, comparison: Comparison) -> Vec<Value> {
    use {BinaryOp::*, IntPredicate::*};
    let Comparison { predicate, left, right } = comparison;
    let operands = |ops: &[BinaryOp]| ops.iter().find_map(|&op| code.binary(left, op)).into_iter().flatten();
    if code.constant(right).is_none() {
        return Vec::new();
    }
    let mut values = Vec::from_iter(code.argument_of(left, "ctpop"));
    if comparison.is_equality() {
        values.extend(operands(&[And, Or, Sub]));
        values.extend(operands(&[Shl, LShr, AShr]).take(1));
    } else {
        values.extend(code.offset(left).map(|(base, _)| base));
    }
    if matches!(predicate, Ult | Ule | Ugt | Uge) {
        values.extend(operands(&[And, Or]));
        if code.flags(left).contains(Flags::NUW) {
            values.extend(operands(&[Add]).chain(operands(&[Sub]).take(1)));
        }
    }
    values
}
