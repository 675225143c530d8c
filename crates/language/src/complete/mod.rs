//! What may be typed at an offset. The editor narrows the list down to what matches the typed word.

mod calls;
mod comments;
mod names;
mod words;

use std::ops::Range;

use irpad_ir::intrinsics::Catalog;
use irpad_protocol::editing::Item;
use irpad_syntax::lexer::Kind;

use crate::glossary::Entry;
use crate::outline::{Entity, Outline};

/// A longer list is cut, and asked for again as the word grows.
const MAX_ITEMS: usize = 700;

#[derive(Debug)]
pub struct Completions {
    /// Where the typed word starts.
    pub from: usize,
    /// The best first.
    pub items: Vec<Item>,
    /// Whether more letters can only narrow this list.
    pub is_whole: bool,
}

impl From<Entry> for Item {
    fn from(entry: Entry) -> Self {
        Self { text: Some(entry.text.into()), ..Self::new(entry.word, entry.topic.noun()) }
    }
}

/// The place of the cursor, outside comments.
struct Place<'a> {
    outline: &'a Outline<'a>,
    catalog: &'a Catalog,
    /// The word before the cursor, with its sigil.
    typed: &'a str,
    offset: usize,
    /// The tokens of the statement or entity that come before that word.
    so_far: Range<usize>,
    function: Option<&'a Entity>,
}

/// Unless the list `is_wanted`, as it is when a key asks for it, none comes up where it would be a nuisance.
pub fn complete(outline: &Outline, offset: usize, is_wanted: bool, catalog: &Catalog) -> Option<Completions> {
    let (from, mut items) = match outline.comment_at(offset) {
        Some(comment) => comments::complete(outline.text, comment, offset, is_wanted)?,
        None => {
            let place = Place::new(outline, offset, catalog)?;
            (is_wanted || !place.typed.is_empty()).then(|| (offset - place.typed.len(), place.items()))?
        }
    };
    let typed = &outline.text[from..offset];
    items.retain(|item| matches(typed, &item.label));
    // A finished word needs no list, unless it starts a longer one.
    let mut longer = items.iter().filter(|item| item.label.starts_with(typed)).map(Item::inserted).peekable();
    if items.is_empty() || !is_wanted && longer.peek().is_some() && longer.all(|inserted| inserted == typed) {
        return None;
    }
    items.sort_by_key(|item| (!item.label.starts_with(typed), !item.fits));
    let is_whole = items.len() <= MAX_ITEMS;
    items.truncate(MAX_ITEMS);
    Some(Completions { from, items, is_whole })
}

/// Whether the label has the typed characters, in their order.
fn matches(typed: &str, label: &str) -> bool {
    let mut rest = label.bytes();
    typed.bytes().all(|wanted| rest.any(|byte| byte.eq_ignore_ascii_case(&wanted)))
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '$' | '.' | '_')
}

impl<'a> Place<'a> {
    fn new(outline: &'a Outline<'a>, offset: usize, catalog: &'a Catalog) -> Option<Self> {
        let stem = outline.text[..offset].trim_end_matches(is_name_char);
        let from = stem.strip_suffix(['%', '@', '#', '!', '<']).unwrap_or(stem).len();
        let (typed, next) = (&outline.text[from..offset], outline.token_from(from));
        let is_in_string = (outline.span(next).start as usize) < from;
        if is_in_string || typed.starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            return None;
        }
        // A line goes on with the statement before it only while that has a bracket open.
        let line = outline.token_from(outline.line(offset).start);
        let statement = next.checked_sub(1).and_then(|last| outline.statement_of(last));
        let start = statement.map_or(next, |statement| match outline.open_bracket(statement.start..line) {
            _ if outline.is_label(statement.start) => next,
            Some(_) => statement.start,
            None if line < next && outline.is_continuation(line) => statement.start,
            None => statement.start.max(line),
        });
        Some(Self {
            outline,
            catalog,
            typed,
            offset,
            so_far: start..next,
            function: outline.function_around(from),
        })
    }

    fn items(&self) -> Vec<Item> {
        match self.typed.bytes().next() {
            // A name at the start of a line is a new one.
            Some(b'%' | b'@' | b'!' | b'#' | b'<') if self.so_far.is_empty() => Vec::new(),
            Some(b'%') => self.percent_names(),
            Some(b'@') => self.global_names(),
            Some(b'#') => self.entity_names('#'),
            Some(b'!') => self.metadata_names(),
            Some(b'<') => self.vector_types(),
            Some(_) => self.words(),
            None if self.so_far.is_empty() || self.opcode().is_empty() => self.words(),
            None => [self.percent_names(), self.words()].concat(),
        }
    }

    fn opcode(&self) -> &'a str {
        self.outline.opcode(&self.so_far)
    }

    /// The token before the typed word, if it is of this statement.
    fn previous(&self) -> &'a str {
        if self.so_far.is_empty() { "" } else { self.outline.spelling(self.so_far.end - 1) }
    }

    fn is_in_brackets(&self) -> bool {
        self.outline.open_bracket(self.so_far.clone()).is_some()
    }

    /// Whether the statement has come to its first `(`, or to a global's name.
    fn is_past_callee(&self) -> bool {
        let outline = self.outline;
        outline.outermost(self.so_far.clone()).any(|index| match outline.kind(index) {
            Kind::Global | Kind::GlobalNumber => true,
            Kind::Local | Kind::LocalNumber => {
                outline.span(index).end == outline.span(index + 1).start && outline.spelling(index + 1) == "("
            }
            _ => false,
        })
    }
}
