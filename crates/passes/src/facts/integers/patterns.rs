//! The shapes of instructions that both analyses look for.

use irpad_ir::{AttrKind, Attribute, BinaryOp, CastOp, Flags, InstId, Int, IntPredicate, MdKind, Op, Value};

use super::Code;
use super::range::Range;
use crate::facts::calls::{intrinsic_name, value_attribute};

/// A comparison that is known to hold.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub predicate: IntPredicate,
    pub left: Value,
    pub right: Value,
}

impl Comparison {
    pub fn swapped(self) -> Self {
        use IntPredicate::*;
        let predicate = partner(self.predicate, &[(Ult, Ugt), (Ule, Uge), (Slt, Sgt), (Sle, Sge)]);
        Self { predicate, left: self.right, right: self.left }
    }

    pub fn is_equality(self) -> bool {
        matches!(self.predicate, IntPredicate::Eq | IntPredicate::Ne)
    }
}

fn partner(predicate: IntPredicate, pairs: &[(IntPredicate, IntPredicate)]) -> IntPredicate {
    let mut both_ways = pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    both_ways.find(|pair| pair.0 == predicate).map_or(predicate, |pair| pair.1)
}

/// What one outcome of a condition comes down to.
pub enum Condition {
    Compares(Comparison),
    /// Another condition has the other outcome.
    Negates(Value),
    /// These two have the same outcome.
    Both([Value; 2]),
    /// One of them has.
    Either([Value; 2]),
    /// It is this value's lowest bit. With `nuw`, the other bits are zero.
    LowestBit {
        of: Value,
        is_all: bool,
    },
    Other,
}

/// An operation of `llvm.*.with.overflow`, and the kind of wrapping that it reports.
pub struct Checked {
    pub op: BinaryOp,
    pub wrapping: Flags,
    pub operands: [Value; 2],
}

impl Code<'_> {
    /// Absent for a type that is not followed.
    pub fn width(self, value: Value) -> Option<u32> {
        let (types, ty) = (&self.module.types, self.module.type_of(value));
        types.int_bits(ty).filter(|&bits| bits <= 64 && types.is_int(ty))
    }

    /// All values of its type.
    pub fn all(self, value: Value) -> Range {
        Range::full(self.width(value).unwrap_or(64))
    }

    pub fn constant(self, value: Value) -> Option<u64> {
        self.width(value).and(self.module.as_u64(value))
    }

    pub fn flags(self, value: Value) -> Flags {
        value.as_inst().map_or(Flags::empty(), |inst| self.module[inst].flags)
    }

    pub fn binary(self, value: Value, op: BinaryOp) -> Option<[Value; 2]> {
        let inst = value.as_inst().filter(|&inst| self.module[inst].op == Op::Binary(op))?;
        self.module.operands(inst).try_into().ok()
    }

    /// The right operand, if `value` is `left op right`.
    pub fn applied_to(self, value: Value, op: BinaryOp, left: Value) -> Option<Value> {
        self.binary(value, op).filter(|operands| operands[0] == left).map(|operands| operands[1])
    }

    /// The other operand, if `value` is an `op` of `operand` on either side.
    pub fn combined_with(self, value: Value, op: BinaryOp, operand: Value) -> Option<Value> {
        let [left, right] = self.binary(value, op)?;
        if left == operand { Some(right) } else { (right == operand).then_some(left) }
    }

    /// The base and the constant of an `add`, or of an `or` that acts as one.
    pub fn offset(self, value: Value) -> Option<(Value, u64)> {
        let op = if self.flags(value).contains(Flags::DISJOINT) { BinaryOp::Or } else { BinaryOp::Add };
        let [base, offset] = self.binary(value, op)?;
        Some((base, self.constant(offset)?))
    }

    pub fn cast(self, value: Value, op: CastOp) -> Option<Value> {
        let inst = value.as_inst().filter(|&inst| self.module[inst].op == Op::Cast(op))?;
        Some(self.module.operands(inst)[0])
    }

    pub fn select(self, value: Value) -> Option<[Value; 3]> {
        let inst = value.as_inst().filter(|&inst| self.module[inst].op == Op::Select)?;
        self.module.operands(inst).try_into().ok()
    }

    /// The first argument of a call of this intrinsic.
    pub fn argument_of(self, value: Value, intrinsic: &str) -> Option<Value> {
        let call = value.as_inst().filter(|&inst| intrinsic_name(self.module, inst) == intrinsic)?;
        self.module.call_args(call).first().copied()
    }

    /// If `value` is this member of such an intrinsic's result.
    pub fn checked(self, value: Value, member: u32) -> Option<Checked> {
        let inst = value.as_inst()?;
        let Op::ExtractValue(path) = &self.module[inst].op else { return None };
        let call = self.module.operands(inst)[0].as_inst().filter(|_| path[..] == [member])?;
        let (sign, name) = intrinsic_name(self.module, call).strip_suffix(".with.overflow")?.split_at(1);
        Some(Checked {
            op: BinaryOp::from_keyword(name)?,
            wrapping: if sign == "s" { Flags::NSW } else { Flags::NUW },
            operands: self.module.call_args(call).try_into().ok()?,
        })
    }

    pub fn condition(self, condition: Value, outcome: bool) -> Condition {
        use IntPredicate::*;
        let Some(inst) = condition.as_inst() else { return Condition::Other };
        let is = |value, bit| self.constant(value) == Some(bit);
        let joined =
            |parts, needs_both| if needs_both { Condition::Both(parts) } else { Condition::Either(parts) };
        match (&self.module[inst].op, self.module.operands(inst)) {
            (&Op::ICmp(predicate), &[left, right]) => {
                let opposite =
                    partner(predicate, &[(Eq, Ne), (Ult, Uge), (Ule, Ugt), (Slt, Sge), (Sle, Sgt)]);
                Condition::Compares(Comparison {
                    predicate: if outcome { predicate } else { opposite },
                    left,
                    right,
                })
            }
            (Op::Cast(CastOp::Trunc), &[of]) => {
                Condition::LowestBit { of, is_all: self.flags(condition).contains(Flags::NUW) }
            }
            (Op::Binary(BinaryOp::Xor), &[inner, one] | &[one, inner]) if is(one, 1) => {
                Condition::Negates(inner)
            }
            (Op::Binary(BinaryOp::And), &[first, second]) => joined([first, second], outcome),
            (Op::Binary(BinaryOp::Or), &[first, second]) => joined([first, second], !outcome),
            (Op::Select, &[first, second, no]) if is(no, 0) => joined([first, second], outcome),
            (Op::Select, &[first, yes, second]) if is(yes, 1) => joined([first, second], !outcome),
            _ => Condition::Other,
        }
    }

    /// The condition of the branch that ends a block, and its outcome on the way to `to`.
    pub fn branch_towards(self, branch: InstId, to: Value) -> Option<(Value, bool)> {
        match (&self.module[branch].op, self.module.operands(branch)) {
            (Op::Br, &[condition, yes, no]) if yes != no => Some((condition, yes == to)),
            _ => None,
        }
    }

    /// What a value says of itself, with a `range` attribute and with `!range`. It lies in one range of each list.
    pub fn promises(self, value: Value) -> impl Iterator<Item = Vec<Range>> {
        let (module, number) = (self.module, |int: &Int| i128::from(int.to_u64().unwrap_or(0)));
        let range = |start, end| self.all(value).until(number(start), number(end));
        let by_attribute = match value_attribute(module, value, AttrKind::Range) {
            Some(Attribute::Range(ends)) => vec![range(&ends.0, &ends.1)],
            _ => Vec::new(),
        };
        let node = value
            .as_inst()
            .and_then(|inst| module.metadata.node(module[inst].attachments.get(MdKind::RANGE)?));
        let ends = Vec::from_iter(
            node.into_iter().flat_map(|node| node.references()).filter_map(|id| module.metadata_int(id)),
        );
        let by_metadata = ends.chunks_exact(2).map(|pair| range(pair[0], pair[1])).collect();
        [by_attribute, by_metadata].into_iter().filter(|ranges| !ranges.is_empty())
    }
}
