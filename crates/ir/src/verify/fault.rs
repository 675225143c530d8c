//! A broken rule, on its way from the check that finds it to the list of diagnostics.

use std::fmt;

use irpad_source::{Diagnostic, Span};

/// A check stops at its first fault, so that its later rules can rely on the earlier ones.
pub type Check<T = ()> = Result<T, Fault>;

#[derive(Clone)]
pub struct Fault(Box<Details>);

#[derive(Clone)]
struct Details {
    diagnostic: Diagnostic,
    in_debug_info: bool,
}

/// A fault with this message, which is LLVM's to the letter: tests match on it.
macro_rules! fault {
    ($($message:tt)+) => { $crate::verify::Fault::new(format_args!($($message)+)) };
}

/// Ends the check with a fault unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(fault!($($message)+)),
        }
    };
}

impl Fault {
    #[cold]
    pub fn new(message: fmt::Arguments) -> Self {
        let diagnostic = Diagnostic::error(Span::default(), message.to_string());
        Self(Box::new(Details { diagnostic, in_debug_info: false }))
    }

    /// The first place that it is given holds, as that is the most exact.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        if self.0.diagnostic.span == Span::default() {
            self.0.diagnostic.span = span;
        }
        self
    }

    pub fn note(mut self, message: impl Into<String>) -> Self {
        self.0.diagnostic = self.0.diagnostic.with_note(message);
        self
    }

    /// Leaves out a note about something that has no place in the text.
    pub fn note_at(mut self, span: Span, message: impl Into<String>) -> Self {
        if span != Span::default() {
            self.0.diagnostic = self.0.diagnostic.with_note_at(span, message);
        }
        self
    }

    /// Marks a fault that dropping the debug info cures.
    pub fn in_debug_info(mut self) -> Self {
        self.0.in_debug_info = true;
        self
    }

    pub fn is_in_debug_info(&self) -> bool {
        self.0.in_debug_info
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.diagnostic
    }
}

pub trait OrFail<T> {
    fn or_fail(self, message: &str) -> Check<T>;
}

impl<T> OrFail<T> for Option<T> {
    fn or_fail(self, message: &str) -> Check<T> {
        self.ok_or_else(|| fault!("{message}"))
    }
}
