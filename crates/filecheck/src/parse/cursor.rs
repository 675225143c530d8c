use irpad_source::Span;

use crate::canonical::is_blank;

/// The unread part of a stretch of text. It knows its place, so any error can point at it.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    pub rest: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], span: impl Into<Span>) -> Self {
        let range = span.into().range();
        Self { at: range.start, rest: &text[range] }
    }

    pub fn is_empty(self) -> bool {
        self.rest.is_empty()
    }

    pub fn peek(self) -> Option<u8> {
        self.rest.first().copied()
    }

    pub fn find(self, byte: u8) -> Option<usize> {
        self.rest.iter().position(|&other| other == byte)
    }

    #[inline]
    pub fn starts_with(self, prefix: &str) -> bool {
        self.rest.starts_with(prefix.as_bytes())
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Self {
        let taken = Self { rest: &self.rest[..length], at: self.at };
        *self = Self { rest: &self.rest[length..], at: self.at + length };
        taken
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> Self {
        self.take(self.rest.iter().take_while(|&&byte| is_wanted(byte)).count())
    }

    /// What stands before `separator`, stepping over both.
    pub fn take_through(&mut self, separator: u8) -> Option<Self> {
        let before = self.take(self.find(separator)?);
        self.take(1);
        Some(before)
    }

    #[inline]
    pub fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.starts_with(prefix);
        if is_there {
            self.take(prefix.len());
        }
        is_there
    }

    pub fn skip_blanks(&mut self) -> &mut Self {
        self.take_while(is_blank);
        self
    }

    pub fn trim_end(&mut self) {
        let blanks = self.rest.iter().rev().take_while(|&&byte| is_blank(byte)).count();
        self.rest = &self.rest[..self.rest.len() - blanks];
    }

    /// From here to where `later` starts.
    pub fn up_to(mut self, later: Self) -> Self {
        self.take(later.at - self.at)
    }

    /// A decimal number, if one that fits comes next.
    pub fn take_number<N: std::str::FromStr>(&mut self) -> Option<N> {
        let mut after = *self;
        let number =
            str::from_utf8(after.take_while(|byte| byte.is_ascii_digit()).rest).ok()?.parse().ok()?;
        *self = after;
        Some(number)
    }
}

impl From<Cursor<'_>> for Span {
    fn from(cursor: Cursor) -> Self {
        Span::new(cursor.at, cursor.at + cursor.rest.len())
    }
}

impl std::fmt::Display for Cursor<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        String::from_utf8_lossy(self.rest).fmt(f)
    }
}
