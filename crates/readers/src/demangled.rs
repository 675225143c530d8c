//! Names that a demangler has written into IR, as `c++filt` and Compiler Explorer do: `@geo::area(int)(i32 %x)`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::text::{edited, lines};

/// What may follow a C++ parameter list within a name.
const CONTINUATIONS: [&str; 8] = ["(", "::", " const", " volatile", " &", "[", " [clone", " (."];

/// The text with each such name in quotes, and how many names there are. `None` if there are none.
pub fn quote_names(text: &str) -> Option<(String, usize)> {
    let names: FxHashSet<&str> =
        text.lines().filter_map(delimited_name).filter(|name| needs_quotes(name)).collect();
    let lengths: BTreeSet<usize> = names.iter().map(|name| name.len()).collect();
    let known_length = |rest: &str| {
        let is_known = |&length: &usize| {
            rest.get(..length).is_some_and(|name| names.contains(name))
                && !rest[length..].starts_with(is_plain)
        };
        lengths.range(..=rest.len()).rev().copied().find(is_known)
    };
    let (mut quoted, mut edits) = (FxHashSet::default(), Vec::new());
    for (range, line) in lines(text) {
        let mut at = 0;
        while let Some(sigil) = next_sigil(line, at) {
            at = sigil + 1;
            let Some(length) = known_length(&line[at..]).or_else(|| path_length(&line[at..])) else {
                continue;
            };
            quoted.insert(&line[at..at + length]);
            edits.extend([at, at + length].map(|end| (range.start + end..range.start + end, "\"")));
            at += length;
        }
    }
    (!quoted.is_empty()).then(|| (edited(text, edits), quoted.len()))
}

fn is_plain(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "-$._".contains(letter)
}

fn needs_quotes(name: &str) -> bool {
    !name.contains('"') && !name.chars().all(is_plain)
}

/// The next `@` or `$` outside strings and comments.
fn next_sigil(line: &str, mut from: usize) -> Option<usize> {
    loop {
        let at = from + line[from..].find(['@', '$', '"', ';'])?;
        from = match line.as_bytes()[at] {
            b';' => return None,
            b'"' => at + 2 + line[at + 1..].find('"')?,
            b'$' if line[..at].ends_with(is_plain) => at + 1,
            _ => return Some(at),
        };
    }
}

/// The name that a line defines or calls. Only there does the line show where it ends.
fn delimited_name(line: &str) -> Option<&str> {
    if let Some(rest) = line.strip_prefix(['@', '$']) {
        return Some(rest.split_once(" = ")?.0);
    }
    let sigil = next_sigil(line, 0)?;
    let mut words = line[..sigil].split(' ');
    let is_function = words.any(|word| ["define", "declare", "call", "invoke"].contains(&word));
    let is_argument = line[..sigil].matches('(').count() > line[..sigil].matches(')').count();
    function_name(&line[sigil + 1..]).filter(|_| is_function && !is_argument)
}

/// Up to the list of arguments, which is the first pair of parentheses that nothing of a name follows.
fn function_name(rest: &str) -> Option<&str> {
    let (mut depth, mut angles, mut opening) = (0usize, 0usize, 0);
    for (at, letter) in rest.char_indices() {
        let is_operator = || rest[..at].trim_end_matches(['<', '>', '=', '-']).ends_with("operator");
        match letter {
            '<' if depth == 0 && !is_operator() => angles += 1,
            '>' if depth == 0 && !is_operator() && !rest[..at].ends_with('-') => {
                angles = angles.saturating_sub(1)
            }
            '(' => {
                opening = if depth == 0 { at } else { opening };
                depth += 1;
            }
            ')' => {
                depth = depth.checked_sub(1)?;
                let goes_on = CONTINUATIONS.iter().any(|next| rest[at + 1..].starts_with(next));
                if depth == 0 && angles == 0 && (!goes_on || rest[at + 1..].starts_with(" [ ")) {
                    return Some(&rest[..opening]);
                }
            }
            _ => {}
        }
    }
    None
}

/// Of `geo::count`, for a variable whose definition is not in the text.
fn path_length(rest: &str) -> Option<usize> {
    let length = rest.find(|letter| !is_plain(letter) && letter != ':').unwrap_or(rest.len());
    rest[..length].contains("::").then_some(length)
}
