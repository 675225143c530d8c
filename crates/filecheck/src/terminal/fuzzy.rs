//! FileCheck's "possible intended match": the place whose text is the fewest edits from the pattern's.

use crate::Checks;
use crate::canonical::is_blank;
use crate::checks::{Body, Capture, Directive, Piece};

/// FileCheck looks no further than this, and not at all when that times the pattern's length is too much.
const MAX_BYTES: usize = 4096;
const MAX_WORK: usize = MAX_BYTES * 2048;
const WORST_SCORE: f64 = 50.0;

/// An offset in `text`. The very start is never suggested.
pub fn intended_match(checks: &Checks, directive: &Directive, text: &[u8]) -> Option<usize> {
    let example = example(checks, directive);
    let starts = text.len().min(MAX_BYTES);
    if starts.saturating_mul(example.len()) > MAX_WORK {
        return None;
    }
    let mut distances = Distances::from(&example);
    let (mut best, mut best_score, mut lines) = (0, WORST_SCORE, 0);
    for start in (0..starts).filter(|&start| !is_blank(text[start])) {
        lines += usize::from(text[start] == b'\n');
        let candidate = &text[start..text.len().min(start + example.len())];
        let candidate = &candidate[..memchr::memchr(b'\n', candidate).unwrap_or(candidate.len())];
        let score = |distance: usize| distance as f64 + lines as f64 / 100.0;
        // The difference in length is the least that the distance can be.
        if score(example.len() - candidate.len()) < best_score {
            let score = score(distances.to(candidate));
            if score < best_score {
                (best, best_score) = (start, score);
            }
        }
    }
    (best > 0).then_some(best)
}

/// Plain text stands for itself. Any other pattern is taken as the text of its regex, less its substitutions.
fn example(checks: &Checks, directive: &Directive) -> Vec<u8> {
    let pieces = checks.pieces_of(directive);
    if let [Piece { span, body: Body::Text, .. }] = pieces {
        return checks.bytes(*span).to_vec();
    }
    let mut regex = Vec::new();
    for piece in pieces {
        let is_group = piece.capture != Capture::None;
        regex.extend(is_group.then_some(b'('));
        match piece.body {
            Body::Text => irpad_regex::escape(checks.bytes(piece.span), &mut regex),
            Body::Regex(index) => regex.extend(&checks.regexes[index as usize].0),
            Body::BackReference(_, group) => regex.extend([b'\\', b'0' + group]),
            Body::Nothing | Body::Variable(_) | Body::Expression(_) => {}
        }
        regex.extend(is_group.then_some(b')'));
    }
    regex
}

/// Edit distances from one text, 64 rows of the table at a time (Myers' bit-vector algorithm).
struct Distances {
    length: usize,
    /// For each block of rows and each byte: the rows that hold that byte.
    rows_of: Vec<[u64; 256]>,
    /// For each block: the rows where the present column rises by one, and those where it falls.
    slopes: Vec<(u64, u64)>,
}

impl Distances {
    fn from(text: &[u8]) -> Self {
        let mut rows_of = vec![[0; 256]; text.len().div_ceil(64)];
        for (row, &byte) in text.iter().enumerate() {
            rows_of[row / 64][usize::from(byte)] |= 1 << (row % 64);
        }
        Self { length: text.len(), slopes: vec![(0, 0); rows_of.len()], rows_of }
    }

    fn to(&mut self, other: &[u8]) -> usize {
        self.slopes.fill((!0, 0));
        let (mut distance, last_row) = (self.length, (self.length + 63) % 64);
        for &byte in other {
            // Where a row grows or shrinks from the last column to this one. The row above the first always
            // grows.
            let (mut grows, mut shrinks) = (1 << 63, 0);
            for (rows, (rises, falls)) in self.rows_of.iter().zip(&mut self.slopes) {
                let (grew, shrank) = (grows >> 63, shrinks >> 63);
                let vertical = rows[usize::from(byte)] | *falls;
                let equal = rows[usize::from(byte)] | shrank;
                let horizontal = ((equal & *rises).wrapping_add(*rises) ^ *rises) | equal;
                (grows, shrinks) = (*falls | !(horizontal | *rises), *rises & horizontal);
                let (grows_above, shrinks_above) = (grows << 1 | grew, shrinks << 1 | shrank);
                (*rises, *falls) = (shrinks_above | !(vertical | grows_above), grows_above & vertical);
            }
            distance = distance + (grows >> last_row & 1) as usize - (shrinks >> last_row & 1) as usize;
        }
        distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_carry_across_blocks() {
        assert_eq!(Distances::from(b"kitten").to(b"sitting"), 3);
        let [long, edited] = ["kitten", "sitting"].map(|word| format!("{word} and then ").repeat(12));
        assert_eq!(Distances::from(long.as_bytes()).to(edited.as_bytes()), 36);
    }
}
