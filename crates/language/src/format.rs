//! Indents and spaces a text as LLVM prints IR.
//!
//! Only the blanks within lines of IR change. No token or comment does, and no line comes or goes, so neither the
//! module nor what a directive means can change, `[[@LINE]]` included.

use std::ops::Range;

use irpad_lit::Script;
use irpad_source::{Fix, Span};
use irpad_syntax::lexer::{Kind, Lexer};

use crate::directives::Directives;
use crate::outline::{Entity, Outline};
use crate::parts::{Part, parts, written_commands};

/// An error says why no part of the text may be formatted.
pub fn format(text: &str) -> Result<Vec<Fix>, String> {
    let commands = written_commands(&Script::parse(text));
    let parts = parts(text, &commands);
    let directives = Directives::new(text);
    let (mut edits, mut refusal) =
        (None::<Vec<_>>, "Only LLVM IR is formatted, and this text does not start like IR.".into());
    for part in parts.iter().filter(|part| part.looks_like_ir()) {
        // The test itself, which is the first part, holds the others.
        if let Some(command) = part.sees_layout(&commands).or_else(|| parts[0].sees_layout(&commands)) {
            refusal =
                format!("The text stays as it is: its spacing could change what {} gives.", command.program);
        } else {
            edits.get_or_insert_default().extend(format_part(part, &directives));
        }
    }
    edits.ok_or(refusal)
}

/// A statement is left as it is from the first character on that IR does not have.
fn format_part(part: &Part, directives: &Directives) -> Vec<Fix> {
    let outline = &Outline::new(part.text);
    let mut formatter = Formatter { outline, edits: Vec::new(), growth: 0 };
    outline.entities.iter().for_each(|entity| formatter.entity(entity));

    let in_test = |span: Span| Span::new(part.start + span.start as usize, part.start + span.end as usize);
    let fixed = fixed_stretches(part, directives);
    let is_free = |edit: &Fix| {
        let next = fixed.partition_point(|stretch| stretch.end <= edit.span.start as usize);
        fixed.get(next).is_none_or(|stretch| stretch.start >= edit.span.end as usize)
    };
    formatter.edits.into_iter().map(|edit| Fix { span: in_test(edit.span), ..edit }).filter(is_free).collect()
}

/// Where blanks count though the outline may take them for gaps, in order: in a string of several lines, which
/// the outline of a broken text reads line by line, and in a directive that stands outside a comment.
fn fixed_stretches(part: &Part, directives: &Directives) -> Vec<Range<usize>> {
    let mut lexer = Lexer::new(part.text.as_bytes());
    let tokens = std::iter::repeat_with(|| lexer.next()).take_while(|token| token.kind != Kind::End);
    let long = tokens.filter(|token| !matches!(token.kind, Kind::Invalid(_))).map(|token| token.span.range());
    let long = long.filter(|token| part.text.as_bytes()[token.clone()].contains(&b'\n'));
    let mut stretches: Vec<_> = long.map(|token| part.start + token.start..part.start + token.end).collect();
    let mut start = part.start;
    for line in part.text.split_inclusive('\n') {
        stretches
            .extend(directives.find(start..start + line.trim_end().len()).map(|directive| directive.body));
        start += line.len();
    }
    stretches.sort_by_key(|stretch| stretch.start);
    stretches.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    stretches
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

    /// Up to the first line break outside brackets. What follows may be anything.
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
