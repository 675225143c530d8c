//! The tokens of a text that does not parse.

use std::ops::Range;

use irpad_syntax::lexer::{Kind, Lexer, Token};

pub struct Tokens<'a> {
    text: &'a str,
    all: Vec<Token>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Lexer::new(text.as_bytes());
        let all = std::iter::repeat_with(|| lexer.next()).take_while(|token| token.kind != Kind::End);
        Self { text, all: all.collect() }
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.all.len()
    }

    pub fn kind(&self, index: usize) -> Kind {
        self.all.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub fn range(&self, index: usize) -> Range<usize> {
        self.all.get(index).map_or(self.text.len()..self.text.len(), |token| token.span.range())
    }

    /// Empty past either end.
    pub fn word(&self, index: usize) -> &'a str {
        self.text.get(self.range(index)).unwrap_or_default()
    }

    pub fn word_before(&self, index: usize) -> &'a str {
        self.word(index.wrapping_sub(1))
    }

    pub fn words(&self, tokens: Range<usize>) -> &'a str {
        let end = if tokens.is_empty() { 0 } else { self.range(tokens.end - 1).end };
        self.text.get(self.range(tokens.start).start..end).unwrap_or_default()
    }

    /// The tokens of each line that has any.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let is_one_line = |one: &Token, other: &Token| {
            !self.text.as_bytes()[one.span.range().end..other.span.range().start].contains(&b'\n')
        };
        self.all
            .chunk_by(is_one_line)
            .scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end))
    }

    /// The index after a token, or after the brackets that it opens. It is at most `limit`.
    pub fn skip(&self, start: usize, limit: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            match self.kind(index) {
                Kind::Punct(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Punct(b')' | b']' | b'}' | b'>') => depth -= 1,
                _ => {}
            }
            depth <= 0
        };
        (start..limit).find(closes).map_or(limit, |last| last + 1)
    }

    /// The tokens that no bracket among these encloses, with each pair's opening one.
    pub fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let limit = tokens.end;
        std::iter::successors(Some(tokens.start), move |&index| Some(self.skip(index, limit)))
            .take_while(move |&index| index < limit)
    }
}
