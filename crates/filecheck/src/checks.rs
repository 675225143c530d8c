//! A parsed check file.

use std::ops::Range;

use irpad_regex::Regex;
use irpad_source::{Span, lossy_text};

use crate::Options;
use crate::numeric::{Expression, Fault, Format, Number};
use crate::values::Values;

#[derive(Debug)]
pub struct Checks {
    pub(crate) options: Options,
    pub(crate) original: Vec<u8>,
    /// The canonical check file, then each of `buffers`. Every span here points into it.
    pub(crate) text: Vec<u8>,
    pub(crate) buffers: Vec<Buffer>,
    /// The `--implicit-check-not` patterns, the file's directives, and perhaps the end of the input.
    pub(crate) directives: Vec<Directive>,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) regexes: Vec<(Vec<u8>, Regex)>,
    pub(crate) expressions: Vec<Expression>,
    pub(crate) variables: Vec<Variable>,
    /// What `-D` defined.
    pub(crate) predefined: Values,
    /// In the order found. FileCheck stops at the first directive that has any.
    pub(crate) errors: Vec<Problem>,
    /// Errors in `--implicit-check-not` patterns, which FileCheck reports and then passes over.
    pub(crate) tolerated: Vec<Problem>,
}

/// A text that messages can point into. The first is the check file; the others show flags.
#[derive(Debug)]
pub(crate) struct Buffer {
    pub name: String,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
    /// `COUNT-n`, for `n` above 1.
    Count(u32),
    /// What a trailing `NOT` or `DAG` is followed by. It is never in a [`Report`](crate::Report).
    EndOfInput,
}

impl Kind {
    /// The kinds that one word names.
    pub(crate) const NAMED: [Self; 6] =
        [Self::Next, Self::Same, Self::Not, Self::Dag, Self::Label, Self::Empty];

    /// What follows the prefix and a dash.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Next => "NEXT",
            Self::Same => "SAME",
            Self::Empty => "EMPTY",
            Self::Not => "NOT",
            Self::Dag => "DAG",
            Self::Label => "LABEL",
            Self::Count(_) => "COUNT",
            Self::EndOfInput => "EOF",
        }
    }

    /// How many line breaks must lie between the previous match and this one, if that is fixed.
    pub(crate) fn line_breaks(self) -> Option<usize> {
        match self {
            Self::Same => Some(0),
            Self::Next | Self::Empty => Some(1),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Directive {
    pub kind: Kind,
    pub is_literal: bool,
    /// Empty for an implicit directive.
    pub prefix: Span,
    pub pattern: Span,
    /// The value of `@LINE`. An implicit directive has none.
    pub line: Option<u32>,
    pub pieces: Range<u32>,
}

impl Directive {
    pub fn span(&self) -> Span {
        self.prefix.to(self.pattern)
    }
}

/// A part of a pattern: plain text, a `{{…}}` or a `[[…]]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// With its braces or brackets. Empty for what the directive's kind or a flag implies.
    pub span: Span,
    pub body: Body,
    pub capture: Capture,
}

/// What a piece matches. Numbers index the tables in [`Checks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Text,
    Regex(u32),
    /// As in `[[X:]]`.
    Nothing,
    Variable(VariableId),
    Expression(u32),
    /// A variable that this group of the same pattern defines.
    BackReference(VariableId, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Capture {
    None,
    /// A group that only takes up a number.
    Anonymous,
    Variable(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct VariableId(u32);

impl VariableId {
    pub fn new(index: usize, is_global: bool) -> Self {
        Self((index as u32) << 1 | u32::from(is_global))
    }

    pub fn index(self) -> usize {
        self.0 as usize >> 1
    }

    /// Its name starts with `$`, so it outlives a scope.
    pub fn is_global(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A string variable and a numeric one of the same name are two variables.
#[derive(Debug)]
pub(crate) struct Variable {
    pub name: Span,
    /// Only a numeric variable has one.
    pub format: Option<Format>,
}

/// Something wrong with the checks themselves.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// Without one, the message is printed as it stands.
    pub span: Option<Span>,
    pub message: String,
    pub directive: Option<usize>,
    /// FileCheck follows some of its messages with an empty line.
    pub is_spaced: bool,
    pub status: u8,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { span: None, message: message.into(), directive: None, is_spaced: false, status: 2 }
    }

    pub fn at(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { span: Some(span.into()), ..Self::new(message) }
    }

    pub fn spaced(span: impl Into<Span>, message: impl Into<String>) -> Self {
        Self { is_spaced: true, ..Self::at(span, message) }
    }
}

impl Checks {
    /// The check file as it was given.
    pub fn original(&self) -> &[u8] {
        &self.original
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn bytes(&self, span: Span) -> &[u8] {
        &self.text[span.range()]
    }

    pub(crate) fn string(&self, span: Span) -> String {
        lossy_text(self.bytes(span)).into_owned()
    }

    pub(crate) fn is_in_file(&self, span: Span) -> bool {
        span.end as usize <= self.buffers[0].range.end
    }

    pub(crate) fn pieces_of(&self, directive: &Directive) -> &[Piece] {
        &self.pieces[directive.pieces.start as usize..directive.pieces.end as usize]
    }

    pub(crate) fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }

    pub(crate) fn variable_name(&self, id: VariableId) -> String {
        self.string(self.variable(id).name)
    }

    /// The variables that a piece reads from earlier directives, and where it names each.
    pub(crate) fn reads(&self, piece: &Piece) -> Vec<(VariableId, Span)> {
        match piece.body {
            Body::Variable(variable) => vec![(variable, piece.inside())],
            Body::Expression(index) => self.expressions[index as usize].variables().collect(),
            _ => Vec::new(),
        }
    }

    /// What a substitution is called in messages: its content, without the `#`.
    pub(crate) fn substituted(&self, piece: &Piece) -> Span {
        let inside = piece.inside();
        Span { start: inside.start + u32::from(self.bytes(inside).starts_with(b"#")), ..inside }
    }

    pub(crate) fn describe_fault(&self, piece: &Piece, fault: Fault) -> (Span, String) {
        match fault {
            Fault::Undefined(name) => (name, format!("undefined variable: {}", self.string(name))),
            Fault::TooWide => (self.substituted(piece), format!("this expression has {}", Number::TooWide)),
            Fault::Overflow => (
                self.substituted(piece),
                "unable to substitute variable or numeric expression: overflow error".into(),
            ),
        }
    }

    /// A directive as messages call it, such as `CHECK-NEXT`.
    pub(crate) fn name(&self, directive: &Directive) -> String {
        let prefix =
            if directive.line.is_some() { self.string(directive.prefix) } else { IMPLICIT_PREFIX.into() };
        let modifiers = if directive.is_literal { "{LITERAL}" } else { "" };
        match directive.kind {
            Kind::EndOfInput => "implicit EOF".into(),
            Kind::Plain => prefix + modifiers,
            kind => format!("{prefix}-{}{modifiers}", kind.suffix()),
        }
    }
}

pub(crate) const IMPLICIT_PREFIX: &str = "IMPLICIT-CHECK";

impl Piece {
    /// What stands between the doubled braces or brackets.
    pub fn inside(&self) -> Span {
        Span { start: self.span.start + 2, end: self.span.end - 2 }
    }

    pub fn is_substitution(&self) -> bool {
        matches!(self.body, Body::Variable(_) | Body::Expression(_))
    }
}
