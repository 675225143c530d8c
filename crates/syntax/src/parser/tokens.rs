//! Looking at tokens, taking them, and reading their values.

use std::borrow::Cow;

use irpad_ir::{Align, Name};
use irpad_source::Span;
use num_bigint::BigInt;

use super::{Id, Parser, Result};
use crate::lexer::{Kind, Token, unescape};

/// Converting decimal digits takes quadratic time.
const MAX_DIGITS: usize = 100_000;

#[inline]
fn decimal(digits: &[u8]) -> Option<u64> {
    const ALWAYS_FIT: usize = 19;
    if digits.len() > ALWAYS_FIT {
        return str::from_utf8(digits).ok()?.parse().ok();
    }
    digits
        .iter()
        .try_fold(0, |value, digit| digit.is_ascii_digit().then(|| value * 10 + u64::from(digit - b'0')))
}

impl<'a> Parser<'a> {
    /// Moves on, and returns the span of the token that was current.
    #[inline]
    pub(super) fn bump(&mut self) -> Span {
        self.previous = self.token.span;
        self.lexer.read(&mut self.token);
        self.previous
    }

    /// The token after the current one.
    pub(super) fn peek(&self) -> Token {
        { self.lexer }.next()
    }

    #[inline]
    pub(super) fn token_text(&self) -> &'a str {
        &self.words[self.token.span.range()]
    }

    #[inline]
    fn token_bytes(&self) -> &'a [u8] {
        &self.text[self.token.span.range()]
    }

    /// The current keyword; empty at any other token.
    #[inline]
    pub(super) fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token_text() } else { "" }
    }

    /// From `start` to the end of the last token taken.
    pub(super) fn since(&self, start: Span) -> Span {
        Span { start: start.start, end: self.previous.end.max(start.start) }
    }

    #[inline]
    pub(super) fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    #[inline]
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.token.kind == Kind::Word && self.token_bytes() == word.as_bytes()
    }

    #[inline]
    pub(super) fn eat_kind(&mut self, kind: Kind) -> bool {
        self.token.kind == kind && {
            self.bump();
            true
        }
    }

    #[inline]
    pub(super) fn eat(&mut self, punct: u8) -> bool {
        self.eat_kind(Kind::Punct(punct))
    }

    #[inline]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.at_word(word) && self.eat_kind(Kind::Word)
    }

    /// Takes a keyword that `lookup` knows.
    #[inline]
    pub(super) fn eat_keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let found = (self.token.kind == Kind::Word).then(|| lookup(self.token_text()))??;
        self.bump();
        Some(found)
    }

    pub(super) fn keyword<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>, message: &str) -> Result<T> {
        self.eat_keyword(lookup).map_or_else(|| self.fail(message), Ok)
    }

    /// Takes `name:` or `name :` if `lookup` knows the name.
    pub(super) fn eat_tag<T>(&mut self, lookup: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let spaced = self.token.kind == Kind::Word && self.peek().kind == Kind::Punct(b':');
        let found = (spaced || self.token.kind == Kind::Label)
            .then(|| lookup(self.token_text().trim_end_matches(':')))??;
        self.bump();
        self.eat(b':');
        Some(found)
    }

    /// Takes a comma that continues an instruction, but not one that starts its attachments.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.at(b',') && self.peek().kind != Kind::MetadataName && self.eat(b',')
    }

    #[inline]
    pub(super) fn expect(&mut self, punct: u8, message: &str) -> Result {
        if self.eat(punct) { Ok(()) } else { self.fail(message) }
    }

    #[inline]
    pub(super) fn expect_word(&mut self, word: &str, message: &str) -> Result {
        if self.eat_word(word) { Ok(()) } else { self.fail(message) }
    }

    /// `( item )`.
    pub(super) fn parenthesized<T>(&mut self, item: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(', "expected '('")?;
        let item = item(self)?;
        self.expect(b')', "expected ')'")?;
        Ok(item)
    }

    /// Items with commas between, and then `close`.
    pub(super) fn list(
        &mut self,
        close: u8,
        unclosed: &str,
        mut item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        let mut more = !self.at(close);
        while more {
            item(self)?;
            more = self.eat(b',');
        }
        self.expect(close, unclosed)
    }

    pub(super) fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.token.kind != Kind::String {
            return self.fail("expected string constant");
        }
        Ok(unescape(&self.text[self.bump().range()]))
    }

    /// A string such as a section's name, for which empty means absent.
    pub(super) fn optional_name(&mut self) -> Result<Option<Name>> {
        let text = self.string()?;
        Ok((!text.is_empty()).then(|| self.module.names.intern(text)))
    }

    /// The current token without its sigil or colon.
    fn written_name(&self) -> &'a [u8] {
        let text = self.token_bytes();
        let is_label = matches!(self.token.kind, Kind::Label | Kind::LabelNumber);
        if is_label { &text[..text.len() - 1] } else { &text[1..] }
    }

    /// The same, unescaped.
    pub(super) fn token_name(&self) -> Cow<'a, [u8]> {
        unescape(self.written_name())
    }

    /// Takes a token that names or numbers something.
    pub(super) fn id(&mut self) -> Result<Id> {
        let written = self.written_name();
        let id = match self.token.kind {
            Kind::Local | Kind::Global | Kind::Label | Kind::Comdat => Id::Name(match written {
                [b'"', ..] => self.quoted_name()?,
                _ => self.module.names.intern(written),
            }),
            _ => match decimal(written).map(u32::try_from) {
                Some(Ok(number)) => Id::Number(number),
                _ => return self.fail("invalid value number (too large)"),
            },
        };
        self.bump();
        Ok(id)
    }

    fn quoted_name(&mut self) -> Result<Name> {
        let name = self.token_name();
        self.require(!name.contains(&0), self.token.span, "NUL character is not allowed in names")?;
        Ok(self.module.names.intern(name))
    }

    /// Takes an integer that is in plain digits and fits, as nearly all are.
    #[inline]
    pub(super) fn eat_decimal(&mut self) -> Option<u64> {
        let value = (self.token.kind == Kind::Int).then(|| decimal(self.token_bytes()))??;
        self.bump();
        Some(value)
    }

    /// Takes an integer of any size.
    pub(super) fn big_int(&mut self) -> Result<BigInt> {
        let text = self.token_text();
        if text.len() > MAX_DIGITS {
            return self.fail(format!("an integer is longer than the limit of {MAX_DIGITS} digits"));
        }
        let value = match text.split_once("0x") {
            _ if self.token.kind != Kind::Int => None,
            None => BigInt::parse_bytes(text.as_bytes(), 10),
            // The highest bit that is set is the sign.
            Some((sign, digits)) => BigInt::parse_bytes(digits.as_bytes(), 16).map(|value| {
                if sign == "s" && value.bits() > 0 {
                    &value - (BigInt::from(1) << value.bits())
                } else {
                    value
                }
            }),
        };
        let Some(value) = value else { return self.fail("expected integer") };
        self.bump();
        Ok(value)
    }

    /// Takes an integer. One that is too large for 128 bits is cut down to a value that still fails any check.
    pub(super) fn int(&mut self) -> Result<i128> {
        if let Some(value) = self.eat_decimal() {
            return Ok(value.into());
        }
        let value = self.big_int()?;
        Ok(i128::try_from(&value).unwrap_or(if value < BigInt::ZERO { i128::MIN } else { i128::MAX }))
    }

    pub(super) fn at_unsigned(&self) -> bool {
        self.token.kind == Kind::Int && !matches!(self.token_bytes(), [b'-' | b's', ..])
    }

    pub(super) fn u64(&mut self) -> Result<u64> {
        if let Some(value) = self.eat_decimal() {
            return Ok(value);
        }
        if !self.at_unsigned() {
            return self.fail("expected integer");
        }
        Ok(u64::try_from(self.int()?).unwrap_or(u64::MAX))
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        u32::try_from(self.u64()?)
            .or_else(|_| self.fail_at(self.previous, "expected 32-bit integer (too large)"))
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<Align> {
        match Align::new(self.u64()?) {
            None => self.fail_at(self.previous, "alignment is not a power of two"),
            Some(align) if align > Align::MAX => {
                self.fail_at(self.previous, "huge alignments are not supported yet")
            }
            Some(align) => Ok(align),
        }
    }

    /// Whether only blanks stand before the current token on its line.
    pub(super) fn at_line_start(&self) -> bool {
        let before = &self.text[..self.token.span.start as usize];
        before.iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|byte| b"\r\n".contains(byte))
    }

    /// After an error in what began at `start`: goes to the next line whose first token `resumes` accepts.
    pub(super) fn recover(&mut self, start: Span, resumes: impl Fn(&Self) -> bool) {
        if self.has_given_up() {
            self.lexer.seek(self.text.len() as u32);
            self.bump();
        }
        while self.token.kind != Kind::End
            && !(self.token.span != start && self.at_line_start() && resumes(self))
        {
            // Line by line, since an unmatched quote would turn the rest of the text inside out.
            let rest = &self.text[self.token.span.start as usize..];
            self.lexer.seek(
                self.token.span.start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()) as u32,
            );
            self.bump();
        }
    }
}
