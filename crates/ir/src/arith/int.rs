//! Operations on integers of any width. Both operands of one have the same width.

use num_bigint::BigInt;

use super::{Fault, narrow, unless};
use crate::{BinaryOp, CastOp, Flags, Int, IntPredicate};

impl Int {
    pub fn all_ones(bits: u32) -> Self {
        Self::from_signed(bits, -1)
    }

    pub fn signed_min(bits: u32) -> Self {
        if bits <= 64 {
            return Self::new(bits, 1 << (bits - 1));
        }
        Self::from_big(bits, &(BigInt::from(1) << (bits - 1)))
    }

    pub fn signed_max(bits: u32) -> Self {
        Self::signed_min(bits).wrapping(BinaryOp::Sub, &Self::new(bits, 1))
    }

    /// `op` is an integer operation.
    #[inline]
    pub fn binary(&self, op: BinaryOp, flags: Flags, other: &Self) -> Result<Self, Fault> {
        let bits = self.bits();
        match (self.narrow(), other.narrow()) {
            (Some(a), Some(b)) => narrow::binary(op, flags, bits, a, b).map(|value| Self::new(bits, value)),
            _ => self.wide_binary(op, flags, other),
        }
    }

    /// For an `op` that cannot fail without flags: neither a division nor a shift.
    pub fn wrapping(&self, op: BinaryOp, other: &Self) -> Self {
        self.binary(op, Flags::empty(), other).expect("an operation that always has a value")
    }

    fn wide_binary(&self, op: BinaryOp, flags: Flags, other: &Self) -> Result<Self, Fault> {
        use BinaryOp::*;
        let bits = self.bits();
        let (a, b) = (self.unsigned(), other.unsigned());
        let wrap = |value: BigInt| Self::from_big(bits, &value);
        let wrapping = |unsigned: BigInt, signed: &dyn Fn() -> BigInt| {
            let result = Self::from_big(bits, &unsigned);
            let broken = flags.contains(Flags::NUW) && result.unsigned() != unsigned
                || flags.contains(Flags::NSW) && result.signed() != signed();
            unless(broken, result)
        };
        let exact = flags.contains(Flags::EXACT);
        let shift = other.to_u64().filter(|&shift| shift < bits.into()).ok_or(Fault::Poison);
        let drops_ones = |shift| exact && u64::from(self.trailing_zeros()) < shift;
        match op {
            Add => wrapping(a + b, &|| self.signed() + other.signed()),
            Sub => wrapping(a - b, &|| self.signed() - other.signed()),
            Mul => wrapping(a * b, &|| self.signed() * other.signed()),
            UDiv | SDiv | URem | SRem if other.is_zero() => Err(Fault::DivisionByZero),
            SDiv | SRem if other.is_all_ones() && *self == Self::signed_min(bits) => {
                Err(Fault::DivisionOverflow)
            }
            UDiv => unless(exact && &a % &b != BigInt::ZERO, wrap(a / b)),
            SDiv => {
                let (a, b) = (self.signed(), other.signed());
                unless(exact && &a % &b != BigInt::ZERO, wrap(a / b))
            }
            URem => Ok(wrap(a % b)),
            SRem => Ok(wrap(self.signed() % other.signed())),
            Shl => shift.and_then(|shift| wrapping(a << shift, &|| self.signed() << shift)),
            LShr => unless(drops_ones(shift?), wrap(a >> shift?)),
            AShr => unless(drops_ones(shift?), wrap(self.signed() >> shift?)),
            And => Ok(wrap(a & b)),
            Or => unless(flags.contains(Flags::DISJOINT) && &a & &b != BigInt::ZERO, wrap(a | b)),
            Xor => Ok(wrap(a ^ b)),
            FAdd | FSub | FMul | FDiv | FRem => unreachable!("an integer operation"),
        }
    }

    pub fn compare(&self, predicate: IntPredicate, flags: Flags, other: &Self) -> Result<bool, Fault> {
        if let (Some(a), Some(b)) = (self.narrow(), other.narrow()) {
            return narrow::compare(predicate, flags, self.bits(), a, b);
        }
        let order = self.unsigned().cmp(&other.unsigned());
        narrow::decide(predicate, flags, order, self.is_negative() != other.is_negative())
    }

    /// `sext` extends the sign; any other `op` truncates or adds zeros.
    pub fn cast(&self, op: CastOp, flags: Flags, bits: u32) -> Result<Self, Fault> {
        if let (Some(value), ..=64) = (self.narrow(), bits) {
            return narrow::cast(op, flags, self.bits(), bits, value).map(|value| Self::new(bits, value));
        }
        let result = Self::from_big(bits, &if op == CastOp::SExt { self.signed() } else { self.unsigned() });
        let broken = flags.contains(Flags::NUW) && result.unsigned() != self.unsigned()
            || flags.contains(Flags::NSW) && result.signed() != self.signed()
            || flags.contains(Flags::NNEG) && self.is_negative();
        unless(broken, result)
    }

    /// Truncated, or extended with its sign or with zeros.
    pub fn resize(&self, bits: u32, signed: bool) -> Self {
        let op = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(op, Flags::empty(), bits).expect("a cast without flags")
    }

    pub fn count_ones(&self) -> u32 {
        self.narrow().map_or_else(|| self.unsigned().magnitude().count_ones() as u32, u64::count_ones)
    }

    pub fn leading_zeros(&self) -> u32 {
        let used = |value: u64| 64 - value.leading_zeros();
        self.bits() - self.narrow().map_or_else(|| self.unsigned().bits() as u32, used)
    }

    pub fn trailing_zeros(&self) -> u32 {
        match self.narrow() {
            Some(value) => value.trailing_zeros().min(self.bits()),
            None => self.unsigned().trailing_zeros().map_or(self.bits(), |zeros| zeros as u32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The two paths are written apart, so each checks the other.
    #[test]
    fn narrow_and_wide_paths_agree() {
        for bits in [1, 3, 8, 63, 64] {
            let mut values = [0, 1, 2, 3, 5, 62, 63, -1, -2, -4].map(|n| Int::from_signed(bits, n)).to_vec();
            values.extend([Int::signed_min(bits), Int::signed_max(bits), Int::new(bits, 1 << 32)]);
            for &op in BinaryOp::ALL.iter().filter(|op| !op.is_float()) {
                for flags in op.allowed_flags().iter().chain([Flags::empty()]) {
                    for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                        assert_eq!(a.binary(op, flags, b), a.wide_binary(op, flags, b), "{op:?} {a:?} {b:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn flags_and_division_fault() {
        let (min, minus_one) = (Int::signed_min(128), Int::all_ones(128));
        assert_eq!(min.binary(BinaryOp::SRem, Flags::empty(), &minus_one), Err(Fault::DivisionOverflow));
        assert_eq!(min.binary(BinaryOp::Add, Flags::NSW, &minus_one), Err(Fault::Poison));
        assert_eq!(min.compare(IntPredicate::Slt, Flags::empty(), &Int::new(128, 0)), Ok(true));
        assert_eq!(minus_one.cast(CastOp::Trunc, Flags::NSW, 8), Ok(Int::new(8, 255)));
        assert_eq!(minus_one.cast(CastOp::Trunc, Flags::NUW, 8), Err(Fault::Poison));
    }
}
