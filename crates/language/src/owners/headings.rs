//! The lines that start a function in a tool's output, and the patterns that are written for such lines.

use std::borrow::Cow;
use std::ops::Range;

use irpad_source::Span;
use irpad_syntax::lexer::{Lexer, unescape};
use rustc_hash::FxHashMap;

use crate::outline::{Entity, Outline};

/// Those that a test defines.
pub struct Functions<'a> {
    pub text: &'a str,
    /// From each `define` through its `}`, in order.
    pub extents: Vec<Range<usize>>,
    /// Where they start. The parts of a `split-file` test may share a name.
    by_name: FxHashMap<Cow<'a, [u8]>, Vec<usize>>,
}

/// An output, divided among the functions that it was made from.
pub struct Sections(Vec<(Range<usize>, Option<usize>)>);

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-$._".contains(c)
}

fn leading_name(text: &str) -> &str {
    &text[..text.find(|c| !is_name_char(c)).unwrap_or(text.len())]
}

/// The name of the global that a text starts with.
fn global_name(text: &str) -> Cow<'_, [u8]> {
    let spelling = &text.as_bytes()[Lexer::new(text.as_bytes()).next().span.range()];
    unescape(spelling.get(1..).unwrap_or_default())
}

impl<'a> Functions<'a> {
    pub fn new(outline: &Outline<'a>) -> Self {
        let (mut extents, mut by_name) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
        for Entity { tokens, name, body } in outline.functions() {
            let end = body.as_ref().and_then(|body| body.close).map_or(tokens.end, |close| close + 1);
            let extent = outline.extent(&(tokens.start..end)).range();
            if let Some(name) = name {
                by_name.entry(global_name(outline.spelling(*name))).or_default().push(extent.start);
            }
            extents.push(extent);
        }
        Self { text: outline.text, extents, by_name }
    }

    /// Of several with one name, the one in `near` or else the closest to it.
    fn named(&self, name: &[u8], near: &Range<usize>) -> Option<usize> {
        let distance = |start: &usize| near.start.saturating_sub(*start).max(start.saturating_sub(near.end));
        self.by_name.get(name)?.iter().copied().min_by_key(distance)
    }

    /// The first function whose name a text holds, with its `@`.
    pub fn mentioned_in(&self, text: &str, near: &Range<usize>) -> Option<usize> {
        text.match_indices('@').find_map(|(at, _)| self.named(&global_name(&text[at..]), near))
    }

    /// The first function whose name is a word of a text.
    pub fn word_in(&self, text: &str, near: &Range<usize>) -> Option<usize> {
        text.split(|c| !is_name_char(c)).find_map(|word| self.named(word.as_bytes(), near))
    }

    /// The function that a line of assembly, of MIR or of an analysis starts: `f:`, `name: f`, `for function 'f'`.
    pub fn heading(&self, line: &str, near: &Range<usize>) -> Option<usize> {
        let named = |name: &str| self.named(name.as_bytes(), near);
        let label = Some(leading_name(line)).filter(|label| line[label.len()..].starts_with(':'));
        let announced = line.strip_prefix("name:").or_else(|| Some(line.split_once("unction")?.1));
        let announced = announced.filter(|rest| !rest.starts_with(is_name_char));
        let announced =
            announced.map(|rest| leading_name(rest.trim_start_matches([' ', ':', '\'', '"', '@'])));
        // Darwin puts `_` before a symbol, and AIX a dot.
        announced
            .and_then(named)
            .or_else(|| named(label?))
            .or_else(|| named(label?.strip_prefix(['_', '.'])?))
    }

    /// `source` is the part of the test that the output was made from.
    pub fn sections(&self, output: &str, source: Option<&Range<usize>>) -> Sections {
        let near = source.unwrap_or(&(0..0));
        let mut sections: Vec<(Range<usize>, _)> = Vec::new();
        // The last section is open until its `}` or, if it has no braces, until the next one.
        let (mut is_open, mut is_in_braces) = (false, false);
        let (mut start, mut comments_start) = (0, 0);
        for line in output.split_inclusive('\n') {
            let end = start + line.len();
            if line.starts_with("define ") {
                let name = line.find('@').map(|at| global_name(&line[at..])).unwrap_or_default();
                // What a pass splits off is named after the function that it came from: `f.cold.1`.
                let stem = || self.named(name.split(|&byte| byte == b'.').next()?, near);
                if let Some((last, _)) = sections.last_mut() {
                    last.end = last.end.min(comments_start).max(last.start);
                }
                sections.push((comments_start..end, self.named(&name, near).or_else(stem)));
                (is_open, is_in_braces) = (true, true);
            } else if !is_in_braces
                && !line.starts_with(['@', '!', '%'])
                && let Some(function) = self.heading(line, near)
                && !(is_open && sections.last().is_some_and(|last| last.1 == Some(function)))
            {
                sections.push((start..end, Some(function)));
                (is_open, comments_start) = (true, end);
            } else if let Some((last, _)) = sections.last_mut().filter(|_| is_open) {
                last.end = end;
                if is_in_braces && line.starts_with('}') {
                    (is_open, is_in_braces) = (false, false);
                }
            }
            if !line.starts_with("; ") || line.starts_with("; ModuleID") {
                comments_start = end;
            }
            start = end;
        }
        Sections(sections)
    }
}

impl Sections {
    /// The function in which a match starts, or `Some(None)` outside them all. `None` if that cannot be told.
    pub fn owner_at(&self, found: Span) -> Option<Option<usize>> {
        let start = found.start as usize;
        let next = self.0.partition_point(|(section, _)| section.end <= start);
        match self.0.get(next) {
            _ if self.0.is_empty() || found.is_empty() => None,
            Some((section, function)) if section.start <= start => function.map(Some),
            _ => Some(None),
        }
    }

    /// The functions that lie wholly in a stretch.
    pub fn within(&self, stretch: Span) -> impl Iterator<Item = usize> {
        let first = self.0.partition_point(|(section, _)| section.start < stretch.start as usize);
        let inside =
            self.0[first..].iter().take_while(move |(section, _)| section.end <= stretch.end as usize);
        inside.filter_map(|(_, function)| *function)
    }
}
