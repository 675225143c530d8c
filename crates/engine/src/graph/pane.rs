//! A module with the text that it was read from, so that its values are named and found as the user sees them.

use std::cell::{Cell, RefCell};

use irpad_ir::{BlockId, GlobalId, Module, Value};
use irpad_protocol::permalink::Work;
use irpad_protocol::place::{Lines, Range};
use irpad_source::Span;
use irpad_syntax::Excerpts;

use crate::Missing;
use crate::meaning::{Side, Sides};
use crate::places::{Excerpt, Places};
use crate::test::Test;

pub struct Panes<'a> {
    pub before: Pane<'a>,
    /// An error says why there is none.
    pub after: Result<Pane<'a>, String>,
}

pub struct Pane<'a> {
    pub side: Side,
    /// The editor's text, and where the module's is in it. Absent if no editor is known to show it.
    shown: Option<(Places<'a>, Excerpt)>,
}

impl<'a> Panes<'a> {
    pub fn of(test: &'a Test, sides: &'a Sides, work: &Work) -> Result<Self, Missing> {
        let before = sides.before_on_target(test)?;
        let shown = Excerpt::find(&before.text, test.text)
            .map(|excerpt| (Places::new(test.text.as_bytes()), excerpt));
        let after = sides.after_as_written(test).as_ref().map_err(String::clone).map(|side| Pane {
            shown: work.after.is_none().then(|| (Places::new(&side.text), Excerpt::WHOLE)),
            side: side.clone(),
        });
        Ok(Self { before: Pane { side: before, shown }, after })
    }
}

impl Pane<'_> {
    pub fn module(&self) -> &Module {
        &self.side.module
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    /// Of the editor's whole text, in UTF-16 units.
    pub fn length(&self) -> u32 {
        self.shown.as_ref().map_or(0, |(places, _)| places.range(Span::at(places.text.len())).to)
    }

    pub fn range(&self, span: Span) -> Option<Range> {
        self.shown.as_ref().map(|(places, excerpt)| places.range(excerpt.span(span)))
    }

    pub fn block_lines(&self, block: BlockId) -> Option<Lines> {
        self.lines_to_end_of(block, self.module()[block].span.start)
    }

    pub fn function_lines(&self, function: GlobalId) -> Option<Lines> {
        self.lines_to_end_of(
            *self.module().function(function).blocks.last()?,
            self.module()[function].span.start,
        )
    }

    fn lines_to_end_of(&self, block: BlockId, start: u32) -> Option<Lines> {
        let (places, excerpt) = self.shown.as_ref()?;
        let end = self.module().source_span(self.module().terminator(block)?).end;
        Some(places.lines(excerpt.span(Span { start, end })))
    }

    /// The text of a value's definition.
    pub fn written(&self, value: Value) -> &[u8] {
        self.module().span_of(value).map_or(&[], |span| &self.side.text[span.range()])
    }

    /// The name in a value's definition or, without one, an instruction's first word or a whole argument.
    pub fn head(&self, value: Value) -> Span {
        let (span, text) = (self.module().span_of(value).unwrap_or_default(), self.written(value));
        let is_quoted = |text: &[u8]| text.starts_with(b"%\"");
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"%-$._".contains(byte);
        let (start, end) = match value {
            Value::Arg(_) if text.ends_with(b"\"") => {
                (memchr::memmem::rfind(text, b"%\"").unwrap_or(0), text.len())
            }
            Value::Arg(_) => {
                let start = text.len() - text.iter().rev().take_while(is_word).count();
                (if text[start..].starts_with(b"%") { start } else { 0 }, text.len())
            }
            _ if is_quoted(text) => (0, memchr::memchr(b'"', &text[2..]).map_or(text.len(), |end| end + 3)),
            _ => (0, text.iter().take_while(is_word).count()),
        };
        Span::new(span.start as usize + start, span.start as usize + end)
    }

    /// Spells values. Written numbers may have gaps, which the printer would close.
    pub fn namer(&self) -> impl Fn(Value) -> String {
        let (module, entered) = (self.module(), Cell::new(None));
        let printer = RefCell::new(Excerpts::new(module));
        move |value| {
            let head = &self.side.text[self.head(value).range()];
            let digits = if value.as_block().is_some() { Some(head) } else { head.strip_prefix(b"%") };
            let is_number = |digits: &&[u8]| !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
            if let Some(digits) = digits.filter(is_number) {
                return format!("%{}", String::from_utf8_lossy(digits));
            }
            if let Some(function) = module.function_of(value)
                && entered.replace(Some(function)) != Some(function)
            {
                printer.borrow_mut().enter(function);
            }
            printer.borrow_mut().name(value)
        }
    }
}
