//! The line that a failed pattern most likely meant, and how the two differ.

use std::ops::Range;

use irpad_regex::{Case, Matcher, Regex};
use irpad_source::{ColdSort, Fuel, Span};

use super::align::{Pairing, Relation, Symbol, align};
use crate::checks::{Body, Capture, Directive, Piece};
use crate::search::Searcher;

/// How many of the likeliest lines are aligned with the pattern.
const SHORTLIST: usize = 6;
/// As a share of the pattern.
const HEADING_COST: f32 = 0.3;
/// A larger table is not filled in: such a line is not compared.
const MAX_CELLS: usize = 1 << 21;
const MAX_SYMBOLS: usize = 4096;

/// A pattern with its variables filled in and a hole for each run of regexes.
pub struct Template<'a> {
    symbols: Vec<Symbol>,
    /// For each symbol: the pieces that it comes from, and its place in the check file.
    origins: Vec<(&'a [Piece], Span)>,
    is_whole_line: bool,
}

/// A line compared with a template. Ranges are of the canonical input.
#[derive(Debug)]
pub struct Comparison {
    pub line: Range<usize>,
    /// The part of the line that lines up with the pattern.
    pub aligned: Range<usize>,
    pub differences: Vec<Difference>,
    /// What the pattern's definitions would capture.
    pub captures: Vec<(Piece, Span)>,
    /// The share of the pattern that differs, from 0.
    pub error: f32,
}

#[derive(Debug)]
pub struct Difference {
    pub found: Range<usize>,
    pub expected: Vec<u8>,
    pub place: Span,
    /// The `[[…]]` or `{{…}}` that it lies within.
    pub piece: Option<Piece>,
}

impl<'a> Template<'a> {
    pub fn new(directive: &Directive, searcher: &Searcher<'a>) -> Option<Self> {
        let all = searcher.checks.pieces_of(directive);
        let is_whole_line = all.len() > 2 && all[0].span.is_empty();
        let pieces = if is_whole_line { &all[1..all.len() - 1] } else { all };
        let text = |piece: &Piece| searcher.text_of(piece).ok().filter(|text| !text.is_empty());
        let mut template = Self { symbols: Vec::new(), origins: Vec::new(), is_whole_line };
        for run in pieces.chunk_by(|a, b| text(a).is_none() && text(b).is_none()) {
            let span = run[0].span.to(run[run.len() - 1].span);
            let Some(bytes) = text(&run[0]) else {
                template.symbols.push(Symbol::Hole);
                template.origins.push((run, span));
                continue;
            };
            template.symbols.extend(bytes.iter().map(|&byte| Symbol::Byte(byte)));
            let place = |at: usize| if run[0].body == Body::Text { Span::new(at, at + 1) } else { span };
            template.origins.extend((0..bytes.len()).map(|index| (run, place(span.start as usize + index))));
        }
        (template.weight() > 0 && template.symbols.len() <= MAX_SYMBOLS).then_some(template)
    }

    fn weight(&self) -> usize {
        self.symbols.iter().filter(|&&symbol| symbol != Symbol::Hole).count()
    }

    /// The closest line in `range`; of equals, the first.
    pub fn nearest(&self, range: Range<usize>, searcher: &Searcher, effort: &mut Fuel) -> Option<Comparison> {
        effort.burn(range.len() as u64).ok()?;
        let mut shortlist = self.ranked(searcher.input, range);
        let is_indented = |line: &Range<usize>| matches!(searcher.input[line.start], b' ' | b'\t');
        shortlist.cold_sort_by_key(|(shared, line)| std::cmp::Reverse((*shared, is_indented(line))));
        let compared = shortlist
            .into_iter()
            .take(SHORTLIST)
            .filter_map(|(_, line)| self.compare(line, searcher, effort));
        // A pattern that starts with a word which a heading or a comment lacks is more likely meant for the code below.
        let cost = |found: &Comparison| {
            let starts_otherwise =
                found.differences.first().is_some_and(|first| first.found.start <= found.aligned.start);
            found.error + if starts_otherwise && !is_indented(&found.line) { HEADING_COST } else { 0.0 }
        };
        compared.min_by(|a, b| cost(a).total_cmp(&cost(b)).then(a.line.start.cmp(&b.line.start)))
    }

    /// Each line, with how many of the pattern's pairs of neighbouring bytes it has.
    fn ranked(&self, input: &[u8], range: Range<usize>) -> Vec<(usize, Range<usize>)> {
        const ABSENT: usize = usize::MAX;
        // Setting bit 5 folds the case.
        let slot = |a: u8, b: u8| (usize::from(a | 32) * 67 + usize::from(b | 32)) % 4096;
        let mut last_seen_at = vec![ABSENT; 4096];
        for pair in self.symbols.windows(2) {
            if let [Symbol::Byte(a), Symbol::Byte(b)] = *pair {
                last_seen_at[slot(a, b)] = ABSENT - 1;
            }
        }
        let (mut start, mut lines) = (range.start, Vec::new());
        for line in input[range].split(|&byte| byte == b'\n') {
            let is_new = |pair: &&[u8]| {
                let seen = &mut last_seen_at[slot(pair[0], pair[1])];
                *seen != ABSENT && std::mem::replace(seen, start) != start
            };
            let shared = line.windows(2).filter(is_new).count();
            lines.extend((shared > 0).then_some((shared, start..start + line.len())));
            start += line.len() + 1;
        }
        lines
    }

    pub fn compare(
        &self,
        mut line: Range<usize>,
        searcher: &Searcher,
        effort: &mut Fuel,
    ) -> Option<Comparison> {
        let options = &searcher.checks.options;
        if !options.strict_whitespace && self.is_whole_line {
            let text = &searcher.input[line.clone()];
            line.start += text.len() - text.trim_ascii_start().len();
            line.end = line.start + text.trim_ascii().len();
        }
        let cells = Some((line.len() + 1).saturating_mul(self.symbols.len() + 1))
            .filter(|&cells| cells <= MAX_CELLS)?;
        effort.burn(cells as u64).ok()?;
        let same = |a: u8, b: u8| a == b || options.ignore_case && a.eq_ignore_ascii_case(&b);
        let mut pairings = align(&self.symbols, &searcher.input[line.clone()], self.is_whole_line, same);
        for pairing in &mut pairings {
            pairing.text = line.start + pairing.text.start..line.start + pairing.text.end;
        }
        let aligned = pairings.first()?.text.start..pairings.last()?.text.end;
        let mut comparison =
            Comparison { line, aligned, differences: Vec::new(), captures: Vec::new(), error: 0.0 };
        let mut edits = 0;
        for mut pairing in joined_within_words(pairings, searcher.input) {
            match pairing.relation {
                Relation::Same => continue,
                Relation::Hole if self.fill(&pairing, &mut comparison, searcher, effort) => continue,
                Relation::Hole => edits += 2,
                // Text that was only added leaves the pattern easy to recognise.
                Relation::Differs => edits += pairing.symbols.len().max(pairing.text.len().div_ceil(3)),
            }
            self.claim_neighbour(&mut pairing, &mut comparison, searcher.input);
            comparison.differences.push(self.difference(pairing, searcher));
        }
        comparison.error = edits as f32 / self.weight() as f32;
        Some(comparison)
    }

    /// Whether a hole's regexes match its text. At either end of the pattern they have the rest of the line.
    fn fill(
        &self,
        hole: &Pairing,
        comparison: &mut Comparison,
        searcher: &Searcher,
        effort: &mut Fuel,
    ) -> bool {
        let is_open = |is_at_end: bool| is_at_end && !self.is_whole_line;
        let (opens_left, opens_right) =
            (is_open(hole.symbols.start == 0), is_open(hole.symbols.end == self.symbols.len()));
        let start = if opens_left { comparison.line.start } else { hole.text.start };
        let end = if opens_right { comparison.line.end } else { hole.text.end };

        let mut regex = Regex::empty(searcher.checks.options.case());
        let push = |regex: &mut Regex, source: &str| {
            Regex::new(source.as_bytes(), Case::Exact).map(|part| regex.push(&part))
        };
        _ = push(&mut regex, if opens_left { "()" } else { "^" });
        let mut marks = Vec::new();
        for piece in self.origins[hole.symbols.start].0 {
            let start = regex.mark();
            let is_known = match piece.body {
                Body::BackReference(variable, _) => {
                    let mut captures = comparison.captures.iter().rev();
                    let captured = captures.find(|(piece, _)| piece.capture == Capture::Variable(variable));
                    captured.map(|(_, span)| regex.push_text(&searcher.input[span.range()])).is_some()
                }
                _ => searcher.push_body(piece, &mut regex).is_ok(),
            };
            if !is_known {
                _ = push(&mut regex, ".*");
            }
            marks.push((*piece, start..regex.mark()));
        }
        _ = push(&mut regex, if opens_right { "()" } else { "$" });

        let mut matcher = Matcher::default();
        let Ok(Some(found)) = matcher.find(&regex, &searcher.input[start..end], effort) else { return false };
        comparison.aligned =
            comparison.aligned.start.min(start + found.start)..comparison.aligned.end.max(start + found.end);
        let place = |mark| start + matcher.position(mark);
        comparison.captures.extend(
            marks.into_iter().map(|(piece, marks)| (piece, Span::new(place(marks.start), place(marks.end)))),
        );
        true
    }

    /// A mismatch at an end of the pattern lines up with as little text as it can, but the word there is to
    /// blame.
    fn claim_neighbour(&self, pairing: &mut Pairing, comparison: &mut Comparison, input: &[u8]) {
        let Comparison { line, aligned, captures, .. } = comparison;
        if pairing.symbols.start == 0 {
            pairing.text.start -= input[line.start..pairing.text.start]
                .iter()
                .rev()
                .take_while(|&&byte| is_in_word(byte))
                .count();
        }
        if pairing.symbols.end == self.symbols.len() {
            pairing.text.end +=
                input[pairing.text.end..line.end].iter().take_while(|&&byte| is_in_word(byte)).count();
        }
        *aligned = aligned.start.min(pairing.text.start)..aligned.end.max(pairing.text.end);
        if pairing.relation == Relation::Hole
            && let [piece] = self.origins[pairing.symbols.start].0
        {
            captures.push((*piece, pairing.text.clone().into()));
        }
    }

    fn difference(&self, pairing: Pairing, searcher: &Searcher) -> Difference {
        let origins = &self.origins[pairing.symbols.clone()];
        let place = match (origins.first(), origins.last(), self.origins.get(pairing.symbols.start)) {
            (Some(first), Some(last), _) => first.1.to(last.1),
            (_, _, Some(next)) => Span::at(next.1.start as usize),
            _ => Span::at(self.origins[self.origins.len() - 1].1.end as usize),
        };
        let byte = |symbol: &Symbol| if let Symbol::Byte(byte) = *symbol { Some(byte) } else { None };
        let expected = match pairing.relation {
            Relation::Hole => searcher.checks.bytes(place).to_vec(),
            _ => self.symbols[pairing.symbols].iter().filter_map(byte).collect(),
        };
        let piece = origins.first().map(|(pieces, _)| pieces[0]);
        let piece = piece.filter(|piece| {
            piece.body != Body::Text && (pairing.relation == Relation::Hole || piece.span == place)
        });
        Difference { found: pairing.text, expected, place, piece }
    }
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.%@$#!-".contains(&byte)
}

/// Letters that two different words happen to share are no likeness worth showing.
fn joined_within_words(pairings: Vec<Pairing>, input: &[u8]) -> Vec<Pairing> {
    let mut joined: Vec<Pairing> = Vec::new();
    for pairing in pairings {
        if let [.., first, between] = &mut joined[..]
            && [first.relation, between.relation, pairing.relation]
                == [Relation::Differs, Relation::Same, Relation::Differs]
            && input[between.text.clone()].iter().all(|&byte| is_in_word(byte))
        {
            (first.symbols.end, first.text.end) = (pairing.symbols.end, pairing.text.end);
            joined.pop();
        } else {
            joined.push(pairing);
        }
    }
    joined
}
