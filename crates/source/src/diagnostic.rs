use std::fmt::Write;

use crate::{LineIndex, Position, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Remark,
    Warning,
    Error,
}

/// Something said about a text. The terminal and the page each render it in their own way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<Note>,
    pub fix: Option<Fix>,
}

/// More about a diagnostic, perhaps at a second place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub span: Option<Span>,
    pub message: String,
}

/// An edit that would resolve a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Self { severity, span, message: message.into(), notes: Vec::new(), fix: None }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn with_note(mut self, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: None, message: message.into() });
        self
    }

    pub fn with_note_at(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note { span: Some(span), message: message.into() });
        self
    }

    pub fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }

    /// For when the text has moved.
    pub fn move_spans(&mut self, moved: &dyn Fn(Span) -> Span) {
        self.span = moved(self.span);
        self.notes.iter_mut().for_each(|note| note.span = note.span.map(moved));
        self.fix.iter_mut().for_each(|fix| fix.span = moved(fix.span));
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// LLVM's layout, which tests match on: `FILE:LINE:COL: error: …`, the source line, and a caret.
    pub fn render(&self, file: &str, index: &LineIndex) -> String {
        let label = match self.severity {
            Severity::Remark => "remark",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let mut out = excerpt(file, index, self.span, label, &self.message);
        for note in &self.notes {
            match note.span {
                Some(span) => out += &excerpt(file, index, span, "note", &note.message),
                None => _ = writeln!(out, "note: {}", note.message),
            }
        }
        out
    }
}

/// How much of a line is shown on each side of the caret; generated IR has lines of megabytes.
const CONTEXT_BYTES: usize = 400;

fn excerpt(file: &str, index: &LineIndex, span: Span, label: &str, message: &str) -> String {
    let Position { line, column } = index.position(span.start);
    let text = index.line_text(line);
    let (before, after) = text.split_at(text.len().min(column as usize - 1));
    let before = String::from_utf8_lossy(&before[before.len().saturating_sub(CONTEXT_BYTES)..]);
    let after = String::from_utf8_lossy(&after[..after.len().min(CONTEXT_BYTES)]);
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    format!("{file}:{line}:{column}: {label}: {message}\n{before}{after}\n{indent}^\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_follows_tabs_and_notes_follow_the_error() {
        let index = LineIndex::new(b"one\n\tx = y\n");
        let diagnostic = Diagnostic::error(Span::new(9, 10), "no y").with_note_at(Span::at(0), "see");
        assert_eq!(
            diagnostic.render("a.ll", &index),
            "a.ll:2:6: error: no y\n\tx = y\n\t    ^\na.ll:1:1: note: see\none\n^\n"
        );
    }
}
