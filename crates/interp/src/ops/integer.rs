//! The lane-wise intrinsics on integers.

use irpad_ir::arith::Fault;
use irpad_ir::{BinaryOp, Flags, Int, IntPredicate};
use num_bigint::BigInt;

use crate::Datum;

/// A `bool` says whether the operands are signed.
#[derive(Clone, Copy)]
pub enum IntOp {
    Abs,
    /// The first operand if it compares so to the second, and otherwise the second.
    Pick(IntPredicate),
    ThreeWayCompare(bool),
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// Reverses groups of this many bits.
    Reverse(u32),
    FunnelLeft,
    FunnelRight,
    Saturating(BinaryOp, bool),
    Overflows(BinaryOp, bool),
    /// A shift by a count of any width and size, which may shift all bits out.
    WideShift(BinaryOp),
    /// Unsigned, and rounded up.
    Average,
    /// The first operand times -1, 0 or 1, by the sign of the second.
    TimesSign,
    HighProduct(bool),
    /// The nearest number of the result's width to a signed operand, with whether the result is signed.
    Narrow(bool),
}

impl IntOp {
    /// `bits` is the width of the result.
    pub fn apply(self, args: &[&Datum], bits: u32) -> Result<Int, Fault> {
        let int = |index: usize| {
            if let Some(Datum::Int(int)) = args.get(index) { Ok(int) } else { Err(Fault::Poison) }
        };
        let (a, none) = (int(0)?, Flags::empty());
        let count = |count: u32| Int::new(bits, count.into());
        let no_wrap = |signed| if signed { Flags::NSW } else { Flags::NUW };
        Ok(match self {
            Self::Abs if !a.is_negative() => a.clone(),
            Self::Abs => {
                count(0).binary(BinaryOp::Sub, if int(1)?.is_zero() { none } else { Flags::NSW }, a)?
            }
            Self::Pick(predicate) => if a.compare(predicate, none, int(1)?)? { a } else { int(1)? }.clone(),
            Self::ThreeWayCompare(signed) => {
                let less =
                    a.compare(if signed { IntPredicate::Slt } else { IntPredicate::Ult }, none, int(1)?)?;
                Int::from_signed(bits, if less { -1 } else { (a != int(1)?).into() })
            }
            Self::CountOnes => count(a.count_ones()),
            Self::LeadingZeros | Self::TrailingZeros if a.is_zero() && !int(1)?.is_zero() => {
                return Err(Fault::Poison);
            }
            Self::LeadingZeros => count(a.leading_zeros()),
            Self::TrailingZeros => count(a.trailing_zeros()),
            Self::Reverse(group) => reverse(a, group),
            Self::FunnelLeft | Self::FunnelRight => {
                let by = int(2)?.binary(BinaryOp::URem, none, &count(bits))?.to_u64().unwrap_or(0) as u32;
                let left = if matches!(self, Self::FunnelLeft) { by } else { bits - by };
                let shifted =
                    |value: &Int, op, by| value.binary(op, none, &count(by)).unwrap_or_else(|_| count(0));
                shifted(a, BinaryOp::Shl, left)
                    .wrapping(BinaryOp::Or, &shifted(int(1)?, BinaryOp::LShr, bits - left))
            }
            Self::Saturating(op, signed) => {
                // A shift by too much stays poison.
                a.binary(op, none, int(1)?)?;
                a.binary(op, no_wrap(signed), int(1)?).unwrap_or_else(|_| match signed {
                    // Each of these operations overflows on the side of its first operand.
                    true if a.is_negative() => Int::signed_min(bits),
                    true => Int::signed_max(bits),
                    false if op == BinaryOp::Sub => count(0),
                    false => Int::all_ones(bits),
                })
            }
            Self::WideShift(op) => match int(1)?.to_u64().filter(|&by| by < bits.into()) {
                Some(by) => a.wrapping(op, &count(by as u32)),
                None if op == BinaryOp::AShr => a.wrapping(op, &count(bits - 1)),
                None => count(0),
            },
            Self::Average => Int::from_big(bits, &((a.unsigned() + int(1)?.unsigned() + 1) >> 1)),
            Self::TimesSign => {
                Int::from_big(bits, &(a.signed() * int(1)?.signed().clamp((-1).into(), 1.into())))
            }
            Self::HighProduct(true) => Int::from_big(bits, &((a.signed() * int(1)?.signed()) >> bits)),
            Self::HighProduct(false) => Int::from_big(bits, &((a.unsigned() * int(1)?.unsigned()) >> bits)),
            Self::Narrow(true) => Int::from_big(
                bits,
                &a.signed().clamp(Int::signed_min(bits).signed(), Int::signed_max(bits).signed()),
            ),
            Self::Narrow(false) => {
                Int::from_big(bits, &a.signed().clamp(0.into(), Int::all_ones(bits).unsigned()))
            }
            Self::Overflows(op, signed) => {
                Int::new(1, a.binary(op, no_wrap(signed), int(1)?).is_err().into())
            }
        })
    }
}

fn reverse(int: &Int, group: u32) -> Int {
    let bits = int.bits();
    if let Some(value) = int.narrow() {
        return Int::new(
            bits,
            if group == 8 { value.swap_bytes() } else { value.reverse_bits() } >> (64 - bits),
        );
    }
    let (sign, mut digits) = int.unsigned().to_radix_le(1 << group);
    digits.resize((bits / group) as usize, 0);
    Int::from_big(bits, &BigInt::from_radix_be(sign, &digits, 1 << group).unwrap_or_default())
}
