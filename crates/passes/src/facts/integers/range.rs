//! A run of integers that may wrap around, as LLVM's `ConstantRange`.

use irpad_ir::IntPredicate;

/// Of a type of at most 64 bits, so that no sum or bound overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// How many values the type has.
    modulus: i128,
    start: i128,
    count: i128,
}

/// How the bits of a number are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Signed,
    Unsigned,
}

impl Range {
    pub fn full(bits: u32) -> Self {
        Self { modulus: 1 << bits, start: 0, count: 1 << bits }
    }

    /// In the same type: `low`, `high` and the integers between, each wrapped.
    pub fn between(self, low: i128, high: i128) -> Self {
        let count = high.saturating_sub(low).saturating_add(1).clamp(0, self.modulus);
        Self { start: if count == self.modulus { 0 } else { low.rem_euclid(self.modulus) }, count, ..self }
    }

    /// In the same type: from `start` round to just before `end`.
    pub fn until(self, start: i128, end: i128) -> Self {
        self.between(start, start + (end - start).rem_euclid(self.modulus) - 1)
    }

    /// In the same type: this one value.
    pub fn only(self, value: u64) -> Self {
        self.between(value.into(), value.into())
    }

    pub fn without(self, value: i128) -> Self {
        self.intersection(self.between(value, value).complement())
    }

    /// For a range whose end was meant to come round to its start.
    pub fn or_full(self) -> Self {
        if self.is_empty() { self.complement() } else { self }
    }

    pub fn width(self) -> u32 {
        self.modulus.ilog2()
    }

    pub fn count(self) -> i128 {
        self.count
    }

    pub fn single(self) -> Option<u64> {
        (self.count == 1).then_some(self.start as u64)
    }

    pub fn contains(self, value: i128) -> bool {
        (value - self.start).rem_euclid(self.modulus) < self.count
    }

    pub fn emptied(self) -> Self {
        Self { start: 0, count: 0, ..self }
    }

    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    pub fn is_full(self) -> bool {
        self.count == self.modulus
    }

    /// Its first and last value, the last perhaps past the type's end.
    pub fn ends(self) -> (i128, i128) {
        (self.start, self.start + self.count - 1)
    }

    pub fn unsigned_bounds(self) -> (i128, i128) {
        if self.start + self.count > self.modulus { (0, self.modulus - 1) } else { self.ends() }
    }

    pub fn signed_bounds(self) -> (i128, i128) {
        let half = self.modulus / 2;
        let (low, high) = self.shifted(half).unsigned_bounds();
        (low - half, high - half)
    }

    pub fn bounds(self, reading: Reading) -> (i128, i128) {
        if reading == Reading::Signed { self.signed_bounds() } else { self.unsigned_bounds() }
    }

    /// The bounds of its type.
    pub fn limits(self, reading: Reading) -> (i128, i128) {
        Self::full(self.width()).bounds(reading)
    }

    /// Whether it runs on from the type's greatest value to the least.
    pub fn wraps(self, reading: Reading) -> bool {
        !self.is_full() && !self.is_empty() && self.bounds(reading) == self.limits(reading)
    }

    pub fn shifted(self, offset: i128) -> Self {
        self.between(self.start + offset, self.start + self.count - 1 + offset)
    }

    pub fn complement(self) -> Self {
        self.between(self.start + self.count, self.start + self.modulus - 1)
    }

    /// The first and last value of each of the at most two parts that do not wrap.
    pub fn runs(self) -> impl Iterator<Item = (i128, i128)> {
        let (first, last) = self.ends();
        [(0, last - self.modulus), (first, last.min(self.modulus - 1))]
            .into_iter()
            .filter(|(low, high)| low <= high)
    }

    /// In the order in which LLVM takes two ranges, which decides between answers of one size.
    fn ordered(self, other: Self) -> (Self, Self) {
        let reaches_end = |range: Self| range.start + range.count >= range.modulus;
        if reaches_end(other) && !reaches_end(self) { (other, self) } else { (self, other) }
    }

    fn smaller(self, other: Self) -> Self {
        if self.count < other.count { self } else { other }
    }

    /// The shortest range that holds both. It starts where one of them does.
    pub fn union(self, other: Self) -> Self {
        let from_start_of = |first: Self, second: Self| {
            let count = first.count.max((second.start - first.start).rem_euclid(self.modulus) + second.count);
            self.between(first.start, first.start + count - 1)
        };
        let (first, second) = self.ordered(other);
        match (self.count, other.count) {
            (0, _) => other,
            (_, 0) => self,
            _ => from_start_of(first, second).smaller(from_start_of(second, first)),
        }
    }

    /// Absent if what they share is in two pieces.
    fn overlap(self, other: Self) -> Option<Self> {
        let offset = (other.start - self.start).rem_euclid(self.modulus);
        let piece = |from: i128| {
            self.between(self.start + from.max(0), self.start + self.count.min(from + other.count) - 1)
        };
        match [piece(offset), piece(offset - self.modulus)] {
            _ if self.is_full() || other.is_full() => Some(self.smaller(other)),
            [none, piece] | [piece, none] if none.is_empty() => Some(piece),
            _ => None,
        }
    }

    /// The shortest range that holds what they share.
    pub fn intersection(self, other: Self) -> Self {
        let (first, second) = self.ordered(other);
        self.overlap(other).unwrap_or(first.smaller(second))
    }

    /// The same, but where there is a choice, one that does not wrap.
    pub fn intersection_for(self, reading: Reading, other: Self) -> Self {
        match (self.overlap(other), self.wraps(reading), other.wraps(reading)) {
            (None, false, true) => self,
            (None, true, false) => other,
            _ => self.intersection(other),
        }
    }

    /// How LLVM joins two facts about one value: a single value stands, even against the other fact.
    pub fn narrowed(self, other: Self) -> Self {
        match (self.count, other.count) {
            (0, _) | (1, 1..) => self,
            (_, 1) => other,
            _ => self.intersection(other),
        }
    }

    /// The values on the left of a comparison that can make it hold, with this on the right.
    pub fn allowed_by(self, predicate: IntPredicate) -> Self {
        use IntPredicate::*;
        let reading =
            if matches!(predicate, Sgt | Sge | Slt | Sle) { Reading::Signed } else { Reading::Unsigned };
        let ((least, most), (low, high)) = (self.limits(reading), self.bounds(reading));
        match predicate {
            _ if self.is_empty() => self,
            Eq => self,
            Ne if self.count == 1 => self.complement(),
            Ne => self.between(least, most),
            Ult | Slt => self.between(least, high - 1),
            Ule | Sle => self.between(least, high),
            Ugt | Sgt => self.between(low + 1, most),
            Uge | Sge => self.between(low, most),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(range: Range) -> u8 {
        (0..range.count).fold(0, |set, index| set | 1 << ((range.start + index) % 8))
    }

    #[test]
    fn unions_and_intersections_are_the_shortest_ranges_that_hold_their_members() {
        let all: Vec<_> =
            (0..8).flat_map(|low| (-1..8).map(move |n| Range::full(3).between(low, low + n))).collect();
        for (&a, &b) in all.iter().flat_map(|a| all.iter().map(move |b| (a, b))) {
            for (range, set) in
                [(a.union(b), members(a) | members(b)), (a.intersection(b), members(a) & members(b))]
            {
                let shortest =
                    all.iter().filter(|&&other| set & !members(other) == 0).map(|other| other.count).min();
                assert_eq!((set & !members(range), Some(range.count)), (0, shortest), "{a:?} {b:?}");
            }
        }
    }
}
