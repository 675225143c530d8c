//! The range of an operation's result, no tighter and no wider than LLVM's `ConstantRange` makes it.

use irpad_ir::arith::narrow;
use irpad_ir::{BinaryOp, CastOp, Flags};

use super::bits::{Bits, low_bits};
use super::range::{Range, Reading};

type Bounds = (i128, i128);

/// The least and the greatest of an operation's results on the bounds of its operands.
fn corners(left: Bounds, right: Bounds, op: impl Fn(i128, i128) -> i128) -> Bounds {
    extremes([op(left.0, right.0), op(left.0, right.1), op(left.1, right.0), op(left.1, right.1)])
}

/// The least and the greatest. Of no numbers, bounds with nothing between them.
fn extremes(numbers: impl IntoIterator<Item = i128>) -> Bounds {
    numbers
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(low, high), number| (low.min(number), high.max(number)))
}

impl Range {
    fn within(self, (low, high): Bounds) -> Self {
        self.between(low, high)
    }

    pub fn cast(self, op: CastOp, flags: Flags, target: Self) -> Self {
        match op {
            _ if self.is_empty() => target.emptied(),
            CastOp::ZExt => target.within(self.unsigned_bounds()),
            CastOp::SExt => target.within(self.signed_bounds()),
            CastOp::Trunc if flags.contains(Flags::NUW) => {
                let fitting = self.runs().map(|(low, high)| target.between(low, high.min(target.ends().1)));
                fitting.fold(target.emptied(), |range, run| run.union(range))
            }
            CastOp::Trunc => target.within(self.ends()),
            _ => target,
        }
    }

    pub fn binary(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        use BinaryOp::*;
        if self.is_empty() || other.is_empty() {
            return self.emptied();
        }
        if let (Some(left), Some(right)) = (self.single(), other.single())
            && let Ok(result) = narrow::binary(op, flags, self.width(), left, right)
        {
            return self.only(result);
        }
        let (unsigned, amounts) = (self.unsigned_bounds(), other.unsigned_bounds());
        let shift_right = |value: i128, amount: i128| value >> amount.min(64);
        match op {
            Add | Sub | Mul => self.without_wrapping(op, flags, other),
            UDiv | URem if amounts.1 == 0 => self.emptied(),
            UDiv => self.within(corners(
                unsigned,
                (other.without(0).unsigned_bounds().0.max(1), amounts.1),
                |a, b| a / b,
            )),
            URem if unsigned.1 < amounts.0 => self,
            URem => self.between(0, unsigned.1.min(amounts.1 - 1)),
            SDiv => self.signed_quotient(other),
            SRem => self.signed_remainder(other),
            Shl => self.shifted_left(flags, other),
            LShr => self.within(corners(unsigned, amounts, shift_right)),
            AShr => self.within(corners(self.signed_bounds(), amounts, shift_right)),
            And | Or | Xor => self.bitwise(op, other),
            _ => Self::full(self.width()),
        }
    }

    fn wrapping(self, op: BinaryOp, other: Self) -> Self {
        match op {
            BinaryOp::Add => self.within(corners(self.ends(), other.ends(), |a, b| a + b)),
            BinaryOp::Sub => self.within(corners(self.ends(), other.ends(), |a, b| a - b)),
            _ => self.product(other),
        }
    }

    fn negated(self) -> Self {
        self.only(0).wrapping(BinaryOp::Sub, self)
    }

    fn inverted(self) -> Self {
        self.negated().shifted(-1)
    }

    fn product(self, other: Self) -> Self {
        for (factor, range) in [(self, other), (other, self)] {
            match factor.single() {
                Some(1) => return range,
                Some(number) if number == low_bits(self.width()) => return range.negated(),
                _ => {}
            }
        }
        let ((low, high), (other_low, other_high)) = (self.unsigned_bounds(), other.unsigned_bounds());
        let (least, most) = (low as u128 * other_low as u128, high as u128 * other_high as u128);
        let start = i128::from(least as u64);
        let unsigned = self.between(start, start + (most - least).min(1 << 64) as i128);
        let signed = self.within(corners(self.signed_bounds(), other.signed_bounds(), |a, b| a * b));
        if unsigned.signed_bounds().0 >= 0 || unsigned.count() < signed.count() { unsigned } else { signed }
    }

    fn without_wrapping(self, op: BinaryOp, flags: Flags, other: Self) -> Self {
        let mut range = self.wrapping(op, other);
        for (flag, reading) in [(Flags::NSW, Reading::Signed), (Flags::NUW, Reading::Unsigned)] {
            if flags.contains(flag) {
                range = range.intersection(self.saturating(op, reading, other));
            }
        }
        match op {
            BinaryOp::Sub
                if flags.contains(Flags::NUW) && self.unsigned_bounds().1 < other.unsigned_bounds().0 =>
            {
                self.emptied()
            }
            BinaryOp::Mul
                if flags.contains(Flags::NUW | Flags::NSW)
                    && self.signed_bounds().0.max(other.signed_bounds().0) > 1 =>
            {
                range.intersection(self.between(0, self.limits(Reading::Signed).1))
            }
            _ => range,
        }
    }

    pub fn saturating(self, op: BinaryOp, reading: Reading, other: Self) -> Self {
        let (least, most) = self.limits(reading);
        let exact = |a: i128, b| match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            _ => a.saturating_mul(b),
        };
        self.within(corners(self.bounds(reading), other.bounds(reading), |a, b| {
            exact(a, b).clamp(least, most)
        }))
    }

    /// The left operands on which `op`, with this one number on the right, does not wrap.
    pub fn safe_operands(self, op: BinaryOp, reading: Reading) -> Self {
        let ((least, most), number) = (self.limits(reading), self.bounds(reading).0);
        let (low, high) = match op {
            BinaryOp::Add => (least - number, most - number),
            BinaryOp::Sub => (least + number, most + number),
            _ if number == 0 => (least, most),
            _ => corners((least, most), (number, number), |a, b| a / b),
        };
        self.between(low.max(least), high.min(most))
    }

    fn signed_quotient(self, other: Self) -> Self {
        let (least, most) = self.limits(Reading::Signed);
        let signs = |range: Self| [(1, most), (least, -1)].map(|side| range.intersection(self.within(side)));
        let part = |left: Self, right: Self| match left.is_empty() || right.is_empty() {
            true => self.emptied(),
            false => self.within(corners(left.signed_bounds(), right.signed_bounds(), |a, b| a / b)),
        };
        let ([positive, negative], [by_positive, by_negative]) = (signs(self), signs(other));
        // The least number divided by -1 has no result, so one of the two is left out.
        let of_negatives = part(negative, signs(other.without(-1))[1])
            .union(part(signs(self.without(least))[1], by_negative));
        let of_negatives = of_negatives.intersection(self.between(0, most));
        let zero = if self.contains(0) && other.single() != Some(0) { self.only(0) } else { self.emptied() };
        let parts = [
            part(positive, by_positive),
            of_negatives,
            part(positive, by_negative),
            part(negative, by_positive),
        ];
        parts.into_iter().fold(self.emptied(), Self::signed_hull).union(zero)
    }

    fn signed_hull(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return self.union(other);
        }
        let ((low, high), (other_low, other_high)) = (self.signed_bounds(), other.signed_bounds());
        self.between(low.min(other_low), high.max(other_high))
    }

    fn signed_remainder(self, other: Self) -> Self {
        let ((low, high), (least, most)) = (self.signed_bounds(), other.absolute(false).unsigned_bounds());
        let is_unchanged = (low >= 0 || high < 0) && high.max(-low) < least.max(1);
        match most {
            0 => self.emptied(),
            _ if is_unchanged => self,
            // The result is 0, but LLVM's lower bound comes out as the dividend's.
            1 => self.between(low.min(0), 0),
            _ => self.between(low.clamp(1 - most, 0), high.clamp(0, most - 1)),
        }
    }

    fn shifted_left(self, flags: Flags, amounts: Self) -> Self {
        let promises = [(Flags::NSW, Reading::Signed), (Flags::NUW, Reading::Unsigned)].into_iter();
        let kept = promises
            .filter(|(flag, _)| flags.contains(*flag))
            .map(|(_, reading)| self.shifted_without_loss(reading, amounts));
        if let Some(range) = kept.reduce(Self::intersection) {
            return range;
        }
        let ((low, high), (least, most), width) =
            (self.unsigned_bounds(), amounts.unsigned_bounds(), i128::from(self.width()));
        let leading_zeros = |number: i128| width - i128::from(128 - number.leading_zeros());
        let shift = |number: i128, amount: i128| {
            i128::from((number as u64).unbounded_shl(amount as u32) & low_bits(self.width()))
        };
        let from_to = |start, last| self.until(start, last + 1).or_full();
        match least == most {
            true if least >= width => self.emptied(),
            true if least <= leading_zeros(low ^ high) => from_to(shift(low, least), shift(high, least)),
            true => self.between(0, shift(-1, least)),
            _ if self.signed_bounds().1 < 0 && most <= leading_zeros(shift(!low, 0)) => {
                from_to(shift(low, most), shift(high, least))
            }
            _ if most <= leading_zeros(high) => from_to(shift(low, least), shift(high, most)),
            _ => Self::full(self.width()),
        }
    }

    /// Tries each amount on the operands that it keeps within the type.
    fn shifted_without_loss(self, reading: Reading, amounts: Self) -> Self {
        let ((low, high), (least, most), (first, last)) =
            (self.bounds(reading), self.limits(reading), amounts.unsigned_bounds());
        let fitting = (first..=last.min(i128::from(self.width()) - 1)).filter_map(|amount| {
            let (low, high) = (low.max(least >> amount), high.min(most >> amount));
            (low <= high).then(|| [low << amount, high << amount])
        });
        self.within(extremes(fitting.flatten()))
    }

    fn bitwise(self, op: BinaryOp, other: Self) -> Self {
        let (left, right, ones) = (Bits::of_range(self), Bits::of_range(other), low_bits(self.width()));
        let (by_bits, (low, high), (other_low, other_high)) =
            (left.binary(op, Flags::empty(), right).range(), self.unsigned_bounds(), other.unsigned_bounds());
        // Where one operand's bits are all among the other's, `xor` subtracts.
        let difference = |whole: Self, part| {
            by_bits.intersection_for(Reading::Unsigned, whole.wrapping(BinaryOp::Sub, part))
        };
        match op {
            BinaryOp::And => {
                by_bits.intersection(self.between(self.least_conjunction(other), high.min(other_high)))
            }
            BinaryOp::Or => {
                let most = i128::from(ones) - self.inverted().least_conjunction(other.inverted());
                by_bits.intersection(self.between(low.max(other_low), most))
            }
            _ if other.single() == Some(ones) => self.inverted(),
            _ if self.single() == Some(ones) => other.inverted(),
            _ if left.max() & !right.ones == 0 => difference(other, self),
            _ if right.max() & !left.ones == 0 => difference(self, other),
            _ => by_bits,
        }
    }

    /// LLVM's `estimateBitMaskedAndLowerBound`: an `and` keeps the leading bits of one operand that the other leaves alone.
    fn least_conjunction(self, other: Self) -> i128 {
        let bits = Bits::unknown(self.width());
        let [ours, theirs] =
            [self, other].map(|range| <[i128; 2]>::from(range.unsigned_bounds()).map(|bound| bound as u64));
        let shared = bits.leading(!(ours[0] ^ ours[1] | theirs[0] ^ theirs[1] | ours[0] ^ theirs[0]));
        let kept = |[low, _]: [u64; 2], [mask_low, mask_high]: [u64; 2]| {
            low & bits.leading(mask_low & mask_high | shared)
        };
        kept(ours, theirs).max(kept(theirs, ours)).into()
    }

    pub fn absolute(self, has_no_minimum: bool) -> Self {
        let (least, most) = self.limits(Reading::Signed);
        let sides = [(0, most), (least + i128::from(has_no_minimum), -1)]
            .map(|side| self.intersection(self.within(side)));
        let bounds = sides
            .into_iter()
            .filter(|side| !side.is_empty())
            .flat_map(|side| <[i128; 2]>::from(side.signed_bounds()));
        self.within(extremes(bounds.map(i128::abs)))
    }

    /// `name` is that of an intrinsic. Its second operand may be a flag.
    pub fn intrinsic(self, name: &str, other: Self) -> Option<Self> {
        let reading = if name.starts_with('s') { Reading::Signed } else { Reading::Unsigned };
        let (has_flag, width) = (other.single() == Some(1), self.width());
        Some(match name {
            "uadd.sat" | "sadd.sat" => self.saturating(BinaryOp::Add, reading, other),
            "usub.sat" | "ssub.sat" => self.saturating(BinaryOp::Sub, reading, other),
            "umin" | "smin" => self.extremum(reading, i128::min, other),
            "umax" | "smax" => self.extremum(reading, i128::max, other),
            "abs" => self.absolute(has_flag),
            "ctlz" => self.counted(has_flag, |number| number.leading_zeros() - (64 - width)),
            "cttz" => self.counted(has_flag, |number| number.trailing_zeros().min(width)),
            "ctpop" => self.counted(false, u64::count_ones),
            _ => return None,
        })
    }

    fn extremum(self, reading: Reading, pick: fn(i128, i128) -> i128, other: Self) -> Self {
        let range = self.within(corners(self.bounds(reading), other.bounds(reading), pick));
        // The result is one of the operands, which tells more if they wrap.
        let either_wraps = self.wraps(reading) || other.wraps(reading);
        if either_wraps { range.intersection_for(reading, self.union(other)) } else { range }
    }

    /// A count of bits is least and greatest at the ends of a run, or beside the number in it that is roundest.
    fn counted(self, skips_zero: bool, count: impl Fn(u64) -> u32) -> Self {
        let runs = self
            .runs()
            .map(|(low, high)| (low.max(skips_zero.into()) as u64, high as u64))
            .filter(|(low, high)| low <= high);
        let of_run = |(low, high): (u64, u64)| {
            let roundest = high & !low_bits((low ^ high).checked_ilog2().unwrap_or(0));
            let counts = [low, high, roundest, roundest.saturating_sub(1).max(low)]
                .map(|number| i128::from(count(number)));
            self.within(extremes(counts))
        };
        runs.map(of_run).fold(self.emptied(), Self::union)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn operations() -> impl Iterator<Item = (BinaryOp, Flags)> {
        use BinaryOp::*;
        let wrapping = [Flags::NUW, Flags::NSW, Flags::NUW | Flags::NSW]
            .into_iter()
            .flat_map(|flags| [Add, Sub, Mul, Shl].map(|op| (op, flags)));
        let plain = [Add, Sub, Mul, Shl, UDiv, SDiv, URem, SRem, LShr, AShr, And, Or, Xor]
            .map(|op| (op, Flags::empty()));
        wrapping.chain(plain).chain([UDiv, SDiv, LShr, AShr].map(|op| (op, Flags::EXACT)))
    }

    #[test]
    fn every_result_is_in_the_range_that_is_claimed() {
        let all = Vec::from_iter(
            (0..8).flat_map(|low| (0..8).map(move |more| Range::full(3).between(low, low + more))),
        );
        let members = |range: Range| (0..8).filter(move |&value| range.contains(value as i128));
        for (op, flags) in operations() {
            for (&left, &right) in all.iter().flat_map(|left| all.iter().map(move |right| (left, right))) {
                let claimed = left.binary(op, flags, right);
                let pairs = members(left).flat_map(|a| members(right).map(move |b| (a, b)));
                for result in pairs.filter_map(|(a, b)| narrow::binary(op, flags, 3, a, b).ok()) {
                    assert!(claimed.contains(result.into()), "{op:?} {flags:?} {left:?} {right:?}");
                }
            }
        }
    }
}
