//! The range that a condition's outcome, or a `switch`, leaves a value: LLVM's `getValueFromCondition` and its kin.

use irpad_ir::arith::narrow;
use irpad_ir::{BinaryOp, BlockId, CastOp, Flags, InstId, IntPredicate, Op, Value};

use super::Code;
use super::bits::{Bits, low_bits};
use super::patterns::{Comparison, Condition};
use super::range::{Range, Reading};

const MAX_DEPTH: u32 = 6;

/// Gives the range of the other side of a comparison, where that comparison stands. It may have to be asked again later.
pub type OtherSide<'a, E> = dyn FnMut(Value, InstId) -> Result<Range, E> + 'a;

impl Code<'_> {
    /// Of a comparison's other side, this knows only a constant.
    pub fn plainly_implied(self, value: Value, condition: Value, outcome: bool) -> Range {
        let unknown = &mut |other, _| Ok::<_, std::convert::Infallible>(self.all(other));
        let Ok(range) = self.implied(value, condition, outcome, unknown, 1);
        range
    }

    /// What taking an edge says of a value: `getEdgeValueLocal`.
    pub fn on_edge<E>(
        self,
        value: Value,
        branch: InstId,
        to: BlockId,
        other_side: &mut OtherSide<E>,
    ) -> Result<Range, E> {
        let all = self.all(value);
        if self.module[branch].op == Op::Switch {
            return Ok(self.by_switch(value, self.module.operands(branch), to.into()).unwrap_or(all));
        }
        let Some((condition, outcome)) = self.branch_towards(branch, to.into()) else { return Ok(all) };
        if condition == value {
            return Ok(all.only(outcome.into()));
        }
        let range = self.implied(value, condition, outcome, other_side, 1)?;
        Ok(if range.is_full() { self.by_operand(value, condition, outcome).unwrap_or(all) } else { range })
    }

    fn implied<E>(
        self,
        value: Value,
        condition: Value,
        outcome: bool,
        other_side: &mut OtherSide<E>,
        depth: u32,
    ) -> Result<Range, E> {
        let all = self.all(value);
        let mut of_part = |part, outcome| self.implied(value, part, outcome, other_side, depth + 1);
        Ok(match self.condition(condition, outcome) {
            Condition::Compares(comparison) => {
                let sides = [comparison, comparison.swapped()];
                let Some((side, excess)) =
                    sides.into_iter().find_map(|side| Some((side, self.excess(value, side)?)))
                else {
                    return Ok(self.by_part_of(value, comparison).unwrap_or(all));
                };
                let other = match (self.constant(side.right), condition.as_inst()) {
                    (Some(number), _) => all.only(number),
                    (_, Some(place)) if !side.right.is_constant() => other_side(side.right, place)?,
                    _ => all,
                };
                other.allowed_by(side.predicate).shifted(-excess)
            }
            Condition::LowestBit { of, is_all: true } if of == value => all.only(outcome.into()),
            Condition::LowestBit { of, .. } if of == value => all.without(if outcome { 0 } else { -1 }),
            Condition::Other => self.by_overflow(value, condition, outcome).unwrap_or(all),
            _ if depth == MAX_DEPTH => all,
            Condition::Negates(inner) => of_part(inner, !outcome)?,
            Condition::Both([first, second]) => of_part(first, outcome)?.narrowed(of_part(second, outcome)?),
            Condition::Either([first, second]) => of_part(first, outcome)?.union(of_part(second, outcome)?),
            Condition::LowestBit { .. } => all,
        })
    }

    /// By how much the left side exceeds the value, if it bounds the value at all: `matchICmpOperand`.
    fn excess(self, value: Value, Comparison { predicate, left, .. }: Comparison) -> Option<i128> {
        use IntPredicate::*;
        let offset =
            |sum, base| self.offset(sum).filter(|offset| offset.0 == base).map(|offset| i128::from(offset.1));
        let is_beyond = match predicate {
            Ult | Ule => self.combined_with(left, BinaryOp::Or, value).is_some(),
            Ugt | Uge => self.combined_with(left, BinaryOp::And, value).is_some(),
            _ => false,
        };
        offset(left, value)
            .or(offset(value, left).map(|less| -less))
            .or((left == value || is_beyond).then_some(0))
    }

    /// From a comparison of something that is computed from the value, or of the two things that it is the difference of.
    fn by_part_of(self, value: Value, comparison: Comparison) -> Option<Range> {
        use {BinaryOp::*, IntPredicate::*};
        let (Comparison { predicate, left, right }, all) = (comparison, self.all(value));
        if let Some(parts) = self.binary(value, Sub).filter(|_| comparison.is_equality()) {
            let parts = parts
                .map(|part| self.cast(part, CastOp::PtrToInt).filter(|_| all.width() == 64).unwrap_or(part));
            if parts == [left, right] || parts == [right, left] {
                return Some(all.only(0).allowed_by(predicate));
            }
        }
        let (bound, width) = (self.constant(right)?, all.width());
        let allowed = self.all(right).only(bound).allowed_by(predicate);
        let (least, most) = allowed.unsigned_bounds();
        let with_constant = |op| self.constant(self.applied_to(left, op, value)?);
        let is_no_greater =
            self.applied_to(left, URem, value).is_some() || self.cast(left, CastOp::Trunc) == Some(value);
        Some(match (with_constant(And), predicate) {
            _ if self.argument_of(left, "ctpop") == Some(value) && !allowed.is_empty() => {
                let [fewest, most] = [least, most].map(|count| count.min(width.into()) as u32);
                all.between(low_bits(fewest).into(), (low_bits(width) & !low_bits(width - most)).into())
            }
            (Some(mask), Eq) => Bits::unknown(width).with(!bound & mask, bound & mask).range(),
            (Some(mask), Ne) if bound & !mask != 0 => all,
            (Some(0), Ne) => all.emptied(),
            (Some(mask), Ne) => {
                all.between(bound.into(), i128::from(bound) + (1 << mask.trailing_zeros()) - 1).complement()
            }
            _ if is_no_greater && !allowed.is_empty() => all.between(least, all.ends().1),
            (_, Slt | Sle | Sgt | Sge) => {
                let amount = with_constant(AShr).filter(|&amount| amount < width.into())?;
                let (least, most) = all.limits(Reading::Signed);
                let first_above = (i128::from(narrow::signed(width, bound))
                    + i128::from(matches!(predicate, Sle | Sgt)))
                    << amount;
                let below =
                    (least..=most).contains(&first_above).then(|| all.until(least, first_above).or_full())?;
                if matches!(predicate, Slt | Sle) { below } else { below.complement() }
            }
            _ => return None,
        })
    }

    fn by_overflow(self, value: Value, condition: Value, outcome: bool) -> Option<Range> {
        let checked = self.checked(condition, 1).filter(|checked| checked.operands[0] == value)?;
        let reading = if checked.wrapping == Flags::NSW { Reading::Signed } else { Reading::Unsigned };
        let safe =
            self.all(value).only(self.constant(checked.operands[1])?).safe_operands(checked.op, reading);
        Some(if outcome { safe.complement() } else { safe })
    }

    /// From what the condition says of one of the value's operands.
    fn by_operand(self, value: Value, condition: Value, outcome: bool) -> Option<Range> {
        let (inst, all) = (value.as_inst()?, self.all(value));
        let operands = self.module.operands(inst);
        let of = |operand| self.width(operand).map(|_| self.plainly_implied(operand, condition, outcome));
        match self.module[inst].op {
            Op::Cast(_) | Op::Binary(_) | Op::Freeze if operands.contains(&condition) => {
                self.folded(value, condition, outcome.into())
            }
            Op::Cast(op) => of(operands[0])
                .filter(|range| !range.is_full() && !range.is_empty())
                .map(|range| range.cast(op, self.flags(value), all)),
            Op::Binary(_) | Op::Freeze => {
                let (operand, number) =
                    operands.iter().find_map(|&operand| Some((operand, of(operand)?.single()?)))?;
                self.folded(value, operand, number)
            }
            _ => None,
        }
    }

    /// The one result that `value` has if `operand` is `number`: `constantFoldUser`.
    fn folded(self, value: Value, operand: Value, number: u64) -> Option<Range> {
        use BinaryOp::*;
        let (inst, all) = (value.as_inst()?, self.all(value));
        let known = |given| if given == operand { Some(number) } else { self.constant(given) };
        let result = match (&self.module[inst].op, self.module.operands(inst)) {
            (Op::Freeze, &[source]) if source == operand => number,
            (&Op::Cast(op), &[source]) if source == operand => {
                self.all(operand).only(number).cast(op, Flags::empty(), all).single()?
            }
            (&Op::Binary(op), &[left, right]) if left == operand || right == operand => {
                match (op, known(left), known(right)) {
                    (_, Some(left), Some(right)) => {
                        narrow::binary(op, Flags::empty(), all.width(), left, right).ok()?
                    }
                    (And | Mul, ..) if number == 0 => 0,
                    (Or, ..) | (AShr, Some(_), _) if number == low_bits(all.width()) => number,
                    (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Some(0), _)
                    | (URem | SRem, _, Some(1)) => 0,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(all.only(result))
    }

    fn by_switch(self, value: Value, operands: &[Value], to: Value) -> Option<Range> {
        let ([tested, default, cases @ ..], all) = (operands, self.all(value)) else { return None };
        let is_default = *default == to;
        let mut range = if is_default { all } else { all.emptied() };
        for case in cases.chunks_exact(2) {
            let number = self.constant(case[0])?;
            let single =
                if *tested == value { all.only(number) } else { self.folded(value, *tested, number)? };
            match (is_default, case[1] == to) {
                (true, false) if *tested == value => range = range.intersection(single.complement()),
                (false, true) => range = range.union(single),
                _ => {}
            }
        }
        (*tested == value || !cases.is_empty()).then_some(range)
    }
}
