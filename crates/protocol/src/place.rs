//! Places in a text, and changes to it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Range {
    pub from: u32,
    pub to: u32,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

/// A range of the test, and where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub range: Range,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    pub range: Range,
    pub insert: String,
}

impl Range {
    pub fn contains(self, offset: u32) -> bool {
        self.from <= offset && offset < self.to
    }
}

impl Lines {
    pub fn contains(self, line: u32) -> bool {
        self.first <= line && line <= self.last
    }
}

impl Edit {
    /// The edits are in the order of the text, and each one's range is of the text before any of them.
    pub fn apply_all(edits: &[Self], text: &str) -> String {
        let mut edited = String::with_capacity(text.len());
        let (mut rest, mut passed) = (text, 0);
        for Self { range, insert } in edits {
            let (kept, tail) = rest.split_at(byte_offset(rest, range.from.saturating_sub(passed)));
            edited += kept;
            edited += insert;
            (rest, passed) = (&tail[byte_offset(tail, range.to - range.from)..], range.to);
        }
        edited + rest
    }
}

/// Where an editor's offset lies in a text's bytes. One past the end gives the end.
pub fn byte_offset(text: &str, offset: u32) -> usize {
    // Nearly all of a test is ASCII, which is skipped a stretch at a time.
    const STRETCH: usize = 256;
    let (mut at, mut left) = (0, offset as usize);
    while left > 0 {
        let stretch = left.min(STRETCH);
        let (bytes, units) = match text[at..].chars().next() {
            None => break,
            _ if text.as_bytes().get(at..at + stretch).is_some_and(<[u8]>::is_ascii) => (stretch, stretch),
            Some(letter) => (letter.len_utf8(), letter.len_utf16()),
        };
        (at, left) = (at + bytes, left.saturating_sub(units));
    }
    at
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_utf16_units() {
        let text = format!("{}é😀x", "a".repeat(1000));
        let offsets = [0, 999, 1001, 1003, 1004, 2000].map(|offset| byte_offset(&text, offset));
        assert_eq!(offsets, [0, 999, 1002, 1006, 1007, 1007]);
    }

    #[test]
    fn each_edit_is_placed_in_the_original_text() {
        let edit = |from, to, insert: &str| Edit { range: Range { from, to }, insert: insert.into() };
        assert_eq!(
            Edit::apply_all(&[edit(0, 2, "long"), edit(3, 3, "+"), edit(4, 5, "")], "😀aébc"),
            "longa+éc"
        );
    }
}
