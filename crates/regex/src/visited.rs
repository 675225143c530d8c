use irpad_source::OutOfFuel;

/// 256 MB.
const MAX_WORDS: usize = 32 << 20;

/// The pairs of a step and a position that a search has already gone on from. Never doing so twice is
/// what keeps it linear. Forgetting a pair costs time and changes no answer.
#[derive(Debug, Default)]
pub struct Visited {
    words: Vec<u64>,
    steps: usize,
    /// The position of the first row.
    base: usize,
}

impl Visited {
    pub fn reset(&mut self, steps: usize, base: usize) {
        self.words.clear();
        (self.steps, self.base) = (steps, base);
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
    pub fn insert(&mut self, step: usize, at: usize) -> Result<bool, OutOfFuel> {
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
