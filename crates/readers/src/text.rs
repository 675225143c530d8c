//! Lines, and the words of a note.

use std::ops::Range;

/// Each line without its end, and where it lies with its end.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> + Clone {
    text.split_inclusive('\n').scan(0, |end, line| {
        let start = std::mem::replace(end, *end + line.len());
        Some((start..*end, line.trim_end_matches(['\r', '\n'])))
    })
}

/// How many `RUN:` lines are the text's own. Those that a log quotes stand behind a number, a bar or other words.
pub fn run_lines(text: &str) -> usize {
    let is_own = |&at: &usize| {
        let mut before = text[..at].chars().rev().take_while(|&letter| letter != '\n');
        let is_marker = |letter: char| !letter.is_alphanumeric() && !"|'".contains(letter);
        let follows_word = ["REM ", "C ", "dnl "].iter().any(|marker| text[..at].ends_with(marker));
        (follows_word || before.all(is_marker)) && !text[at..].starts_with("RUN: at line ")
    };
    memchr::memmem::find_iter(text.as_bytes(), "RUN:").filter(is_own).count()
}

/// Whether a line starts something that a module has at its top level.
pub fn starts_entity(line: &str) -> bool {
    const KEYWORDS: [&str; 8] = [
        "define ",
        "declare ",
        "attributes #",
        "source_filename",
        "target triple",
        "target datalayout",
        "module asm",
        "uselistorder",
    ];
    KEYWORDS.iter().any(|keyword| line.starts_with(keyword))
        || (line.starts_with(['%', '@', '$', '!', '^']) && line.contains(" = "))
}

/// The number that a text starts with, and the rest. No line number or count has ten digits, so none overflows.
pub fn split_number(text: &str) -> Option<(usize, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (digits.len() < 10).then_some((digits.parse().ok()?, rest))
}

/// "1 line", "2 passes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "a", "a and b", or "a, b and c".
pub fn listed(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The edits are in the order of the text. One that overlaps an earlier one is cut short.
pub fn edited<'a>(text: &str, edits: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        result.extend([&text[copied..range.start.max(copied)], replacement]);
        copied = range.end.max(copied);
    }
    result + &text[copied..]
}
