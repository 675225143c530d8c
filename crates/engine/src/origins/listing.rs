//! Printed IR as lines: what each one prints, and which line each printed number stands for.

use irpad_ir::Value;
use irpad_source::Span;
use rustc_hash::FxHashMap;

use super::tokens::{is_number, numbered, tokens};

pub struct Listing<'a> {
    pub text: &'a str,
    pub lines: Vec<Line<'a>>,
    definitions: FxHashMap<Number<'a>, usize>,
}

pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    pub key: Key,
    /// Counts the definitions up to here, as each numbers its values anew.
    function: u32,
}

/// Equal for the same line of two listings.
#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    /// With how many of the value's lines come before this one.
    Prints(Value, u32),
    /// The line's words, without the numbers that the printer chose.
    Shape(String),
}

/// A sigil, digits and, for `%`, the function.
type Number<'a> = (char, &'a str, u32);

impl<'a> Listing<'a> {
    /// `map` is the printer's, or empty for a text from elsewhere.
    pub fn new(text: &'a str, map: &[(Span, Value)]) -> Self {
        let mut listing = Self { text, lines: Vec::new(), definitions: FxHashMap::default() };
        let (mut map, mut start, mut function, mut row) = (map.iter().peekable(), 0, 0, 0);
        for text in text.split('\n') {
            while map.next_if(|(span, _)| span.end as usize <= start).is_some() {
                row = 0;
            }
            let key = match map.peek().filter(|(span, _)| (span.start as usize) < start + text.len()) {
                Some(&&(_, value)) => {
                    row += 1;
                    Key::Prints(value, row - 1)
                }
                None => Key::Shape(shape(text)),
            };
            function += u32::from(text.starts_with("define "));
            let line = Line { text, start, key, function };
            if let Some(number) = line.defines() {
                listing.definitions.insert(number, listing.lines.len());
            }
            listing.lines.push(line);
            start += text.len() + 1;
        }
        listing
    }

    /// The line that defines a word of another, if the word is a number that the printer chose.
    pub fn definition(&self, line: &Line<'a>, word: &'a str) -> Option<usize> {
        self.definitions.get(&line.number(word)?).copied()
    }

    /// The first line of each value.
    pub fn values(&self) -> impl Iterator<Item = (Value, usize)> {
        let first = |(index, line): (usize, &Line)| match line.key {
            Key::Prints(value, 0) => Some((value, index)),
            _ => None,
        };
        self.lines.iter().enumerate().filter_map(first)
    }
}

impl<'a> Line<'a> {
    pub fn value(&self) -> Option<Value> {
        if let Key::Prints(value, _) = self.key { Some(value) } else { None }
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let text = self.text;
        tokens(text).map(move |token| &text[token])
    }

    pub fn follows_define(&self) -> bool {
        self.function > 0
    }

    fn defines(&self) -> Option<Number<'a>> {
        self.number(self.words().find(|&word| word != "attributes")?)
    }

    fn number(&self, word: &'a str) -> Option<Number<'a>> {
        let is_label =
            || is_number(word) && self.text.strip_prefix(word).is_some_and(|rest| rest.starts_with(':'));
        let (sigil, digits) = numbered(word).or_else(|| is_label().then_some(('%', word)))?;
        Some((sigil, digits, if sigil == '%' { self.function } else { 0 }))
    }
}

fn shape(line: &str) -> String {
    let mut shape = String::with_capacity(line.len());
    for token in tokens(line) {
        let word = &line[token.clone()];
        let is_label = token.start == 0 && is_number(word);
        shape += if is_label || numbered(word).is_some() { "%" } else { word };
        shape.push(' ');
    }
    shape
}
