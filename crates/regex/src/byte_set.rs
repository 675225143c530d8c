#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    /// What `.` matches.
    pub const DOT: Self = Self([!(1 << b'\n'), !0, !0, !0]);

    pub fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    #[inline]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
    }

    /// What `[^…]` matches, so never a newline.
    pub fn negated(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word] & Self::DOT.0[word]))
    }

    pub fn with_both_cases(mut self) -> Self {
        // All letters lie in one word, the lower case 32 bits above the upper.
        const UPPER: u64 = ((1 << 26) - 1) << (b'A' - 64);
        let letters = (self.0[1] | self.0[1] >> 32) & UPPER;
        self.0[1] |= letters | letters << 32;
        self
    }

    /// How many bytes at the start of `text` are in the set.
    #[inline]
    pub fn run_length(&self, text: &[u8]) -> usize {
        let stop = match *self == Self::DOT {
            true => memchr::memchr(b'\n', text),
            false => text.iter().position(|&byte| !self.contains(byte)),
        };
        stop.unwrap_or(text.len())
    }
}

impl Extend<u8> for ByteSet {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        bytes.into_iter().for_each(|byte| self.insert(byte));
    }
}
