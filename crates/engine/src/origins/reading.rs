//! What an editor draws on a listing: its changes, the lines that it has lost, and what it hides.

use std::ops::Range;

use irpad_protocol::reading::{Reading, Style};
use irpad_source::LineIndex;

use super::compare::Comparison;
use super::listing::Listing;
use super::structure;
use super::tokens::{annotations, is_annotation};
use crate::diff::counts;
use crate::opt::is_ir;

/// Without origins, how many new lines are tried as the successor of a removed one.
const MAX_TRIED_LINES: usize = 20;

/// An old line that a diff shows.
struct Removal {
    old: usize,
    above: usize,
    /// The new line that does its job.
    successor: Option<usize>,
}

/// For a text that is compared with nothing.
pub fn plain(text: &str, style: Style) -> Reading {
    let index = LineIndex::new(text.as_bytes());
    let mut reading = Reading { length: index.utf16_offset(text.len() as u32), ..Reading::default() };
    if style.terse && is_ir(text.as_bytes()) {
        hide(&mut reading, text, &index);
    }
    reading
}

/// For texts of which nothing else is known.
pub fn between(old: &str, new: &str, style: Style) -> Reading {
    let (old, new) = (Listing::new(old, &[]), Listing::new(new, &[]));
    compared(&Comparison::by_structure(&old, &new, &structure::partners(&old, &new)), style)
}

pub fn compared(comparison: &Comparison, style: Style) -> Reading {
    let Comparison { old, new, changed, kept, .. } = comparison;
    let mut reading = plain(new.text, style);
    reading.changed = (1..).zip(changed).filter(|(_, changed)| **changed).map(|(line, _)| line).collect();
    reading.gone = old.lines.iter().filter(|line| counts(line.text)).count() - kept.iter().flatten().count();
    if style.diff {
        show_removals(&mut reading, comparison, style.terse);
    }
    reading
}

fn hide(reading: &mut Reading, text: &str, index: &LineIndex) {
    let mut is_folding = false;
    for (number, line) in (1..).zip(text.split('\n')).filter(|(_, line)| !line.is_empty()) {
        let was_folding = std::mem::replace(&mut is_folding, is_annotation(line));
        if !is_folding {
            let start = index.line_span(number as u32).start as usize;
            reading.hidden.extend(offsets(index, start, annotations(line)));
        } else if let Some(last) = reading.folded.last_mut().filter(|_| was_folding && !line.starts_with(';'))
        {
            *last = number;
        } else {
            reading.folded.extend([number; 2]);
        }
    }
}

fn show_removals(reading: &mut Reading, comparison: &Comparison, terse: bool) {
    let index = LineIndex::new(comparison.new.text.as_bytes());
    for Removal { old, above, successor } in removals(comparison) {
        let text = comparison.old.lines[old].text;
        let [lost, gained] = successor.map(|new| comparison.differences(old, new)).unwrap_or_default();
        let start = successor.map_or(0, |new| comparison.new.lines[new].start);
        reading.differences.extend(offsets(&index, start, gained));
        if !(terse && is_annotation(text)) {
            let hidden = if terse { annotations(text) } else { Vec::new() };
            reading.removed.push((above + 1, pieces(text, &lost, &hidden)));
        }
    }
}

fn offsets(index: &LineIndex, start: usize, ranges: Vec<Range<usize>>) -> impl Iterator<Item = u32> {
    ranges
        .into_iter()
        .flat_map(|range| [range.start, range.end])
        .map(move |at| index.utf16_offset((start + at) as u32))
}

/// Each old line goes above the first line that was made for it, as far as the order of both texts allows.
fn removals(comparison: &Comparison) -> Vec<Removal> {
    let Comparison { old, new, kept, source, changed } = comparison;
    let mut heirs = vec![None; old.lines.len()];
    for (line, source) in source.iter().enumerate().filter_map(|(line, source)| Some((line, (*source)?))) {
        heirs[source].get_or_insert([line; 2])[1] = line;
    }
    let mut kept = kept.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new))).peekable();
    let (mut removals, mut above, mut unclaimed) = (Vec::new(), 0, 0);
    for (index, line) in old.lines.iter().enumerate().filter(|(_, line)| counts(line.text)) {
        if let Some((_, now)) = kept.next_if(|&(old, _)| old == index) {
            removals.extend(changed[now].then_some(Removal { old: index, above: now, successor: Some(now) }));
            (above, unclaimed) = (now + 1, now + 1);
            continue;
        }
        let end = kept.peek().map_or(new.lines.len(), |&(_, next)| next);
        let starts_alike = |&at: &usize| {
            let other = &new.lines[at];
            other.value().is_none() && source[at].is_none() && other.words().next() == line.words().next()
        };
        let [first, successor] = match heirs[index] {
            Some(heirs) => heirs.map(Some),
            None => [(unclaimed..end).take(MAX_TRIED_LINES).find(starts_alike); 2],
        };
        above = first.filter(|first| (above..end).contains(first)).unwrap_or(above);
        let successor = successor.filter(|successor| (unclaimed..end).contains(successor));
        unclaimed = successor.map_or(unclaimed, |successor| successor + 1);
        removals.push(Removal { old: index, above, successor });
    }
    removals
}

/// Cuts a line at the ends of each difference, and leaves out what is hidden.
fn pieces(text: &str, differences: &[Range<usize>], hidden: &[Range<usize>]) -> Vec<String> {
    let cuts = differences.iter().flat_map(|range| [range.start, range.end]).chain([text.len()]);
    let (mut hidden, mut at) = (hidden.iter().peekable(), 0);
    let piece = |end: usize| {
        let mut piece = String::new();
        while let Some(range) = hidden.peek().filter(|range| range.start < end) {
            piece += &text[at.min(range.start)..range.start];
            at = range.end;
            if hidden.next_if(|range| range.end <= end).is_none() {
                break;
            }
        }
        piece += &text[at.min(end)..end];
        at = at.max(end);
        piece
    };
    cuts.map(piece).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn hidden_text_may_cross_the_ends_of_differences() {
        assert_eq!(super::pieces("0123456789", &[1..3, 4..8], &[2..5, 6..7]), ["0", "1", "", "57", "89"]);
    }
}
