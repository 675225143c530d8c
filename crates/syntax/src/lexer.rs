//! Bytes to tokens, one at a time. A token is only a kind and a span; the parser reads values from the text.

use std::borrow::Cow;

use irpad_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a type such as `i32`, or a name such as `DW_TAG_member`.
    Word,
    /// `name:` or `"name":`.
    Label,
    /// `12:`.
    LabelNumber,
    Local,
    LocalNumber,
    Global,
    GlobalNumber,
    Comdat,
    /// `!name`. In `!0`, `!{` and `!"` the mark is a token of its own.
    MetadataName,
    /// `#0`.
    AttributeGroup,
    /// `^0`.
    SummaryNumber,
    String,
    Int,
    Float,
    Ellipsis,
    Punct(u8),
    Invalid(Flaw),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Stray,
    OpenString,
    OpenComment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
}

/// Classes of bytes, as bits of [`CLASSES`].
const BLANK: u8 = 1;
const DIGIT: u8 = 1 << 1;
const WORD: u8 = 1 << 2;
const NAME: u8 = 1 << 3;

static CLASSES: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b' ' | b'\n' | b'\t' | b'\r' | 0 => BLANK,
            b'0'..=b'9' => DIGIT | WORD | NAME,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            _ => 0,
        };
        byte += 1;
    }
    table
};

fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

/// Each place where `keyword` is a token of its own.
pub fn find_keyword(text: &[u8], keyword: &str) -> impl Iterator<Item = Span> {
    let mut lexer = Lexer::new(text);
    let tokens = std::iter::repeat_with(move || lexer.next()).take_while(|token| token.kind != Kind::End);
    tokens.map(|token| token.span).filter(move |span| text[span.range()] == *keyword.as_bytes())
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 } }
    }

    pub fn seek(&mut self, offset: u32) {
        self.at = offset as usize;
    }

    pub fn next(&mut self) -> Token {
        let mut token = Token { kind: Kind::End, span: Span::default() };
        self.read(&mut token);
        token
    }

    /// In place, as copying a token that has just been written stalls the processor.
    pub fn read(&mut self, token: &mut Token) {
        loop {
            self.skip_class(BLANK);
            let start = self.at;
            let Some(&first) = self.text.get(start) else {
                *token = Token { kind: Kind::End, span: Span::at(start) };
                return;
            };
            self.at += 1;
            let kind = match first {
                b'=' | b',' | b'*' | b'|' | b':' => Kind::Punct(first),
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' => Kind::Punct(first),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word(start),
                b'%' if self.digits() => Kind::LocalNumber,
                b'%' if self.skip_class(NAME) => Kind::Local,
                b'0'..=b'9' if self.is_plain_integer() => Kind::Int,
                b'!' if is(DIGIT, self.peek()) => Kind::Punct(first),
                _ => match self.uncommon(first, start) {
                    Some(kind) => kind,
                    None => continue,
                },
            };
            *token = Token { kind, span: Span::new(start, self.at) };
            return;
        }
    }

    /// Nothing for a comment. Out of line, so that the common tokens do not pay for its registers.
    #[inline(never)]
    fn uncommon(&mut self, first: u8, start: usize) -> Option<Kind> {
        Some(match first {
            b';' => {
                let rest = &self.text[self.at..];
                self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                return None;
            }
            b'/' if self.eat(b'*') => match self.text[self.at..].windows(2).position(|pair| pair == b"*/") {
                Some(length) => {
                    self.at += length + 2;
                    return None;
                }
                None => self.give_up(Flaw::OpenComment),
            },
            b'%' => self.variable(Kind::Local, Kind::LocalNumber),
            b'@' => self.variable(Kind::Global, Kind::GlobalNumber),
            b'$' | b'.' | b'-' if self.label() => Kind::Label,
            b'$' => self.variable(Kind::Comdat, Kind::Invalid(Flaw::Stray)),
            b'0'..=b'9' | b'-' | b'+' => self.number(start),
            b'"' => match self.quoted(Kind::String) {
                Kind::String if self.eat(b':') => Kind::Label,
                kind => kind,
            },
            b'!' if self.skip(|byte| is(NAME, byte) || byte == b'\\') => Kind::MetadataName,
            b'#' if self.digits() => Kind::AttributeGroup,
            b'^' if self.digits() => Kind::SummaryNumber,
            b'.' if self.text[start..].starts_with(b"...") => {
                self.at += 2;
                Kind::Ellipsis
            }
            b'!' | b'#' => Kind::Punct(first),
            _ => {
                self.skip(|byte| byte & 0xc0 == 0x80);
                Kind::Invalid(Flaw::Stray)
            }
        })
    }

    /// Takes digits. Returns whether they are a token, and not the start of a label or a float.
    fn is_plain_integer(&mut self) -> bool {
        self.digits();
        !is(NAME, self.peek()) && self.peek() != b':'
    }

    fn word(&mut self, start: usize) -> Kind {
        self.skip_class(WORD);
        if self.label() {
            return Kind::Label;
        }
        match self.text[start..self.at] {
            [b'u' | b's', b'0', b'x', ref digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit) => {
                Kind::Int
            }
            [b'f', b'0', b'x', _, ..] => Kind::Float,
            _ => Kind::Word,
        }
    }

    /// Takes the rest of a name and a colon, if that is what follows.
    fn label(&mut self) -> bool {
        let start = self.at;
        self.skip_class(NAME);
        self.eat(b':') || {
            self.at = start;
            false
        }
    }

    fn variable(&mut self, named: Kind, numbered: Kind) -> Kind {
        if self.eat(b'"') {
            self.quoted(named)
        } else if self.digits() {
            numbered
        } else if self.skip_class(NAME) {
            named
        } else {
            Kind::Invalid(Flaw::Stray)
        }
    }

    fn quoted(&mut self, kind: Kind) -> Kind {
        let Some(length) = memchr::memchr(b'"', &self.text[self.at..]) else {
            return self.give_up(Flaw::OpenString);
        };
        self.at += length + 1;
        kind
    }

    fn number(&mut self, start: usize) -> Kind {
        let first = self.text[start];
        if !self.digits() && !first.is_ascii_digit() {
            return self.special_float();
        }
        if first.is_ascii_digit() && self.eat(b':') {
            return Kind::LabelNumber;
        }
        if self.label() {
            return Kind::Label;
        }
        if matches!(self.text[start..self.at], [b'0'] | [b'-' | b'+', b'0']) && self.eat(b'x') {
            self.skip(|byte| byte.is_ascii_hexdigit() || b"KLMHR.".contains(&byte));
            self.exponent(b'p');
            return Kind::Float;
        }
        if !self.eat(b'.') {
            return if first == b'+' { Kind::Invalid(Flaw::Stray) } else { Kind::Int };
        }
        self.digits();
        self.exponent(b'e');
        Kind::Float
    }

    /// `+inf`, `-qnan`, `+nan(0x1)` and the like.
    fn special_float(&mut self) -> Kind {
        let start = self.at;
        self.skip(|byte| byte.is_ascii_lowercase());
        match &self.text[start..self.at] {
            b"inf" | b"qnan" => Kind::Float,
            b"nan" | b"snan"
                if self.eat(b'(') && self.skip(|b| b.is_ascii_alphanumeric()) && self.eat(b')') =>
            {
                Kind::Float
            }
            _ => Kind::Invalid(Flaw::Stray),
        }
    }

    fn exponent(&mut self, letter: u8) {
        let start = self.at;
        if self.eat(letter) || self.eat(letter.to_ascii_uppercase()) {
            _ = self.eat(b'+') || self.eat(b'-');
            if !self.digits() {
                self.at = start;
            }
        }
    }

    fn give_up(&mut self, flaw: Flaw) -> Kind {
        self.at = self.text.len();
        Kind::Invalid(flaw)
    }

    fn peek(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> bool {
        self.skip_class(DIGIT)
    }

    fn skip_class(&mut self, class: u8) -> bool {
        self.skip(|byte| is(class, byte))
    }

    /// Returns whether there was anything to skip.
    #[inline]
    fn skip(&mut self, test: impl Fn(u8) -> bool) -> bool {
        let mut end = self.at;
        while self.text.get(end).is_some_and(|&byte| test(byte)) {
            end += 1;
        }
        end > std::mem::replace(&mut self.at, end)
    }
}

/// The bytes that a string or a name stands for: without quotes, and with `\\` and `\0A` resolved. A line break
/// in it is one `\n`, however the file ends its lines.
pub fn unescape(written: &[u8]) -> Cow<'_, [u8]> {
    let mut rest = if let [b'"', inner @ .., b'"'] = written { inner } else { written };
    if memchr::memchr2(b'\\', b'\r', rest).is_none() {
        return rest.into();
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<Kind> {
        let mut lexer = Lexer::new(text.as_bytes());
        std::iter::repeat_with(|| lexer.next().kind).take_while(|&kind| kind != Kind::End).collect()
    }

    #[test]
    fn a_colon_makes_a_label_of_almost_anything() {
        use Kind::*;
        assert_eq!(
            kinds("a.b: -1: 1a: \"x\": $c: 12: 12"),
            [Label, Label, Label, Label, Label, LabelNumber, Int]
        );
    }

    #[test]
    fn numbers_and_comments() {
        use Kind::*;
        assert_eq!(kinds("-1 /* 2 */ 1.5e-3 0xK4000 s0xFF ; x\n+inf"), [Int, Float, Float, Int, Float]);
        assert_eq!(kinds("1 \"open"), [Int, Invalid(Flaw::OpenString)]);
    }

    #[test]
    fn a_backslash_without_an_escape_stands_for_itself() {
        assert_eq!(*unescape(br#""a\41\\\q""#), *br"aA\\q");
    }
}
