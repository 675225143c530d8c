//! What a run does where the IR allows more than one result.

use irpad_ir::arith::narrow;

use crate::stop::{Result, unsupported};
use crate::{Datum, Object, Pointer, Scalar};

pub(crate) struct Choices {
    mode: Mode,
    /// Whether the run has met such a place.
    pub made: bool,
}

enum Mode {
    /// One of the behaviours that the IR allows. Seed 0 chooses zeros, 1 ones, and any other at random.
    Sample { seed: u64, random: fastrand::Rng },
    /// All of them at once, and perhaps more: what is open becomes `undef`, as does all that is computed
    /// from it. A result that this run rules out is therefore ruled out for good.
    Cover,
}

impl Choices {
    pub fn sample(seed: u64) -> Self {
        Self { mode: Mode::Sample { seed, random: fastrand::Rng::with_seed(seed) }, made: false }
    }

    pub fn cover() -> Self {
        Self { mode: Mode::Cover, made: false }
    }

    /// Notes that the result is open. True if the caller must allow for every result, not pick one.
    pub fn leave_open(&mut self) -> bool {
        self.made = true;
        matches!(self.mode, Mode::Cover)
    }

    /// Absent if every choice must be allowed for.
    pub fn bits(&mut self) -> Option<u128> {
        self.made = true;
        match &mut self.mode {
            Mode::Sample { seed: 0, .. } => Some(0),
            Mode::Sample { seed: 1, .. } => Some(u128::MAX),
            Mode::Sample { random, .. } => Some(random.u128(..)),
            Mode::Cover => None,
        }
    }

    /// Any value but poison.
    pub fn any(&mut self, scalar: Scalar) -> Datum {
        self.bits().map_or(Datum::Undef, |bits| scalar.with_bits(bits))
    }

    /// For a choice that decides what happens next, so that no one run covers it.
    pub fn decide(&mut self) -> Result<bool> {
        self.bits().map_or_else(|| unsupported("following both ways of a choice"), |bits| Ok(bits & 1 != 0))
    }

    /// Where an object lies is open, unless the inputs placed it.
    pub fn address(&mut self, pointer: Pointer, bits: u32) -> Option<u64> {
        let placed = matches!(pointer.object, Object::None | Object::Buffer(_));
        (placed || !self.leave_open()).then(|| narrow::truncate(bits, pointer.address()))
    }
}
