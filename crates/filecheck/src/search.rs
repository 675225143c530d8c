//! One pattern in one range of the input.

use std::borrow::Cow;
use std::ops::Range;

use irpad_regex::{Mark, Matcher, Regex, find_literal};
use irpad_source::{Fuel, Span};

use crate::checks::{Body, Capture, Directive, Piece, VariableId};
use crate::numeric::Fault;
use crate::values::{Text, Value, Values};
use crate::{Checks, Kind};

/// What one search may burn: at most about a second's work, and more for a long range.
const FUEL: u64 = 100_000_000;
const FUEL_PER_BYTE: u64 = 100;

#[derive(Debug)]
pub enum Miss {
    NotFound,
    /// These pieces have no value.
    Invalid(Vec<(Piece, Fault)>),
    OutOfFuel,
}

pub struct Searcher<'a> {
    pub checks: &'a Checks,
    pub input: &'a [u8],
    pub values: Values,
    /// Whether [`Self::located`] covers the uses of variables too, and not just their definitions.
    pub locates_uses: bool,
    regex: Regex,
    matcher: Matcher,
    marks: Vec<(&'a Piece, Range<Mark>)>,
    /// Where the last search began.
    start: usize,
}

impl<'a> Searcher<'a> {
    pub fn new(checks: &'a Checks, input: &'a [u8]) -> Self {
        Self {
            checks,
            input,
            values: checks.predefined.clone(),
            locates_uses: false,
            regex: Regex::empty(checks.options.case()),
            matcher: Matcher::default(),
            marks: Vec::new(),
            start: 0,
        }
    }

    /// Changes no variable; [`Self::bind`] does that.
    pub fn find(&mut self, directive: &Directive, range: Range<usize>) -> Result<Range<usize>, Miss> {
        self.find_with(directive, range.clone(), &mut Fuel::new(FUEL + FUEL_PER_BYTE * range.len() as u64))
    }

    pub fn find_with(
        &mut self,
        directive: &Directive,
        range: Range<usize>,
        fuel: &mut Fuel,
    ) -> Result<Range<usize>, Miss> {
        let (checks, text) = (self.checks, &self.input[range.clone()]);
        self.marks.clear();
        self.start = range.start;
        let found = match checks.pieces_of(directive) {
            [] => (directive.kind == Kind::EndOfInput).then_some(text.len()..text.len()),
            [Piece { span, body: Body::Text, .. }] => {
                let needle = checks.bytes(*span);
                find_literal(text, needle, checks.options.case()).map(|start| start..start + needle.len())
            }
            pieces => {
                self.assemble(pieces, directive.line)?;
                self.matcher.find(&self.regex, text, fuel).map_err(|_| Miss::OutOfFuel)?
            }
        };
        let found = found.ok_or(Miss::NotFound)?;
        // An empty line is found by the newline before it, which is no part of the match.
        Ok(range.start + found.start + usize::from(directive.kind == Kind::Empty)..range.start + found.end)
    }

    fn assemble(&mut self, pieces: &'a [Piece], line: Option<u32>) -> Result<(), Miss> {
        let (mut regex, mut faults) = (std::mem::take(&mut self.regex), Vec::new());
        regex.clear();
        for piece in pieces {
            if piece.is_substitution() {
                self.values.line = line.or(self.values.line);
            }
            let mut fill = |regex: &mut Regex| {
                if let Err(found) = self.push_body(piece, regex) {
                    faults.extend(found.into_iter().map(|fault| (*piece, fault)));
                }
            };
            let is_use = piece.is_substitution() || matches!(piece.body, Body::BackReference(..));
            if piece.capture != Capture::None {
                let marks = regex.push_group(fill);
                self.marks.push((piece, marks));
            } else if is_use && self.locates_uses {
                let start = regex.mark();
                fill(&mut regex);
                self.marks.push((piece, start..regex.mark()));
            } else {
                fill(&mut regex);
            }
        }
        self.regex = regex;
        if faults.is_empty() { Ok(()) } else { Err(Miss::Invalid(faults)) }
    }

    pub fn push_body(&self, piece: &Piece, regex: &mut Regex) -> Result<(), Vec<Fault>> {
        match piece.body {
            Body::Regex(index) => regex.push(&self.checks.regexes[index as usize].1),
            Body::BackReference(_, group) => regex.push_back_reference(group),
            Body::Text => regex.push_text(self.checks.bytes(piece.span)),
            Body::Expression(index) => {
                regex.push_text(&self.checks.expressions[index as usize].text(&self.values)?)
            }
            Body::Variable(_) | Body::Nothing => regex.push_text(&self.text_of(piece)?),
        }
        Ok(())
    }

    /// What a piece of plain text, a variable or an expression stands for just now.
    pub fn text_of(&self, piece: &Piece) -> Result<Cow<'a, [u8]>, Vec<Fault>> {
        Ok(match piece.body {
            Body::Text => self.checks.bytes(piece.span).into(),
            Body::Variable(variable) => match self.values.get(variable) {
                Some(value) => self.bytes(value.text).into(),
                None => return Err(vec![Fault::Undefined(piece.inside())]),
            },
            Body::Expression(index) => {
                self.checks.expressions[index as usize].text(&self.values)?.into_vec().into()
            }
            Body::Nothing | Body::Regex(_) | Body::BackReference(..) => Cow::default(),
        })
    }

    pub fn bytes(&self, text: Text) -> &'a [u8] {
        match text {
            Text::Captured(span) => &self.input[span.range()],
            Text::Given(span) => self.checks.bytes(span),
        }
    }

    /// Where the pieces with variables fell in the last match.
    pub fn located(&self) -> impl Iterator<Item = (&'a Piece, Span)> {
        (0..self.marks.len()).map(|index| self.locate(index))
    }

    fn locate(&self, index: usize) -> (&'a Piece, Span) {
        let (piece, marks) = &self.marks[index];
        let position = |mark| self.start + self.matcher.position(mark);
        (piece, Span::new(position(marks.start), position(marks.end)))
    }

    /// Sets the variables that the last match defines.
    pub fn bind(&mut self) {
        for index in 0..self.marks.len() {
            if let (&Piece { capture: Capture::Variable(variable), span, .. }, captured) = self.locate(index)
            {
                self.assign(variable, span, captured);
            }
        }
    }

    pub fn assign(&mut self, variable: VariableId, definition: Span, captured: Span) {
        let number = self
            .checks
            .variable(variable)
            .format
            .and_then(|format| format.read(&self.input[captured.range()]));
        self.values.set(variable, Value { definition, text: Text::Captured(captured), number });
    }
}
