//! A directive's pattern to pieces.

use irpad_regex::Regex;
use irpad_source::Span;

use super::numeric::{self, Dialect};
use super::symbols::{StringSymbol, variable_name};
use super::{Cursor, Parsed, Parser};
use crate::Kind;
use crate::canonical::is_blank;
use crate::checks::{Body, Capture, Directive, Piece, Problem};
use crate::numeric::Format;

/// What counted repetitions may add to all the regexes of a file. A short one can ask for megabytes.
const MAX_UNROLLED_STEPS: usize = 10_000_000;
/// No regex without them has more.
const STEPS_PER_BYTE: usize = 4;

impl<'a> Parser<'a> {
    pub(super) fn pattern(
        &mut self,
        directive: &Directive,
        prefix: &[u8],
        mut text: Cursor<'a>,
    ) -> Parsed<()> {
        let is_empty_check = directive.kind == Kind::Empty;
        if text.is_empty() != is_empty_check {
            let what =
                if is_empty_check { "non-empty check string for empty check" } else { "empty check string" };
            let prefix = String::from_utf8_lossy(prefix);
            return Err(Problem::at(text, format!("found {what} with prefix '{prefix}:'")).into());
        }
        if is_empty_check {
            return self.implied("(\n$)", text);
        }
        if directive.is_literal {
            self.push_text(text);
            return Ok(());
        }
        let is_full_line = self.options.match_full_lines && directive.kind != Kind::Not;
        let (start, end) = if self.options.strict_whitespace { ("^", "$") } else { ("^ *", " *$") };
        if is_full_line {
            self.implied(start, text)?;
        }
        let (mut groups, last_bar) = (0, memchr::memrchr(b'|', text.rest).map(|bar| text.at + bar));
        while !text.is_empty() {
            let piece = if text.starts_with("{{") {
                self.regex_block(&mut text, last_bar)?
            } else if text.starts_with("[[") && !text.starts_with("[[[") {
                self.bracket_block(&mut text, directive.line, groups + 1)?
            } else {
                self.push_text(text.take(plain_length(text.rest)));
                continue;
            };
            groups += u32::from(piece.capture != Capture::None);
            if let Body::Regex(index) = piece.body {
                groups += self.tables.regexes[index as usize].1.group_count() as u32;
            }
            self.tables.pieces.push(piece);
        }
        if is_full_line { self.implied(end, text) } else { Ok(()) }
    }

    fn push_text(&mut self, text: Cursor) {
        self.tables.pieces.push(Piece { span: text.into(), body: Body::Text, capture: Capture::None });
    }

    fn implied(&mut self, regex: &'static str, place: Cursor) -> Parsed<()> {
        let span = Span::at(place.at);
        let body = self.regex(regex.as_bytes(), span)?;
        self.tables.pieces.push(Piece { span, body, capture: Capture::None });
        Ok(())
    }

    fn regex(&mut self, source: &'a [u8], place: Span) -> Result<Body, Problem> {
        let index = match self.tables.known_regexes.get(source) {
            Some(&known) => known,
            None => {
                let new = self.compile(source, place)?;
                self.tables.known_regexes.insert(source, new);
                new
            }
        };
        let steps = self.tables.regexes[index as usize].1.step_count();
        self.tables.unrolled_steps += steps.saturating_sub(source.len() * STEPS_PER_BYTE);
        self.require_room(place).map(|()| Body::Regex(index))
    }

    fn wildcard(&mut self, format: Format, place: Span) -> Result<Body, Problem> {
        if let Some(&known) = self.tables.wildcards.get(&format) {
            return Ok(Body::Regex(known));
        } else if format.precision > u8::MAX.into() {
            let message =
                format!("the precision is higher than the limit of {} for matching any number", u8::MAX);
            return Err(Problem::at(place, message));
        }
        let new = self.compile(format.wildcard().as_bytes(), place)?;
        self.tables.wildcards.insert(format, new);
        Ok(Body::Regex(new))
    }

    fn compile(&mut self, source: &[u8], place: Span) -> Result<u32, Problem> {
        self.require_room(place)?;
        let regex = Regex::new(source, self.options.case())
            .map_err(|error| Problem::at(place, format!("invalid regex: {error}")))?;
        self.tables.regexes.push((source.to_vec(), regex));
        Ok(self.tables.regexes.len() as u32 - 1)
    }

    fn require_room(&self, place: Span) -> Result<(), Problem> {
        if self.tables.unrolled_steps <= MAX_UNROLLED_STEPS {
            return Ok(());
        }
        let message =
            format!("the regexes up to here unroll to more than the limit of {MAX_UNROLLED_STEPS} steps");
        Err(Problem::at(place, message))
    }

    fn regex_block(&mut self, text: &mut Cursor<'a>, last_bar: Option<usize>) -> Parsed<Piece> {
        let Some(end) = text.rest.windows(2).position(|pair| pair == b"}}") else {
            return Err(Problem::at(*text, "found start of regex string with no end '}}'").into());
        };
        // A bar anywhere further on makes FileCheck put the regex in a group, which renumbers later ones.
        let capture = if last_bar > Some(text.at) { Capture::Anonymous } else { Capture::None };
        let block = text.take(end + 2);
        let source = inside(block);
        Ok(Piece { span: block.into(), body: self.regex(source.rest, source.into())?, capture })
    }

    /// `group` is the number that a definition would get.
    fn bracket_block(&mut self, text: &mut Cursor<'a>, line: Option<u32>, group: u32) -> Parsed<Piece> {
        let block = text.take(block_length(*text)?);
        let mut content = inside(block);
        let (body, capture) = if content.eat("#") {
            self.numeric_block(content, Dialect::Full, line)?
        } else {
            self.string_block(content, line, group)?
        };
        Ok(Piece { span: block.into(), body, capture })
    }

    fn string_block(
        &mut self,
        content: Cursor<'a>,
        line: Option<u32>,
        group: u32,
    ) -> Parsed<(Body, Capture)> {
        let mut rest = content;
        rest.take_while(|byte| byte != b':' && !is_blank(byte));
        let is_definition = rest.starts_with(":");
        if !is_definition && !rest.is_empty() {
            return Err(Problem::at(rest, "unexpected whitespace").into());
        }
        let mut rest = content;
        let name = variable_name(&mut rest)?;
        let directive = Some(self.tables.directives.len() as u32);
        if is_definition {
            if name.starts_with("@") || !rest.eat(":") {
                return Err(Problem::at(name, "invalid name in string variable definition").into());
            }
            let variable = self.tables.symbols.define_string(name, directive, group)?;
            let body = if rest.is_empty() { Body::Nothing } else { self.regex(rest.rest, rest.into())? };
            return Ok((body, Capture::Variable(variable)));
        }
        if name.starts_with("@") {
            return self.numeric_block(content, Dialect::Line, line);
        }
        if !rest.is_empty() {
            return Err(Problem::at(name, "invalid name in string variable use").into());
        }
        let StringSymbol { id, definition } = *self.tables.symbols.string(name);
        match definition.filter(|&(defined_by, _)| defined_by == directive) {
            None => Ok((Body::Variable(id), Capture::None)),
            Some((_, group @ ..=9)) => Ok((Body::BackReference(id, group as u8), Capture::None)),
            Some(_) => Err(Problem::at(name, "Can't back-reference more than 9 variables").into()),
        }
    }

    fn numeric_block(
        &mut self,
        content: Cursor<'a>,
        dialect: Dialect,
        line: Option<u32>,
    ) -> Parsed<(Body, Capture)> {
        let (expression, defined) = numeric::block(content, dialect, line, &mut self.tables.symbols)?;
        let body = if expression.terms.is_empty() {
            self.wildcard(expression.format, content.into())?
        } else {
            self.tables.expressions.push(expression);
            Body::Expression(self.tables.expressions.len() as u32 - 1)
        };
        Ok((body, defined.map_or(Capture::None, Capture::Variable)))
    }
}

fn inside(block: Cursor) -> Cursor {
    Cursor { rest: &block.rest[2..block.rest.len() - 2], at: block.at + 2 }
}

/// Up to the next `{{` or `[[` after the first byte.
fn plain_length(text: &[u8]) -> usize {
    let mut openers = memchr::memchr2_iter(b'{', b'[', text);
    openers.find(|&at| at > 0 && text.get(at + 1) == Some(&text[at])).unwrap_or(text.len())
}

/// The length of the `[[…]]` at the start of `text`. A regex in it may have brackets of its own.
fn block_length(text: Cursor) -> Result<usize, Problem> {
    let (mut at, mut depth) = (2, 0);
    while let Some(&byte) = text.rest.get(at) {
        match byte {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            b']' if text.rest.get(at + 1) == Some(&b']') => return Ok(at + 2),
            b']' => {
                let problem = Problem::at(Span::at(text.at + at), "missing closing \"]\" for regex variable");
                return Err(Problem { status: 1, ..problem });
            }
            _ => {}
        }
        at += 1;
    }
    Err(Problem::at(text, "Invalid substitution block, no ]] found"))
}
