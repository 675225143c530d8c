//! FileCheck reads both its texts with CRLF as LF and, unless whitespace is strict, with each run of spaces
//! and tabs as one space.

use std::cell::Cell;
use std::ops::Range;

use irpad_source::Span;

pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// As PowerShell writes it. FileCheck does not decode such a text.
pub fn is_utf16(text: &[u8]) -> bool {
    matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

pub fn canonical(original: &[u8], strict_whitespace: bool) -> Vec<u8> {
    replace(original, replacements(original, strict_whitespace))
}

pub fn canonical_with_origins(original: &[u8], strict_whitespace: bool) -> (Vec<u8>, Origins) {
    let mut origins = Origins::default();
    let text =
        replace(original, replacements(original, strict_whitespace).inspect(|(range, _)| origins.add(range)));
    (text, origins)
}

fn replace(original: &[u8], replacements: impl Iterator<Item = (Range<usize>, u8)>) -> Vec<u8> {
    let mut text = Vec::with_capacity(original.len() + 1);
    let mut copied = 0;
    for (range, replacement) in replacements {
        text.extend_from_slice(&original[copied..range.start]);
        text.push(replacement);
        copied = range.end;
    }
    text.extend_from_slice(&original[copied..]);
    text
}

/// Each stretch of the original that becomes one other byte, in order.
fn replacements(text: &[u8], strict_whitespace: bool) -> impl Iterator<Item = (Range<usize>, u8)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + next_replacement(&text[from..], strict_whitespace)?;
        let blanks = text[start..].iter().take_while(|&&byte| is_blank(byte)).count();
        let (length, replacement) = if blanks == 0 { (2, b'\n') } else { (blanks, b' ') };
        from = start + length;
        Some((start..from, replacement))
    })
}

fn next_replacement(text: &[u8], strict_whitespace: bool) -> Option<usize> {
    const LANES: usize = 16;
    // Without branches, so that a whole block is tested at once.
    let starts_one = |byte: u8, next: u8| {
        let is_loose = (byte == b'\t') | (byte == b' ') & ((next == b' ') | (next == b'\t'));
        (byte == b'\r') & (next == b'\n') | is_loose & !strict_whitespace
    };
    let mut from = 0;
    while let Some(block) = text[from..].first_chunk::<{ LANES + 1 }>()
        && !(0..LANES).fold(false, |any, lane| any | starts_one(block[lane], block[lane + 1]))
    {
        from += LANES;
    }
    (from..text.len()).find(|&at| starts_one(text[at], text.get(at + 1).copied().unwrap_or(0)))
}

/// Leads from a canonical text back to its original.
#[derive(Default)]
pub struct Origins {
    /// From each of these canonical offsets on, the original is this far ahead.
    shifts: Vec<(u32, u32)>,
    /// How many of them lay before the last offset. The next is seldom far on, which saves a search.
    last_passed: Cell<usize>,
}

impl Origins {
    pub fn new(original: &[u8], strict_whitespace: bool) -> Self {
        let mut origins = Self::default();
        replacements(original, strict_whitespace).for_each(|(range, _)| origins.add(&range));
        origins
    }

    fn add(&mut self, replaced: &Range<usize>) {
        let dropped = self.shifts.last().map_or(0, |&(_, shift)| shift) + replaced.len() as u32 - 1;
        self.shifts.push((replaced.end as u32 - dropped, dropped));
    }

    pub fn span(&self, canonical: impl Into<Span>) -> Span {
        let Span { start, end } = canonical.into();
        Span { start: self.offset(start), end: self.offset(end) }
    }

    fn offset(&self, canonical: u32) -> u32 {
        let is_passed = |&(from, _): &(u32, u32)| from <= canonical;
        let is_right = |&count: &usize| {
            let Some((passed, ahead)) = self.shifts.split_at_checked(count) else { return false };
            passed.last().is_none_or(is_passed) && !ahead.first().is_some_and(is_passed)
        };
        let last = self.last_passed.get();
        let count = (last..last + 2).find(is_right).unwrap_or_else(|| self.shifts.partition_point(is_passed));
        self.last_passed.set(count);
        canonical + self.shifts[..count].last().map_or(0, |&(_, shift)| shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &[u8] = b"a long enough line \t of\ttext\r\nb\r ";

    #[test]
    fn blanks_and_line_endings_shrink() {
        assert_eq!(canonical(TEXT, false), b"a long enough line of text\nb\r ");
        assert_eq!(canonical(TEXT, true), b"a long enough line \t of\ttext\nb\r ");
    }

    #[test]
    fn a_span_takes_in_whole_runs_and_stops_before_a_line_ending() {
        let origins = Origins::new(TEXT, false);
        assert_eq!(&TEXT[origins.span(18..26).range()], b" \t of\ttext");
        assert_eq!(&TEXT[origins.span(27..28).range()], b"b");
    }
}
