//! Finding directives among everything else in a check file.

use std::cmp::Reverse;

use memchr::memmem::Finder;

use super::Cursor;
use crate::Kind;

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// What a prefix turned out to start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Head {
    Directive {
        kind: Kind,
        is_literal: bool,
    },
    Comment,
    /// With `_` for `-`.
    Misspelled,
    BadCount,
    /// Such as `CHECK-DAG-NOT:`.
    BadNot,
}

pub struct Found<'a> {
    pub prefix: Cursor<'a>,
    /// What was read after the prefix.
    pub suffix: Cursor<'a>,
    /// Its place in the list given, where comment prefixes follow check prefixes.
    pub prefix_index: usize,
    pub head: Head,
    pub line: u32,
}

struct Prefix<'a> {
    finder: Finder<'a>,
    next: Option<usize>,
}

pub struct Scanner<'a> {
    text: &'a [u8],
    /// After a directive is found, this starts just past its colon.
    pub unread: Cursor<'a>,
    prefixes: Vec<Prefix<'a>>,
    check_prefixes: usize,
    /// The line of the offset `counted`.
    line: u32,
    counted: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8], checks: &[&'a str], comments: &[&'a str]) -> Self {
        let finders = checks.iter().chain(comments).map(|&prefix| Finder::new(prefix));
        let prefixes = finders.map(|finder| Prefix { next: finder.find(text), finder }).collect();
        let unread = Cursor::new(text, 0..text.len());
        Self { text, unread, prefixes, check_prefixes: checks.len(), line: 1, counted: 0 }
    }

    pub fn next_directive(&mut self) -> Option<Found<'a>> {
        loop {
            let (start, prefix_index) = self.next_prefix()?;
            let is_in_word =
                self.unread.take(start - self.unread.at).rest.last().is_some_and(|&b| is_word_byte(b));
            let prefix = self.unread.take(self.prefixes[prefix_index].finder.needle().len());
            let mut after = self.unread;
            let head = match prefix_index < self.check_prefixes {
                true => head(&mut after),
                false => after.eat(":").then_some(Head::Comment),
            };
            let Some(head) = head.filter(|_| !is_in_word) else {
                self.unread.take_while(is_word_byte);
                continue;
            };
            let before = self.unread;
            // At the very end of a file, FileCheck takes the suffix and the colon for the pattern.
            if !after.is_empty() {
                self.unread = after;
            }
            self.line += memchr::memchr_iter(b'\n', &self.text[self.counted..start]).count() as u32;
            self.counted = start;
            return Some(Found {
                prefix,
                suffix: before.up_to(self.unread),
                prefix_index,
                head,
                line: self.line,
            });
        }
    }

    /// The first occurrence of any prefix; of several at one place, the longest.
    fn next_prefix(&mut self) -> Option<(usize, usize)> {
        let Cursor { rest, at } = self.unread;
        let occurrences = self.prefixes.iter_mut().enumerate().filter_map(|(index, prefix)| {
            if prefix.next? < at {
                prefix.next = prefix.finder.find(rest).map(|found| at + found);
            }
            Some((prefix.next?, Reverse(prefix.finder.needle().len()), index))
        });
        occurrences.min().map(|(start, _, index)| (start, index))
    }
}

/// Reads what follows a check prefix, through the colon.
pub fn head(text: &mut Cursor) -> Option<Head> {
    if text.eat("-") {
        suffixed(text)
    } else if text.eat("_") {
        suffixed(text).map(|_| Head::Misspelled)
    } else {
        modifiers(text, Kind::Plain)
    }
}

fn suffixed(text: &mut Cursor) -> Option<Head> {
    if text.eat("COUNT-") {
        let mut after = *text;
        let is_negative = after.eat("-");
        let count = after.take_number::<i64>().inspect(|_| *text = after);
        return match count.map(i32::try_from) {
            Some(Ok(count @ 1..)) if !is_negative && matches!(text.peek(), Some(b':' | b'{')) => {
                modifiers(text, if count == 1 { Kind::Plain } else { Kind::Count(count as u32) })
            }
            _ => Some(Head::BadCount),
        };
    }
    let mut after = *text;
    let kind = suffix(&mut after)?;
    if after.eat("-") {
        let other = suffix(&mut after).filter(|_| after.eat(":"))?;
        let is_combination =
            (kind == Kind::Not) != (other == Kind::Not) && ![kind, other].contains(&Kind::Label);
        return is_combination.then_some(Head::BadNot);
    }
    *text = after;
    modifiers(text, kind)
}

fn suffix(text: &mut Cursor) -> Option<Kind> {
    Kind::NAMED.into_iter().find(|kind| text.eat(kind.suffix()))
}

fn modifiers(text: &mut Cursor, kind: Kind) -> Option<Head> {
    let is_literal = text.eat("{");
    if is_literal {
        loop {
            text.take_while(|byte| byte.is_ascii_whitespace());
            text.eat("LITERAL").then_some(())?;
            text.take_while(|byte| byte.is_ascii_whitespace());
            if !text.eat(",") {
                break;
            }
        }
    }
    text.eat(if is_literal { "}:" } else { ":" }).then_some(Head::Directive { kind, is_literal })
}
