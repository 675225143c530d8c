//! `FILE:LINE:COL: error: …`, with the line and a caret.

use std::cell::OnceCell;
use std::ops::Range;

use irpad_source::{LineIndex, Span};

use super::paint::{Painter, Style};

const TAB_STOP: usize = 8;

#[derive(Clone, Copy)]
pub enum Level {
    Error,
    Remark,
    Note,
}

pub struct Source<'a> {
    name: &'a str,
    pub text: &'a [u8],
    /// The offset by which the text's first byte is known.
    base: usize,
    /// A run that passes in silence never needs it.
    lines: OnceCell<LineIndex<'a>>,
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: &'a [u8], base: usize) -> Self {
        Self { name, text, base, lines: OnceCell::new() }
    }

    pub fn holding(sources: &[Self], span: Span) -> &Self {
        &sources[sources.partition_point(|source| source.base <= span.start as usize) - 1]
    }

    /// The line of `at`, and how many bytes stand before it there. A lone CR starts the count again.
    pub fn position(&self, at: usize) -> (usize, usize) {
        let at = at - self.base;
        let position = self.lines.get_or_init(|| LineIndex::new(self.text)).position(at as u32);
        let before = &self.text[at + 1 - position.column as usize..at];
        (position.line as usize, before.len() - memchr::memrchr(b'\r', before).map_or(0, |cr| cr + 1))
    }

    pub fn point(&self, out: &mut Painter, at: usize, level: Level, message: impl AsRef<[u8]>) {
        self.underline(out, at..at, level, message);
    }

    pub fn underline(&self, out: &mut Painter, range: Range<usize>, level: Level, message: impl AsRef<[u8]>) {
        let (line, column) = self.position(range.start);
        out.paint(Style::BOLD, format!("{}:{line}:{}: ", self.name, column + 1));
        match level {
            Level::Error => out.paint(Style::RED, "error: "),
            Level::Remark => out.paint(Style::BLUE, "remark: "),
            Level::Note => out.paint(Style::GREY, "note: "),
        }
        out.paint(Style::BOLD, [message.as_ref(), b"\n"].concat());

        let rest = &self.text[range.start - self.base - column..];
        let text = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        out.write(with_tabs_expanded(text, text.iter().map(|&byte| if byte == b'\t' { b' ' } else { byte })));
        // LLVM does not guess how wide other characters are.
        if text.is_ascii() {
            let tildes = range.len().min(text.len() - column).saturating_sub(1);
            let marks =
                std::iter::repeat_n(b' ', column).chain([b'^']).chain(std::iter::repeat_n(b'~', tildes));
            out.paint(Style::GREEN, with_tabs_expanded(text, marks));
        }
    }
}

/// `bytes` as a line, with each one that stands under a tab of `text` repeated up to the next stop.
fn with_tabs_expanded(text: &[u8], bytes: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut line = Vec::with_capacity(text.len() + 2);
    for (index, byte) in bytes.enumerate() {
        line.push(byte);
        if text.get(index) == Some(&b'\t') {
            line.resize(line.len().next_multiple_of(TAB_STOP), byte);
        }
    }
    line.push(b'\n');
    line
}
