//! How a near miss differs from its pattern, in words.

use std::ops::Range;

use super::nearest::{Comparison, Difference, is_in_word};
use crate::checks::{Body, Piece};
use crate::search::Searcher;

const MAX_QUOTED_BYTES: usize = 60;

pub fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED_BYTES)]);
    // A no-break space would look just like the space that it fails to match.
    let shown = shown.replace('\n', "\\n").replace('\u{a0}', "\\u{a0}");
    format!("`{shown}{}`", if text.len() > MAX_QUOTED_BYTES { "…" } else { "" })
}

pub fn describe(near: &Comparison, line: u32, searcher: &Searcher) -> String {
    let Some(first) = near.differences.first() else {
        return format!("Input line {line} has each part of the pattern, but not as one match.");
    };
    let more = match near.differences.len() - 1 {
        0 => String::new(),
        1 => ", and differs in one more place".into(),
        count => format!(", and differs in {count} more places"),
    };
    let contrast = match first.piece {
        Some(piece) => in_block(first, &piece, &near.aligned, searcher),
        None => in_text(first, &near.aligned, searcher.input),
    };
    format!("Input line {line} {contrast}{more}.")
}

fn in_block(difference: &Difference, piece: &Piece, aligned: &Range<usize>, searcher: &Searcher) -> String {
    let (found, block) =
        (&searcher.input[difference.found.clone()], quoted(searcher.checks.bytes(difference.place)));
    match (piece.body, searcher.text_of(piece)) {
        (Body::Variable(_) | Body::Expression(_), Ok(value)) if !value.is_empty() => {
            let [found, _] = whole_words(difference, aligned, searcher.input);
            format!("has {} where {block} stands for {}", quoted(&found), quoted(&value))
        }
        (Body::BackReference(..), _) => {
            format!("has {} where {block} must repeat its definition", quoted(found))
        }
        _ if found.is_empty() => format!("does not match at {block}"),
        _ => format!("has {}, which {block} does not match", quoted(found)),
    }
}

fn in_text(difference: &Difference, aligned: &Range<usize>, input: &[u8]) -> String {
    let [found, expected] = whole_words(difference, aligned, input);
    match (found.trim_ascii(), expected.trim_ascii()) {
        ([], []) => "differs in white space".into(),
        ([], lacking) => format!("lacks the pattern's {}", quoted(lacking)),
        (extra, []) => format!("has an extra {}", quoted(extra)),
        (found, expected) => format!("has {} where the pattern has {}", quoted(found), quoted(expected)),
    }
}

/// The input's side of a difference and the pattern's, widened where it starts or ends inside a word.
fn whole_words(difference: &Difference, aligned: &Range<usize>, input: &[u8]) -> [Vec<u8>; 2] {
    let range = &difference.found;
    let sides = [&input[range.clone()], &difference.expected];
    let is_word = |text: &[u8]| text.iter().all(|&byte| is_in_word(byte));
    // Several words that only one side has stand on their own.
    let stands_alone = sides.iter().any(|side| side.is_empty()) && !sides.into_iter().all(is_word);
    let reach = |edges: [Option<&u8>; 2], outwards: &mut dyn Iterator<Item = &u8>| {
        let is_inside = !stands_alone && edges.into_iter().flatten().all(|&byte| is_in_word(byte));
        outwards.take_while(|&&byte| is_inside && is_in_word(byte)).count()
    };
    let start =
        range.start - reach(sides.map(<[u8]>::first), &mut input[aligned.start..range.start].iter().rev());
    let end = range.end + reach(sides.map(<[u8]>::last), &mut input[range.end..aligned.end].iter());
    sides.map(|side| [&input[start..range.start], side, &input[range.end..end]].concat())
}
