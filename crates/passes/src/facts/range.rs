//! A run of integers that may wrap around, as LLVM's `ConstantRange`.

use irpad_ir::IntPredicate;

/// Of a type of at most 64 bits, so that no sum or bound overflows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    /// How many values the type has.
    modulus: i128,
    start: i128,
    count: i128,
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

    pub fn emptied(self) -> Self {
        Self { count: 0, ..self }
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

    pub fn shifted(self, offset: i128) -> Self {
        self.between(self.start + offset, self.start + self.count - 1 + offset)
    }

    pub fn complement(self) -> Self {
        self.between(self.start + self.count, self.start + self.modulus - 1)
    }

    /// As at most two runs that do not wrap, each with its end left out.
    fn runs(self) -> [(i128, i128); 2] {
        let end = self.start + self.count;
        [(0, end - self.modulus), (self.start, end.min(self.modulus))]
    }

    /// The shortest range around some runs: all but the widest gap.
    fn around(self, runs: impl Iterator<Item = (i128, i128)>) -> Self {
        let mut runs = Vec::from_iter(runs.filter(|(start, end)| start < end));
        runs.sort_unstable();
        let Some(last_end) = runs.iter().map(|run| run.1).max() else { return self.emptied() };
        let (mut reached, mut widest) = (last_end - self.modulus, (0, 0));
        for (start, end) in runs {
            if start - reached > widest.1 - widest.0 {
                widest = (reached, start);
            }
            reached = reached.max(end);
        }
        self.between(widest.1, widest.0 + self.modulus - 1)
    }

    pub fn union(self, other: Self) -> Self {
        self.around(self.runs().into_iter().chain(other.runs()))
    }

    pub fn intersection(self, other: Self) -> Self {
        let overlaps =
            |ours: (i128, i128)| other.runs().map(|theirs| (ours.0.max(theirs.0), ours.1.min(theirs.1)));
        self.around(self.runs().into_iter().flat_map(overlaps))
    }

    /// The values on the left of a comparison that can make it come out as `outcome`, with this on the right.
    pub fn allowed_by(self, predicate: IntPredicate, outcome: bool) -> Self {
        use IntPredicate::*;
        let all = self.between(0, self.modulus);
        let ((least, most), (low, high)) = match predicate {
            Sgt | Sge | Slt | Sle => (all.signed_bounds(), self.signed_bounds()),
            _ => (all.unsigned_bounds(), self.unsigned_bounds()),
        };
        match (predicate, outcome) {
            (Eq, true) | (Ne, false) => self,
            (Eq | Ne, _) if self.count == 1 => self.complement(),
            (Eq | Ne, _) => all,
            (Ult | Slt, true) | (Uge | Sge, false) => self.between(least, high - 1),
            (Ule | Sle, true) | (Ugt | Sgt, false) => self.between(least, high),
            (Ugt | Sgt, true) | (Ule | Sle, false) => self.between(low + 1, most),
            (Uge | Sge, true) | (Ult | Slt, false) => self.between(low, most),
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
