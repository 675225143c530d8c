//! A test's lines, and which of them a cut keeps.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use super::code::Piece;

#[derive(Clone, Copy, Default)]
struct Fate {
    is_kept: bool,
    /// Whether it lies in a piece of code, and not between two.
    is_code: bool,
    /// The column at which a check's comment starts, and whether the check is kept.
    check: Option<(usize, bool)>,
}

/// A line is known by its index.
#[derive(Clone)]
pub struct Draft<'a> {
    lines: Vec<&'a str>,
    starts: Vec<usize>,
    fates: Vec<Fate>,
}

impl<'a> Draft<'a> {
    /// Keeps the needed pieces, each with the comments above it.
    pub fn new(text: &'a str, pieces: &[Piece]) -> Self {
        let lines: Vec<_> = text.lines().collect();
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).take(lines.len());
        let mut draft = Self { starts: starts.collect(), fates: vec![Fate::default(); lines.len()], lines };
        let mut next = 0;
        for piece in pieces.iter().filter(|piece| !piece.range.is_empty()) {
            let (first, last) = draft.lines_of(&piece.range).into_inner();
            for index in next.min(first)..=last {
                draft.fates[index].is_kept |= piece.is_needed;
                draft.fates[index].is_code |= index >= first;
            }
            next = last + 1;
        }
        draft
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    pub fn lines_of(&self, range: &Range<usize>) -> RangeInclusive<usize> {
        self.line_at(range.start)..=self.line_at(range.end - 1)
    }

    pub fn keep_lines(&mut self, lines: RangeInclusive<usize>, is_kept: bool) {
        self.fates[lines].iter_mut().for_each(|fate| fate.is_kept = is_kept);
    }

    /// Keeps lit's directives, and the comments at the top up to the first blank line or check after a `RUN:`.
    pub fn keep_head(&mut self, first_run: usize) {
        let is_comment = |index: &usize| self.lines[*index].trim_start().starts_with(';');
        let mut after = first_run..self.lines.len();
        let end = after.find(|index| !is_comment(index) || self.fates[*index].check.is_some());
        let is_top = !self.fates[..first_run].iter().any(|fate| fate.is_code);
        for (index, (line, fate)) in self.lines.iter().zip(&mut self.fates).enumerate() {
            let is_for_lit = fate.check.is_none() && irpad_lit::keywords().any(|word| line.contains(word));
            fate.is_kept |= (is_top && end.is_none_or(|end| index < end))
                || (is_for_lit && line.trim_start().starts_with(';'));
        }
    }

    /// A check is kept or dropped apart from any code on its line.
    pub fn keep_check(&mut self, offset: usize, is_kept: bool) {
        let index = self.line_at(offset);
        let before = &self.lines[index][..offset - self.starts[index]];
        let code = before.rfind(';').map_or("", |at| before[..at].trim_end_matches([';', ' ', '\t']));
        let is_alone = code.trim_start().starts_with(';');
        self.fates[index].check = Some((if is_alone { 0 } else { code.len() }, is_kept));
    }

    /// Whether a directive on this line is in the cut.
    pub fn keeps_check_on(&self, index: usize) -> bool {
        self.fates[index].check.map_or(self.fates[index].is_kept, |(_, is_kept)| is_kept)
    }

    /// The text, and the index that each of its lines had. Blank lines between pieces become one.
    pub fn write(&self, idle_prefixes: &BTreeSet<String>) -> (String, Vec<usize>) {
        let (mut text, mut indices, mut blank) = (String::new(), Vec::new(), None);
        for (index, (line, fate)) in self.lines.iter().zip(&self.fates).enumerate() {
            if line.trim().is_empty() && !(fate.is_code && fate.is_kept) {
                blank = Some(index).filter(|_| !indices.is_empty());
                continue;
            }
            let kept = match (fate.check, fate.is_kept) {
                (None | Some((_, true)), true) => line,
                (Some((column, true)), false) => &line[column..],
                (Some((column @ 1.., false)), true) => &line[..column],
                _ => continue,
            };
            for (index, line) in blank.take().map(|index| (index, "")).into_iter().chain([(index, kept)]) {
                text.extend([line, "\n"]);
                indices.push(index);
            }
        }
        // FileCheck refuses a prefix without a directive. Only a `NOT` leaves the ranges of the others as they are.
        for prefix in idle_prefixes {
            text += &format!("; {prefix}-NOT: this prefix is only for other functions\n");
        }
        (text, indices)
    }
}
