//! What is known of each bit of an integer, and how operations carry that along: LLVM's `KnownBits`.

use irpad_ir::arith::narrow::{signed, truncate};
use irpad_ir::{BinaryOp, Flags};

use super::range::Range;

/// A bit in both masks is a contradiction, which only poison or dead code gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub width: u32,
    pub zeros: u64,
    pub ones: u64,
}

/// A mask of the lowest bits.
pub fn low_bits(count: u32) -> u64 {
    u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high)
}

impl Bits {
    pub fn unknown(width: u32) -> Self {
        Self { width, zeros: 0, ones: 0 }
    }

    /// In the same type, as are the next few.
    pub fn with(self, zeros: u64, ones: u64) -> Self {
        Self { zeros: truncate(self.width, zeros), ones: truncate(self.width, ones), ..self }
    }

    pub fn exactly(self, value: u64) -> Self {
        self.with(!value, value)
    }

    /// The leading bits that all of a range share.
    pub fn of_range(range: Range) -> Self {
        let (low, high) = range.unsigned_bounds();
        let shared = if range.is_empty() { 0 } else { !low_bits(64 - ((low ^ high) as u64).leading_zeros()) };
        Self::unknown(range.width()).with(!low as u64 & shared, low as u64 & shared)
    }

    pub fn range(self) -> Range {
        let all = Range::full(self.width);
        if self.is_contradictory() { all.emptied() } else { all.between(self.ones.into(), self.max().into()) }
    }

    pub fn is_unknown(self) -> bool {
        self.zeros | self.ones == 0
    }

    pub fn is_contradictory(self) -> bool {
        self.zeros & self.ones != 0
    }

    pub fn constant(self) -> Option<u64> {
        (self.ones == self.max()).then_some(self.ones)
    }

    pub fn max(self) -> u64 {
        truncate(self.width, !self.zeros)
    }

    pub fn sign(self) -> u64 {
        1 << (self.width - 1)
    }

    pub fn is_negative(self) -> bool {
        self.ones & self.sign() != 0
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros & self.sign() != 0
    }

    fn signed_bounds(self) -> (i128, i128) {
        let open_sign = self.sign() & !(self.zeros | self.ones);
        (signed(self.width, self.ones | open_sign).into(), signed(self.width, self.max() & !open_sign).into())
    }

    /// The run of set bits at the top of a mask.
    pub fn leading(self, mask: u64) -> u64 {
        truncate(self.width, !low_bits(self.width - (mask << (64 - self.width)).leading_ones()))
    }

    /// The bits that no number up to `limit` has.
    pub fn at_most(self, limit: u64) -> Self {
        self.with(self.leading(!limit), 0)
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// What holds of a value that is one of the two.
    pub fn either(self, other: Self) -> Self {
        self.with(self.zeros & other.zeros, self.ones & other.ones)
    }

    /// What holds where both do.
    pub fn both(self, other: Self) -> Self {
        self.with(self.zeros | other.zeros, self.ones | other.ones)
    }

    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.with(change(self.zeros), change(self.ones))
    }

    /// With these bits inverted.
    pub fn flipped(self, mask: u64) -> Self {
        self.with(self.zeros & !mask | self.ones & mask, self.ones & !mask | self.zeros & mask)
    }

    pub fn zero_extended(self, width: u32) -> Self {
        Self::unknown(width).with(!self.max(), self.ones)
    }

    pub fn sign_extended(self, width: u32) -> Self {
        Self { width, ..self }.map(|mask| signed(self.width, mask) as u64)
    }

    pub fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        use BinaryOp::*;
        let result = match op {
            And => self.with(self.zeros | other.zeros, self.ones & other.ones),
            Or => self.with(self.zeros & other.zeros, self.ones | other.ones),
            Xor => self.with(
                self.zeros & other.zeros | self.ones & other.ones,
                self.zeros & other.ones | self.ones & other.zeros,
            ),
            Add | Sub => self.sum(op == Sub, flags, other),
            Mul => self.product(flags, other),
            UDiv | SDiv => self.quotient(op == SDiv, flags, other),
            URem | SRem => self.remainder(op == SRem, other),
            Shl | LShr | AShr => self.shifted(op, flags, other),
            _ => self.with(0, 0),
        };
        // Poison may be anything, and LLVM takes it for zero.
        if result.is_contradictory() { self.exactly(0) } else { result }
    }

    /// A bit of the sum is known where both operands' are, and the least and the greatest sum carry alike into it.
    fn sum(self, subtracts: bool, flags: Flags, other: Self) -> Self {
        let (addend, carry) = if subtracts { (other.flipped(u64::MAX), 1) } else { (other, 0) };
        let [least, most] = [(self.ones, addend.ones), (self.max(), addend.max())]
            .map(|(a, b)| a.wrapping_add(b).wrapping_add(carry));
        let known = (self.zeros | self.ones) & (addend.zeros | addend.ones) & !(least ^ most);
        let mut result = self.with(!least & known, least & known);
        let (sign, below_sign) = (self.sign(), self.sign() - 1);
        // Without signed wrapping, the run below the sign is known whatever the sign is.
        let run = |mask: u64| if flags.contains(Flags::NSW) { self.leading(mask | sign) & below_sign } else { 0 } | self.leading(mask);
        if flags.contains(Flags::NUW) && subtracts {
            result.zeros |= run(!self.max().saturating_sub(other.ones));
        } else if flags.contains(Flags::NUW) {
            result.ones |= run(self.ones.saturating_add(other.ones).min(low_bits(self.width)));
        }
        if flags.contains(Flags::NSW) {
            let [low, high] = self
                .signed_sums(subtracts, other)
                .map(|bound| bound.clamp(-i128::from(sign), below_sign.into()));
            if low >= 0 {
                result = result.both(self.with(sign, run(low as u64) & below_sign));
            }
            if high < 0 {
                result = result.both(self.with(run(!high as u64) & below_sign, sign));
            }
        }
        result
    }

    /// The least and the greatest, however large.
    fn signed_sums(self, subtracts: bool, other: Self) -> [i128; 2] {
        let ((low, high), (other_low, other_high)) = (self.signed_bounds(), other.signed_bounds());
        if subtracts { [low - other_high, high - other_low] } else { [low + other_low, high + other_high] }
    }

    /// Absent if it may leave the signed range.
    pub fn sum_that_fits(self, subtracts: bool, other: Self) -> Option<Self> {
        let limits = -i128::from(self.sign())..self.sign().into();
        let fits = self.signed_sums(subtracts, other).iter().all(|bound| limits.contains(bound));
        fits.then(|| self.sum(subtracts, Flags::NSW, other))
    }

    /// Unsigned. A sum that may be all ones keeps only its ones.
    pub fn saturating_sum(self, other: Self) -> Self {
        let overflows = |left: u64, right: u64| right > low_bits(self.width) - left;
        let sum = self.binary(BinaryOp::Add, Flags::NUW, other);
        match (overflows(self.ones, other.ones), overflows(self.max(), other.max())) {
            (true, _) => self.exactly(u64::MAX),
            (_, true) => self.with(0, sum.ones),
            _ => sum,
        }
    }

    fn product(self, flags: Flags, other: Self) -> Self {
        let [(known, zeros), (other_known, other_zeros)] =
            [self, other].map(|bits| ((bits.zeros | bits.ones).trailing_ones(), bits.trailing_zeros()));
        let settled = low_bits((known - zeros).min(other_known - other_zeros) + zeros + other_zeros);
        let bottom = (self.ones & low_bits(known)).wrapping_mul(other.ones & low_bits(other_known));
        let most = self.max().saturating_mul(other.max()).min(low_bits(self.width));
        let result = self.with(!bottom & settled, bottom & settled).both(self.at_most(most));
        if !flags.contains(Flags::NSW) || (result.zeros | result.ones) & self.sign() != 0 {
            return result;
        }
        let grows = flags.contains(Flags::NUW) && [self, other].iter().any(|bits| bits.signed_bounds().0 > 1);
        let is_positive = |bits: Self| bits.is_non_negative() && bits.ones != 0;
        if grows || (self.zeros & other.zeros | self.ones & other.ones) & self.sign() != 0 {
            result.both(self.with(self.sign(), 0))
        } else if self.is_negative() && is_positive(other) || other.is_negative() && is_positive(self) {
            result.both(self.with(0, self.sign()))
        } else {
            result
        }
    }

    fn quotient(self, is_signed: bool, flags: Flags, other: Self) -> Self {
        if self.max() == 0 || other.max() == 0 {
            return self.exactly(0);
        }
        let ((low, high), (other_low, other_high)) = (self.signed_bounds(), other.signed_bounds());
        let is_exact = flags.contains(Flags::EXACT);
        // The quotient that lies furthest from zero, if all have its sign.
        let furthest = match is_signed {
            true if high < 0 && other_high < 0 => Some((low / other_high).min(i128::from(self.sign()) - 1)),
            true if high < 0 && other_low >= 0 => {
                (is_exact || -high >= other_high).then(|| low / other_low.max(1))
            }
            true if low > 0 && other_high < 0 => (is_exact || low >= -other_low).then(|| high / other_high),
            true if low < 0 || other_low < 0 => None,
            _ => Some((self.max() / other.ones.max(1)).into()),
        };
        let high_bits = furthest.map_or(self.with(0, 0), |bound| {
            self.with(self.leading(!bound as u64), if bound < 0 { self.leading(bound as u64) } else { 0 })
        });
        if !is_exact {
            return high_bits;
        }
        let most_zeros = |bits: Self| bits.ones.trailing_zeros().min(bits.width);
        let Some(most) = most_zeros(self).checked_sub(other.trailing_zeros()) else { return self.exactly(0) };
        let least = self.trailing_zeros().checked_sub(most_zeros(other));
        let lowest_one =
            if least == Some(most) { 1u64.checked_shl(most).unwrap_or(0) } else { self.ones & 1 };
        high_bits.both(self.with(low_bits(least.unwrap_or(0)), lowest_one))
    }

    fn remainder(self, is_signed: bool, other: Self) -> Self {
        let kept = if other.max() == 0 { 0 } else { low_bits(other.trailing_zeros()) };
        let low = self.map(|mask| mask & kept);
        let is_power_of_two = other.constant().is_some_and(u64::is_power_of_two);
        let sign_run = other.leading(other.zeros) | other.leading(other.ones) | self.sign();
        low.both(match is_signed {
            false if is_power_of_two => self.with(!kept, 0),
            false => self.with(self.leading(self.zeros) | self.leading(other.zeros), 0),
            true if is_power_of_two && (self.is_non_negative() || kept & !self.zeros == 0) => {
                self.with(!kept, 0)
            }
            true if self.is_negative() && low.ones != 0 => {
                self.with(0, if is_power_of_two { !kept } else { self.leading(self.ones) | sign_run })
            }
            true if self.is_non_negative() => self.with(self.leading(self.zeros) | sign_run, 0),
            true => self.with(0, 0),
        })
    }

    /// What all amounts that give no poison agree on.
    fn shifted(self, op: BinaryOp, flags: Flags, amounts: Self) -> Self {
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        let [most_zeros, most_ones] = [self.ones, self.zeros].map(|other| self.leading(!other).count_ones());
        let limit = match (nuw, nsw) {
            (true, true) if most_zeros > 0 => most_zeros - 1,
            (true, _) => most_zeros,
            (_, true) => most_zeros.max(most_ones).saturating_sub(1),
            _ if flags.contains(Flags::EXACT) => self.ones.trailing_zeros(),
            _ => self.width,
        };
        let by = |amount: u32| match op {
            BinaryOp::LShr => self.with(!(self.max() >> amount), self.ones >> amount),
            BinaryOp::AShr => self.map(|mask| (signed(self.width, mask) >> amount) as u64),
            _ => {
                let lost = if nsw { truncate(self.width, !low_bits(self.width - amount)) } else { 0 };
                let is_non_negative = self.zeros & lost != 0 || nuw && lost != 0;
                let sign = self
                    .with(u64::from(is_non_negative), u64::from(!is_non_negative && self.ones & lost != 0));
                self.with(!(self.max() << amount), self.ones << amount)
                    .both(sign.map(|bit| bit * self.sign()))
            }
        };
        let is_possible = |&amount: &u32| !amounts.both(amounts.exactly(amount.into())).is_contradictory();
        (0..=limit.min(self.width - 1))
            .filter(is_possible)
            .map(by)
            .reduce(Self::either)
            .unwrap_or(self.exactly(0))
    }

    pub fn unsigned_max(self, other: Self) -> Self {
        // A value that is at least `floor` has its ones, for as long as it cannot have got ahead.
        let at_least = |bits: Self, floor: u64| {
            bits.with(bits.zeros, bits.ones | floor & bits.leading(bits.zeros | floor))
        };
        match (self.ones >= other.max(), other.ones >= self.max()) {
            (true, _) => self,
            (_, true) => other,
            _ => at_least(self, other.ones).either(at_least(other, self.ones)),
        }
    }

    pub fn absolute(self, has_no_minimum: bool) -> Self {
        let flags = if has_no_minimum { Flags::NSW } else { Flags::empty() };
        if self.is_non_negative() {
            self
        } else if self.is_negative() {
            self.exactly(0).binary(BinaryOp::Sub, flags, self)
        } else {
            let lowest_one = self.ones & 1u64.checked_shl(self.trailing_zeros()).unwrap_or(0);
            let sign = if has_no_minimum || self.ones != 0 { self.sign() } else { 0 };
            self.with(low_bits(self.trailing_zeros()) | sign, lowest_one)
        }
    }
}

#[cfg(test)]
mod tests {
    use irpad_ir::arith::narrow;

    use super::*;

    #[test]
    fn every_result_has_the_bits_that_are_claimed() {
        let masks = (0..8).flat_map(|zeros| (0..8).map(move |ones| Bits::unknown(3).with(zeros, ones)));
        let all = Vec::from_iter(masks.filter(|bits| !bits.is_contradictory()));
        let members =
            |bits: Bits| (0..8).filter(move |&value| !bits.both(bits.exactly(value)).is_contradictory());
        for (op, flags) in super::super::range_arithmetic::tests::operations() {
            for (&left, &right) in all.iter().flat_map(|left| all.iter().map(move |right| (left, right))) {
                let claimed = left.binary(op, flags, right);
                let pairs = members(left).flat_map(|a| members(right).map(move |b| (a, b)));
                for result in pairs.filter_map(|(a, b)| narrow::binary(op, flags, 3, a, b).ok()) {
                    assert!(
                        members(claimed).any(|value| value == result),
                        "{op:?} {flags:?} {left:?} {right:?}"
                    );
                }
            }
        }
    }
}
