//! What a run does where the IR allows more than one result.

use irpad_ir::arith::narrow;

use crate::{Datum, Object, Pointer, Scalar};

pub struct Choices {
    mode: Mode,
    /// Whether the run has met such a place.
    pub made: bool,
    /// Whether it has let an allocation fail that could have succeeded.
    pub starved: bool,
}

enum Mode {
    /// One of the behaviours that the IR allows. Seed 0 chooses zeros, 1 ones, and any other at random.
    Sample { seed: u64, random: fastrand::Rng },
    /// All of them at once, and perhaps more: what is open becomes `undef`, as does all that is computed
    /// from it. A result that this run rules out is therefore ruled out for good.
    ///
    /// Where a choice decides what happens next, a run takes one way. `path` has the decisions in order, and
    /// grows by `false` when it runs out.
    Cover { path: Vec<bool>, taken: usize },
}

impl Choices {
    pub fn sample(seed: u64) -> Self {
        Self {
            mode: Mode::Sample { seed, random: fastrand::Rng::with_seed(seed) },
            made: false,
            starved: false,
        }
    }

    pub fn cover(path: Vec<bool>) -> Self {
        Self { mode: Mode::Cover { path, taken: 0 }, made: false, starved: false }
    }

    /// After a covering run: the decisions that start the next one, until all ways have been taken.
    pub fn next_path(&self) -> Option<Vec<bool>> {
        let Mode::Cover { path, .. } = &self.mode else { return None };
        let last = path.iter().rposition(|&decision| !decision)?;
        Some([&path[..last], &[true]].concat())
    }

    /// Notes that the result is open. True if the caller must allow for every result, not pick one.
    pub fn leave_open(&mut self) -> bool {
        self.made = true;
        matches!(self.mode, Mode::Cover { .. })
    }

    /// Absent if every choice must be allowed for.
    pub fn bits(&mut self) -> Option<u128> {
        self.made = true;
        match &mut self.mode {
            Mode::Sample { seed: 0, .. } => Some(0),
            Mode::Sample { seed: 1, .. } => Some(u128::MAX),
            Mode::Sample { random, .. } => Some(random.u128(..)),
            Mode::Cover { .. } => None,
        }
    }

    /// Any value but poison.
    pub fn any(&mut self, scalar: Scalar) -> Datum {
        self.bits().map_or(Datum::Undef, |bits| scalar.with_bits(bits))
    }

    /// What `freeze` makes of a lane without a value. A branch may go by a frozen bit.
    pub fn frozen(&mut self, scalar: Scalar) -> Datum {
        if scalar == Scalar::Int(1) { Datum::bool(self.decide()) } else { self.any(scalar) }
    }

    /// For a choice that decides what happens next, so that no one run covers it.
    pub fn decide(&mut self) -> bool {
        self.made = true;
        let Mode::Cover { path, taken } = &mut self.mode else {
            return self.bits().is_some_and(|bits| bits & 1 != 0);
        };
        *taken += 1;
        path.resize(path.len().max(*taken), false);
        path[*taken - 1]
    }

    /// Any allocation may fail, but a sample lets none.
    pub fn allocation_fails(&mut self) -> bool {
        let fails = self.leave_open() && self.decide();
        self.starved |= fails;
        fails
    }

    /// Where an object lies is open, unless the inputs placed it.
    pub fn address(&mut self, pointer: Pointer, bits: u32) -> Option<u64> {
        let placed = matches!(pointer.object, Object::None | Object::Buffer(_));
        (placed || !self.leave_open()).then(|| narrow::truncate(bits, pointer.address()))
    }
}
