use irpad_source::{Fuel, OutOfFuel};
use rustc_hash::FxHashSet;

/// 256 MB.
const MAX_WORDS: usize = 32 << 20;
/// Past this many visits in a context, all are forgotten.
const MAX_IN_CONTEXT: usize = 1 << 14;
/// What a visit in a context costs, in steps.
const HASHING_STEPS: u64 = 2;

/// The pairs of a step and a position that a search has already gone on from. Never doing so twice is
/// what keeps it linear. Forgetting a pair costs time and changes no answer.
#[derive(Debug, Default)]
pub struct Visited {
    words: Vec<u64>,
    steps: usize,
    /// The position of the first row.
    base: usize,
    /// Once a path has entered a group that is repeated later, its fate depends on that group's marks too.
    /// Each setting of such a mark opens a new context, and a visit counts only within its own. Before any,
    /// this is 0.
    pub context: u32,
    last_context: u32,
    in_context: FxHashSet<(u32, u32, u32)>,
}

impl Visited {
    pub fn reset(&mut self, steps: usize, base: usize) {
        self.words.clear();
        (self.steps, self.base, self.context) = (steps, base, 0);
    }

    pub fn enter_new_context(&mut self) {
        if self.last_context == u32::MAX {
            self.in_context.clear();
        }
        self.last_context = self.last_context % u32::MAX + 1;
        self.context = self.last_context;
    }

    /// No position before `start` will be asked about again.
    pub fn advance(&mut self, start: usize) {
        let is_mostly_behind = (start - self.base) as u64 * self.steps as u64 > self.words.len() as u64 * 32;
        if is_mostly_behind {
            self.reset(self.steps, start);
        }
    }

    /// Whether the pair is new.
    #[inline]
    pub fn insert(&mut self, step: usize, at: usize, fuel: &mut Fuel) -> Result<bool, OutOfFuel> {
        if self.context != 0 {
            fuel.burn(HASHING_STEPS)?;
            if self.in_context.len() == MAX_IN_CONTEXT {
                self.in_context.clear();
            }
            return Ok(self.in_context.insert((self.context, step as u32, at as u32)));
        }
        let index = (at - self.base) as u64 * self.steps as u64 + step as u64;
        if index / 64 >= MAX_WORDS as u64 {
            return Err(OutOfFuel);
        }
        let (word, bit) = ((index / 64) as usize, 1 << (index % 64));
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let is_new = self.words[word] & bit == 0;
        self.words[word] |= bit;
        Ok(is_new)
    }
}
