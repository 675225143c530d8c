//! FileCheck's error, and the dump of its input.

use irpad_protocol::pasted::{Failure, InputDump};

use super::{Entry, Unread, messages, section};
use crate::text::split_number;

const COMPLAINTS: [&str; 5] = [
    "expected string not found in input",
    "excluded string found in input",
    "is not on the line after the previous match",
    "is on the same line as previous match",
    "is not on the same line as the previous match",
];

pub(super) struct Checked {
    /// "line 3: CHECK-NEXT: expected string not found in input".
    pub error: String,
    /// The failed directive's name, its line's number and that line, with one space for each run of them.
    pub directive: String,
    pub line: usize,
    pub quoted: String,
    pub input: Option<InputDump>,
    /// Where the messages start and end among the lines.
    pub start: usize,
    pub end: usize,
}

impl Checked {
    pub fn read(lines: &[&str]) -> Option<Self> {
        let (start, (line, message)) =
            lines.iter().enumerate().find_map(|(at, line)| Some((at, complaint(line)?)))?;
        let position =
            |wanted: &str| Some(start + lines[start..].iter().position(|line| line.starts_with(wanted))?);
        Some(Self {
            error: format!("line {line}: {message}"),
            directive: message.split(':').next()?.into(),
            line,
            quoted: single_spaced(lines.get(start + 1)?),
            input: position("<<<<<<").map(|at| input(&lines[at + 1..])),
            start,
            end: position("Input file: ").unwrap_or(lines.len()),
        })
    }
}

pub fn single_spaced(line: &str) -> String {
    Vec::from_iter(line.split_whitespace()).join(" ")
}

/// The line's number and the message of `a.ll:3:15: error: …`.
fn complaint(line: &str) -> Option<(usize, &str)> {
    let (place, message) = line.split_once(": error: ")?;
    let number = place.rsplit(':').nth(1)?.parse().ok()?;
    COMPLAINTS.iter().any(|complaint| message.contains(complaint)).then_some((number, message))
}

/// For a FileCheck that ran without lit.
pub(super) fn entry(line: &str, unread: &mut Unread) -> Option<Entry> {
    complaint(line)?;
    let mut has_ended = false;
    let rest = section(unread, |line| std::mem::replace(&mut has_ended, line.starts_with(">>>>>>")));
    let lines = [&[line], &rest[..]].concat();
    let checked = Checked::read(&lines)?;
    let failure = Failure {
        cause: checked.error.clone(),
        messages: messages(&lines[..checked.end]),
        input: checked.input.clone(),
        ..Failure::default()
    };
    Some(Entry { failure, checked: Some(checked), ..Entry::default() })
}

/// The dump shows a line's end as a space, and marks lines that it leaves out with dots.
fn input(dump: &[&str]) -> InputDump {
    let end = dump.iter().position(|line| line.starts_with(">>>>>>"));
    let dump = &dump[..end.unwrap_or(dump.len())];
    let numbered = |line: &'_ str| {
        let (number, rest) = split_number(line.trim_start_matches(' '))?;
        Some((number, line.len() - rest.strip_prefix(':')?.len()))
    };
    let rows = dump.iter().filter_map(|line| numbered(line).map(|(number, at)| (number, &line[at..])));
    let rows = Vec::from_iter(rows.map(|(number, row)| (number, row.strip_prefix(' ').unwrap_or(row))));
    // Mail programs and web pages drop the spaces at the ends of lines.
    let has_line_ends = rows.iter().rev().skip(1).all(|(_, row)| row.ends_with(' '));
    let (mut text, mut is_whole, mut last) = (String::new(), true, 0);
    for (index, &(number, row)) in rows.iter().enumerate() {
        if number != last + 1 {
            text += &format!("[lines {} to {} are not in the log]\n", last + 1, number.saturating_sub(1));
            is_whole = false;
        }
        last = number;
        match row.strip_suffix(' ') {
            Some(row) if has_line_ends => text.extend([row, "\n"]),
            _ if index + 1 == rows.len() && (has_line_ends || row.is_empty()) => text += row,
            _ => text.extend([row, "\n"]),
        }
    }
    if end.is_none() || dump.last().is_some_and(|line| line.trim() == ".") {
        text += "[the rest is not in the log]\n";
        is_whole = false;
    }
    InputDump { text, is_whole }
}
