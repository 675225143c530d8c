//! Integers of 1 to 64 bits, held in a `u64` whose higher bits are zero: the fast path of [`crate::Int`].

use std::cmp::Ordering;

use super::{Fault, unless};
use crate::{BinaryOp, CastOp, Flags, IntPredicate};

#[inline]
pub fn truncate(bits: u32, value: u64) -> u64 {
    value & (u64::MAX >> (64 - bits))
}

#[inline]
pub fn signed(bits: u32, value: u64) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

/// `op` is an integer operation.
#[inline(always)]
pub fn binary(op: BinaryOp, flags: Flags, bits: u32, a: u64, b: u64) -> Result<u64, Fault> {
    use BinaryOp::*;
    let (sa, sb) = (signed(bits, a), signed(bits, b));
    let exact = flags.contains(Flags::EXACT);
    let wrapping = |(unsigned, carry): (u64, bool), exact_signed: Option<i64>| {
        let result = truncate(bits, unsigned);
        let broken = flags.contains(Flags::NUW) && (carry || result != unsigned)
            || flags.contains(Flags::NSW) && exact_signed != Some(signed(bits, result));
        unless(broken, result)
    };
    match op {
        Add => wrapping(a.overflowing_add(b), sa.checked_add(sb)),
        Sub => wrapping(a.overflowing_sub(b), sa.checked_sub(sb)),
        Mul => wrapping(a.overflowing_mul(b), sa.checked_mul(sb)),
        UDiv | SDiv | URem | SRem if b == 0 => Err(Fault::DivisionByZero),
        SDiv | SRem if sb == -1 && a == 1 << (bits - 1) => Err(Fault::DivisionOverflow),
        UDiv => unless(exact && !a.is_multiple_of(b), a / b),
        SDiv => unless(exact && sa % sb != 0, truncate(bits, (sa / sb) as u64)),
        URem => Ok(a % b),
        SRem => Ok(truncate(bits, (sa % sb) as u64)),
        Shl | LShr | AShr if b >= bits.into() => Err(Fault::Poison),
        Shl => wrapping((a << b, a << b >> b != a), (sa << b >> b == sa).then_some(sa << b)),
        LShr => unless(exact && a >> b << b != a, a >> b),
        AShr => unless(exact && a >> b << b != a, truncate(bits, (sa >> b) as u64)),
        And => Ok(a & b),
        Or => unless(flags.contains(Flags::DISJOINT) && a & b != 0, a | b),
        Xor => Ok(a ^ b),
        FAdd | FSub | FMul | FDiv | FRem => unreachable!("an integer operation"),
    }
}

#[inline(always)]
pub fn compare(predicate: IntPredicate, flags: Flags, bits: u32, a: u64, b: u64) -> Result<bool, Fault> {
    let signs_differ = (a ^ b) >> (bits - 1) != 0;
    decide(predicate, flags, a.cmp(&b), signs_differ)
}

/// A comparison's result, from the unsigned order of its operands.
#[inline(always)]
pub(super) fn decide(
    predicate: IntPredicate,
    flags: Flags,
    unsigned: Ordering,
    signs_differ: bool,
) -> Result<bool, Fault> {
    use IntPredicate::*;
    let order = if predicate >= Sgt && signs_differ { unsigned.reverse() } else { unsigned };
    // The orders that each predicate accepts: less 1, equal 2, greater 4.
    let accepted: u8 = match predicate {
        Eq => 2,
        Ne => 5,
        Ugt | Sgt => 4,
        Uge | Sge => 6,
        Ult | Slt => 1,
        Ule | Sle => 3,
    };
    unless(flags.contains(Flags::SAMESIGN) && signs_differ, accepted >> (order as i8 + 1) & 1 != 0)
}

/// `sext` extends the sign; any other `op` truncates or adds zeros.
#[inline(always)]
pub fn cast(op: CastOp, flags: Flags, from: u32, to: u32, value: u64) -> Result<u64, Fault> {
    let result = truncate(to, if op == CastOp::SExt { signed(from, value) as u64 } else { value });
    let broken = flags.contains(Flags::NUW) && result != value
        || flags.contains(Flags::NSW) && signed(to, result) != signed(from, value)
        || flags.contains(Flags::NNEG) && signed(from, value) < 0;
    unless(broken, result)
}
