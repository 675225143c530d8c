//! Indents and spaces a text as LLVM prints IR.
//!
//! Only the blanks within lines change. No token or comment does, and no line comes or goes, so neither the
//! module nor what a directive means can change, `[[@LINE]]` included.

use std::ops::Range;

use irpad_source::{Fix, Span};
use irpad_syntax::lexer::Kind;

use crate::outline::{Entity, Outline};

/// A statement is left as it is from the first character on that IR does not have.
pub fn format(outline: &Outline) -> Vec<Fix> {
    let mut formatter = Formatter { outline, edits: Vec::new(), growth: 0 };
    outline.entities.iter().for_each(|entity| formatter.entity(entity));
    formatter.edits
}

struct Formatter<'a> {
    outline: &'a Outline<'a>,
    edits: Vec<Fix>,
    /// By how many bytes the edits so far have lengthened the current line.
    growth: isize,
}

impl Formatter<'_> {
    fn entity(&mut self, entity: &Entity) {
        let outline = self.outline;
        let Some(body) = &entity.body else { return self.statement(self.own_tokens(entity), 0) };
        self.statement(entity.tokens.start..body.open + 1, 0);
        for statement in &body.statements {
            let indent = match outline.spelling(statement.start) {
                _ if outline.is_label(statement.start) => 0,
                first if first.starts_with('#') => 4,
                _ => 2,
            };
            self.statement(statement.clone(), indent);
        }
        body.close.into_iter().for_each(|close| self.statement(close..close + 1, 0));
    }

    /// Up to the first line break outside brackets. What follows may be another language, as after `split-file`'s marks.
    fn own_tokens(&self, Entity { tokens, .. }: &Entity) -> Range<usize> {
        let stray =
            self.outline.outermost(tokens.clone()).skip(1).find(|&index| self.outline.starts_line(index));
        tokens.start..stray.unwrap_or(tokens.end)
    }

    fn statement(&mut self, tokens: Range<usize>, indent: usize) {
        let outline = self.outline;
        let opcode = outline.opcode(&tokens);
        let first_type = outline.first_type(tokens.clone()).map_or(tokens.end, |ty| ty.end);
        // For each open bracket, whether a space follows it, and so precedes its partner.
        let mut padding = Vec::new();
        for index in tokens.clone() {
            if is_foreign(outline, index) {
                return;
            }
            let is_padded = if outline.nesting(index) < 0 { padding.pop() } else { padding.last().copied() };
            if outline.starts_line(index) {
                self.growth = 0;
                self.indent(
                    index,
                    match outline.spelling(index) {
                        _ if index == tokens.start => Some(indent),
                        "]" if opcode == "switch" => Some(2),
                        _ if opcode == "switch" && !padding.is_empty() => Some(4),
                        _ => (indent > 0 && outline.is_continuation(index)).then_some(10),
                    },
                );
            } else {
                let is_spaced = is_spaced(outline, index, is_padded == Some(true), opcode);
                self.space(outline.gap(index), is_spaced.map(usize::from));
            }
            if outline.nesting(index) > 0 {
                padding.push(match outline.spelling(index) {
                    "{" => !matches!(outline.before(index, 1), "!" | "operands:"),
                    "[" if opcode == "phi" => padding.is_empty() && index >= first_type,
                    "[" => outline.kind(index + 1) == Kind::String,
                    _ => false,
                });
            }
            if index + 1 == outline.tokens.len() || outline.starts_line(index + 1) {
                self.line_end(index);
            }
        }
    }

    fn indent(&mut self, index: usize, width: Option<usize>) {
        let end = self.outline.span(index).start as usize;
        if let Some(width) = width {
            self.space(Span::new(self.outline.line(end).start, end), Some(width));
        }
    }

    /// Drops the blanks after a line's last token. A comment there keeps its column if it can.
    fn line_end(&mut self, last: usize) {
        let start = self.outline.span(last).end as usize;
        let rest = &self.outline.text[start..];
        let blanks = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        let width = match rest.as_bytes().get(blanks) {
            Some(b';') if blanks == 1 => 1,
            Some(b';') => blanks.saturating_add_signed(-self.growth).max(1),
            Some(b'\r' | b'\n') | None => 0,
            Some(_) => return,
        };
        self.space(Span::new(start, start + blanks), Some(width));
    }

    /// Without a width, blanks become one space, and no blanks stay none.
    fn space(&mut self, span: Span, width: Option<usize>) {
        let old = &self.outline.text[span.range()];
        let width = width.unwrap_or(old.len().min(1));
        if old.bytes().all(|byte| matches!(byte, b' ' | b'\t')) && (old.len() != width || old.contains('\t'))
        {
            self.growth += width as isize - old.len() as isize;
            self.edits.push(Fix { span, replacement: " ".repeat(width) });
        }
    }
}

fn is_foreign(outline: &Outline, index: usize) -> bool {
    matches!(outline.kind(index), Kind::Invalid(_))
}

/// Whether a space belongs before a token. Where both are seen, there is no answer.
fn is_spaced(outline: &Outline, index: usize, is_padded: bool, opcode: &str) -> Option<bool> {
    let (left, right) = (outline.kind(index - 1), outline.kind(index));
    let (opens, closes) = (outline.nesting(index - 1) > 0, outline.nesting(index) < 0);
    Some(match (left, right) {
        _ if opens && closes => false,
        _ if opens || closes => is_padded,
        (_, Kind::Punct(b',' | b'*')) => false,
        (Kind::Punct(b','), _) => !matches!(outline.before(index, 4), "vscale_range" | "allocsize"),
        (Kind::String, Kind::Punct(b'=')) => false,
        (Kind::Punct(b'='), _) if index > 1 && outline.kind(index - 2) == Kind::String => false,
        // `alignstack=16` in a group.
        (Kind::Word, Kind::Punct(b'=')) | (Kind::Punct(b'='), Kind::Int) if opcode == "attributes" => false,
        (Kind::Punct(b'!' | b'#' | b':' | b'|'), _)
        | (_, Kind::Punct(b':' | b'|'))
        | (Kind::Word, Kind::String) => return None,
        (Kind::Global | Kind::GlobalNumber | Kind::MetadataName, Kind::Punct(b'(')) => false,
        (_, Kind::Punct(b'(')) => return None,
        _ => true,
    })
}
