//! From the tools' byte spans to the page's lines and UTF-16 ranges.

use irpad_protocol::place::{Edit, Lines, Place, Range};
use irpad_source::{Fix, LineIndex, Span};

/// A text, ready to be pointed into. A span that reaches past its end is cut there.
pub struct Places<'a> {
    pub text: &'a [u8],
    index: LineIndex<'a>,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, index: LineIndex::new(text) }
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.index.position(self.clamp(offset)).line
    }

    /// `None` past the last line.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        (1..=self.index.line_count()).contains(&line).then(|| self.index.line_span(line))
    }

    /// A span that ends with a line break does not touch the next line.
    pub fn lines(&self, span: Span) -> Lines {
        Lines { first: self.line(span.start), last: self.line(span.end.saturating_sub(1).max(span.start)) }
    }

    pub fn range(&self, span: Span) -> Range {
        let [from, to] = [span.start, span.end].map(|offset| self.index.utf16_offset(self.clamp(offset)));
        Range { from, to }
    }

    pub fn place(&self, span: Span) -> Place {
        let position = self.index.position(self.clamp(span.start));
        Place { range: self.range(span), line: position.line, column: position.column }
    }

    pub fn edit(&self, fix: &Fix) -> Edit {
        Edit { range: self.range(fix.span), insert: fix.replacement.clone() }
    }

    pub fn bytes(&self, span: Span) -> &'a [u8] {
        &self.text[self.clamp(span.start) as usize..self.clamp(span.end) as usize]
    }

    pub fn string(&self, span: Span) -> String {
        String::from_utf8_lossy(self.bytes(span)).into_owned()
    }

    fn clamp(&self, offset: u32) -> u32 {
        offset.min(self.text.len() as u32)
    }
}

/// Where a tool's input lies within the test: at its start, or where `split-file` found it.
#[derive(Clone, Copy)]
pub struct Excerpt(u32);

impl Excerpt {
    pub const WHOLE: Self = Self(0);

    pub fn at(offset: usize) -> Self {
        Self(offset as u32)
    }

    /// `None` if the test does not hold these bytes, or holds them twice.
    pub fn find(input: &[u8], test: &str) -> Option<Self> {
        if input == test.as_bytes() {
            return Some(Self::WHOLE);
        }
        let mut found = memchr::memmem::find_iter(test.as_bytes(), input);
        found.next().filter(|_| found.next().is_none()).map(|offset| Self(offset as u32))
    }

    pub fn span(self, span: Span) -> Span {
        Span { start: span.start + self.0, end: span.end + self.0 }
    }
}
