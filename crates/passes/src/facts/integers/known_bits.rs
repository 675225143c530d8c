//! The bits that an integer has whatever the input: LLVM's `computeKnownBits`.

use irpad_ir::{BinaryOp, BlockId, CastOp, Flags, InstId, IntPredicate, Op, Value};

use super::Code;
use super::bits::{Bits, low_bits};
use super::patterns::{Comparison, Condition};
use crate::facts::calls::intrinsic_name;
use crate::facts::poison::{Flaw, is_never};

const MAX_DEPTH: u32 = 6;

pub fn known_bits(code: Code, value: Value, place: InstId) -> Bits {
    Search { code, place, depth: 0 }.bits(value)
}

#[derive(Clone, Copy)]
struct Search<'a> {
    code: Code<'a>,
    /// Where assumptions have to hold.
    place: InstId,
    depth: u32,
}

impl Search<'_> {
    fn bits(self, value: Value) -> Bits {
        let code = self.code;
        let Some(unknown) = code.width(value).map(Bits::unknown) else { return Bits::unknown(64) };
        if value.is_constant() {
            return code.constant(value).map_or(unknown, |number| unknown.exactly(number));
        }
        let lists = code
            .promises(value)
            .filter_map(|ranges| ranges.into_iter().map(Bits::of_range).reduce(Bits::either));
        let promised = lists.fold(unknown, Bits::both);
        if self.depth == MAX_DEPTH {
            return if value.as_inst().is_none() { promised } else { unknown };
        }
        let deeper = Self { depth: self.depth + 1, ..self };
        let computed = value.as_inst().and_then(|inst| deeper.of_result(inst, unknown)).unwrap_or(unknown);
        let assumed = code.assumed_on_the_way(value, self.place).map(|condition| {
            match code.condition(condition, true) {
                _ if condition == value => unknown.exactly(1),
                Condition::Negates(inner) if inner == value => unknown.exactly(0),
                Condition::Compares(_) | Condition::LowestBit { .. } => self.implied(value, condition, true),
                _ => unknown,
            }
        });
        Some(assumed.fold(promised.both(computed), Bits::both))
            .filter(|bits| !bits.is_contradictory())
            .unwrap_or(unknown)
    }

    fn of_result(self, inst: InstId, unknown: Bits) -> Option<Bits> {
        let (code, module) = (self.code, self.code.module);
        let flags = module[inst].flags;
        Some(match (&module[inst].op, module.operands(inst)) {
            (&Op::Binary(op), &[left, right]) => self.of_binary(op, flags, left, right),
            (Op::Cast(CastOp::Trunc), &[source]) => {
                Bits { width: unknown.width, ..self.bits(source) }.map(|mask| mask)
            }
            (Op::Cast(CastOp::SExt), &[source]) => self.bits(source).sign_extended(unknown.width),
            (Op::Cast(CastOp::ZExt), &[source]) => {
                let mut bits = self.bits(source);
                if flags.contains(Flags::NNEG) && !bits.is_negative() {
                    bits.zeros |= bits.sign();
                }
                bits.zero_extended(unknown.width)
            }
            (Op::Cast(CastOp::BitCast), &[source]) if code.width(source).is_some() => self.bits(source),
            (Op::Freeze, &[source]) if is_never(Flaw::Poison, module, source, None) => self.bits(source),
            (Op::Select, &[condition, yes, no]) => {
                self.of_arm(yes, condition, true).either(self.of_arm(no, condition, false))
            }
            (Op::Phi, _) => self
                .of_recurrence(inst)
                .filter(|bits| !bits.is_unknown())
                .or_else(|| self.of_incoming(inst, unknown))?,
            (Op::ExtractValue(_), _) => {
                let checked = code.checked(inst.into(), 0)?;
                self.of_binary(checked.op, Flags::empty(), checked.operands[0], checked.operands[1])
            }
            (Op::Call(_), _) => {
                self.of_intrinsic(intrinsic_name(module, inst), module.call_args(inst), unknown)?
            }
            _ => return None,
        })
    }

    fn of_binary(self, op: BinaryOp, flags: Flags, left: Value, right: Value) -> Bits {
        let bits = self.bits(left).binary(op, flags, self.bits(right));
        if op != BinaryOp::Mul || left != right {
            return bits;
        }
        let sign = if flags.contains(Flags::NSW) && !bits.is_negative() { bits.sign() } else { 0 };
        // No square is 2 or 3 more than a multiple of 4.
        bits.both(
            bits.with(sign | if is_never(Flaw::Undef, self.code.module, left, None) { 2 } else { 0 }, 0),
        )
    }

    fn of_arm(self, arm: Value, condition: Value, outcome: bool) -> Bits {
        let bits = self.bits(arm);
        let refined = bits.both(self.implied(arm, condition, outcome));
        if refined != bits
            && !refined.is_contradictory()
            && is_never(Flaw::Undef, self.code.module, arm, None)
        {
            refined
        } else {
            bits
        }
    }

    fn of_intrinsic(self, name: &str, args: &[Value], unknown: Bits) -> Option<Bits> {
        let (arg, width) = (|index: usize| self.bits(args[index]), unknown.width);
        let has_flag = || self.code.constant(args[1]) == Some(1);
        let count = |most: u32| unknown.at_most(if has_flag() { most.min(width - 1) } else { most }.into());
        Some(match name {
            "umax" | "umin" | "smax" | "smin" => {
                // Each is `umax` with the numbers put in another order.
                let order = if name.ends_with("min") { u64::MAX } else { 0 }
                    ^ if name.starts_with('s') { unknown.sign() } else { 0 };
                arg(0).flipped(order).unsigned_max(arg(1).flipped(order)).flipped(order)
            }
            "uadd.sat" => arg(0).saturating_sum(arg(1)),
            "usub.sat" => arg(0).flipped(u64::MAX).saturating_sum(arg(1)).flipped(u64::MAX),
            "sadd.sat" | "ssub.sat" => arg(0).sum_that_fits(name == "ssub.sat", arg(1))?,
            "abs" => arg(0).absolute(has_flag()),
            "bswap" => arg(0).map(|mask| mask.swap_bytes() >> (64 - width)),
            "bitreverse" => arg(0).map(|mask| mask.reverse_bits() >> (64 - width)),
            "ctlz" => count(unknown.leading(!arg(0).ones).count_ones()),
            "cttz" => count(arg(0).ones.trailing_zeros().min(width)),
            "ctpop" => unknown.at_most(arg(0).max().count_ones().into()),
            "fshl" | "fshr" => {
                let amount = (self.code.constant(args[2])? % u64::from(width)) as u32;
                let amount = if name == "fshr" { width - amount } else { amount };
                arg(0)
                    .map(|mask| mask.unbounded_shl(amount))
                    .both(arg(1).map(|mask| mask.unbounded_shr(width - amount)))
            }
            _ => return None,
        })
    }

    /// For a phi of a start, and of an operation on the phi itself: what no number of steps can change.
    fn of_recurrence(self, phi: InstId) -> Option<Bits> {
        use BinaryOp::*;
        let (code, module) = (self.code, self.code.module);
        let mut entries = code.phis.incoming(module, phi);
        let (Some(first), Some(second), None) = (entries.next(), entries.next(), entries.next()) else {
            return None;
        };
        let (op, next, step, start) =
            [(first, second), (second, first)].into_iter().find_map(|(next, start)| {
                let Op::Binary(op) = module[next.0.as_inst()?].op else { return None };
                Some((op, next, code.combined_with(next.0, op, phi.into())?, start))
            })?;
        let is_on_left = code.applied_to(next.0, op, phi.into()).is_some();
        let start = self.at_end(start.1).bits(start.0);
        Some(match op {
            Shl if is_on_left => start.with(low_bits(start.trailing_zeros()), 0),
            LShr | UDiv | URem if is_on_left || op == URem => start.with(start.leading(start.zeros), 0),
            AShr if is_on_left => start.map(|mask| start.leading(mask)),
            Add | Sub | And | Or | Mul => {
                let step = self.at_end(next.1).bits(step);
                let sign = match op {
                    _ if !code.flags(next.0).contains(Flags::NSW) => start.with(0, 0),
                    Add => start.either(step),
                    Sub if is_on_left => start.either(step.flipped(u64::MAX)),
                    Mul => start.with(start.zeros & step.zeros, 0),
                    _ => start.with(0, 0),
                };
                let low_zeros = low_bits(start.trailing_zeros().min(step.trailing_zeros()));
                sign.map(|mask| mask & start.sign()).both(start.with(low_zeros, 0))
            }
            _ => return None,
        })
    }

    /// Each incoming value is followed for one step only, as phis may form cycles.
    fn of_incoming(self, phi: InstId, unknown: Bits) -> Option<Bits> {
        let (code, module) = (self.code, self.code.module);
        let mut known = None;
        for (value, from) in code.phis.incoming(module, phi).take_while(|_| self.depth < MAX_DEPTH) {
            let Some((value, from, to)) = self.without_itself(phi, value, from) else { continue };
            let mut bits = Self { depth: MAX_DEPTH - 1, ..self.at_end(from) }.bits(value);
            if let Some((condition, outcome)) = code.branch_towards(module.terminator(from)?, to.into())
                && let Condition::Compares(comparison) = code.condition(condition, outcome)
                && let Some(Comparison { predicate, right, .. }) =
                    [comparison, comparison.swapped()].into_iter().find(|it| it.left == value)
                && let Some(bound) = code.constant(right).filter(|_| bits.constant().is_none())
            {
                bits = bits.both(Bits::of_range(code.all(value).only(bound).allowed_by(predicate)));
            }
            known = Some(known.map_or(bits, |known| bits.either(known)));
            if bits.is_contradictory() || known == Some(unknown) {
                return None;
            }
        }
        known
    }

    /// LLVM's `breakSelfRecursivePHI`: an entry that brings the phi itself or one other value stands for that value.
    /// Gives it with its edge.
    fn without_itself(self, phi: InstId, value: Value, from: BlockId) -> Option<(Value, BlockId, BlockId)> {
        let (code, module, itself) = (self.code, self.code.module, Value::from(phi));
        let mut entry = (value, from, module[phi].block()?);
        if let Some([_, yes, no]) = code.select(value).filter(|arms| arms[1..].contains(&itself)) {
            entry.0 = if yes == itself { no } else { yes };
        }
        if let Some(inner) = entry.0.as_inst().filter(|&inner| inner != phi && module[inner].op == Op::Phi)
            && let [first, second] = Vec::from_iter(code.phis.incoming(module, inner).take(3))[..]
            && let Some((_, other)) =
                [(first, second), (second, first)].into_iter().find(|pair| pair.0.0 == itself)
        {
            entry = (other.0, other.1, module[inner].block()?);
        }
        Some(entry).filter(|entry| entry.0 != itself)
    }

    fn at_end(self, block: BlockId) -> Self {
        Self { place: self.code.module.terminator(block).unwrap_or(self.place), ..self }
    }

    /// What a condition's outcome says of a value: LLVM's `computeKnownBitsFromCond`.
    fn implied(self, value: Value, condition: Value, outcome: bool) -> Bits {
        let unknown = Bits::unknown(self.code.all(value).width());
        let of_part = |part, outcome| Self { depth: self.depth + 1, ..self }.implied(value, part, outcome);
        match self.code.condition(condition, outcome) {
            Condition::Compares(comparison) => {
                let narrowed =
                    Some(comparison.left).filter(|&left| self.code.cast(left, CastOp::Trunc) == Some(value));
                match (narrowed, self.compared(narrowed.unwrap_or(value), comparison)) {
                    (Some(left), Some(bits)) if self.code.flags(left).contains(Flags::NUW) => {
                        bits.zero_extended(unknown.width)
                    }
                    (_, Some(bits)) => unknown.with(bits.zeros, bits.ones),
                    (_, None) => unknown,
                }
            }
            Condition::LowestBit { of, is_all } if of == value => {
                unknown.exactly(outcome.into()).map(|mask| if is_all { mask } else { mask & 1 })
            }
            _ if self.depth >= MAX_DEPTH => unknown,
            Condition::Negates(inner) => of_part(inner, !outcome),
            Condition::Both([first, second]) => of_part(first, outcome).both(of_part(second, outcome)),
            Condition::Either([first, second]) => of_part(first, outcome).either(of_part(second, outcome)),
            _ => unknown,
        }
    }

    fn compared(self, value: Value, Comparison { predicate, left, right }: Comparison) -> Option<Bits> {
        use {BinaryOp::*, IntPredicate::*};
        let (code, all) = (self.code, self.code.all(value));
        let bound = code.constant(right)?;
        let (equal, allowed) =
            (Bits::unknown(all.width()).exactly(bound), all.only(bound).allowed_by(predicate));
        let other = |op| code.combined_with(left, op, value);
        let shift = |op| {
            code.constant(code.applied_to(left, op, value)?).filter(|&amount| amount < all.width().into())
        };
        let has_nuw = code.flags(left).contains(Flags::NUW);
        let (least, most) = allowed.unsigned_bounds();
        Some(match predicate {
            Eq if left == value => equal,
            Eq if let Some(mask) = other(And) => equal.with(!bound & code.constant(mask).unwrap_or(0), bound),
            Eq if let Some(mask) = other(Or) => {
                equal.with(!bound, bound & code.constant(mask).map_or(0, |mask| !mask))
            }
            Eq if let Some(amount) = shift(Shl) => equal.map(|mask| mask >> amount),
            Eq => shift(LShr).or(shift(AShr)).map(|amount| equal.map(|mask| mask << amount))?,
            Ne => equal.with(
                0,
                code.constant(code.applied_to(left, And, value)?)
                    .filter(|mask| bound == 0 && mask.is_power_of_two())?,
            ),
            _ if left == value => Bits::of_range(allowed),
            _ if let Some((_, offset)) = code.offset(left).filter(|offset| offset.0 == value) => {
                Bits::of_range(allowed.shifted(-i128::from(offset)))
            }
            Ugt | Uge if other(And).is_some() || has_nuw && code.applied_to(left, Sub, value).is_some() => {
                equal.with(0, equal.leading(least as u64))
            }
            Ult | Ule if other(Or).is_some() || has_nuw && other(Add).is_some() => equal.at_most(most as u64),
            _ => return None,
        })
    }
}
