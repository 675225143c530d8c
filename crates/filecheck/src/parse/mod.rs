//! A check file and its flags to [`Checks`].

mod cursor;
mod defines;
mod numeric;
mod pattern;
mod scan;
mod symbols;

pub(crate) use cursor::Cursor;
use irpad_regex::Regex;
use irpad_source::{ColdSort, Span};
use rustc_hash::FxHashMap;
use scan::Found;
pub(crate) use scan::{Head, Scanner, head, is_word_byte};
use symbols::Symbols;

use crate::canonical::canonical;
use crate::checks::{Body, Buffer, Capture, Directive, IMPLICIT_PREFIX, Piece, Problem};
use crate::numeric::{Expression, Format};
use crate::values::Values;
use crate::{Checks, Kind, Options};

/// Several problems can be found at once, as in an expression with two conflicts of format.
type Parsed<T> = Result<T, Vec<Problem>>;

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

impl Options {
    /// FileCheck's complaint about these flags, if it has one before it reads any file.
    pub fn complaint(&self) -> Option<String> {
        defines::complaint(&self.defines).or_else(|| self.prefix_complaint())
    }

    fn prefix_complaint(&self) -> Option<String> {
        let mut seen = Vec::new();
        seen.extend(self.checks().into_iter().filter(|_| self.check_prefixes.is_empty()));
        seen.extend(self.comments().into_iter().filter(|_| self.comment_prefixes.is_empty()));
        for (role, prefixes) in [("check", &self.check_prefixes), ("comment", &self.comment_prefixes)] {
            for prefix in prefixes {
                let rule = if prefix.is_empty() {
                    "not be the empty string".into()
                } else if !prefix.bytes().all(is_word_byte) {
                    let allowed = "alphanumeric characters, hyphens, and underscores";
                    format!("start with a letter and contain only {allowed}: '{prefix}'")
                } else if seen.contains(&prefix.as_str()) {
                    format!("be unique among check and comment prefixes: '{prefix}'")
                } else {
                    seen.push(prefix);
                    continue;
                };
                return Some(format!("error: supplied {role} prefix must {rule}"));
            }
        }
        None
    }
}

impl Checks {
    /// Malformed checks are a result too: checking with them, or a report, gives their errors.
    pub fn parse(file_name: &str, original: Vec<u8>, options: Options) -> Self {
        let mut text = canonical(&original, options.strict_whitespace);
        let mut buffers = vec![Buffer { name: file_name.into(), range: 0..text.len() }];
        let mut add_buffer = |name: &str, contents: &str| {
            // A gap, so that the end of one buffer is not the start of the next.
            text.push(b'\n');
            let start = text.len();
            text.extend_from_slice(contents.as_bytes());
            buffers.push(Buffer { name: name.into(), range: start..text.len() });
            start
        };
        let (listing, defines) = defines::listing(&options.defines);
        let listing_start = add_buffer("Global defines", &listing);
        let implicit_nots = options.implicit_nots.iter().map(|pattern| {
            const FLAG: &str = "-implicit-check-not='";
            let start = add_buffer("command line", &format!("{FLAG}{pattern}'")) + FLAG.len();
            start..start + pattern.len()
        });
        let implicit_nots: Vec<_> = implicit_nots.collect();

        let mut parser = Parser { options: &options, tables: Tables::default() };
        if let Some(complaint) = options.complaint() {
            parser.tables.errors.push(Problem::new(complaint));
        } else {
            for range in defines {
                parser.define(Cursor::new(&text, listing_start + range.start..listing_start + range.end));
            }
            implicit_nots.into_iter().for_each(|range| parser.implicit_not(Cursor::new(&text, range)));
            parser.file(&text[buffers[0].range.clone()]);
        }
        let Tables {
            directives, pieces, regexes, expressions, symbols, predefined, errors, tolerated, ..
        } = parser.tables;
        let variables = symbols.into_variables();
        Self {
            options,
            original,
            text,
            buffers,
            directives,
            pieces,
            regexes,
            expressions,
            variables,
            predefined,
            errors,
            tolerated,
        }
    }
}

struct Parser<'a> {
    options: &'a Options,
    tables: Tables<'a>,
}

/// The parts of [`Checks`], while they grow.
#[derive(Default)]
struct Tables<'a> {
    directives: Vec<Directive>,
    pieces: Vec<Piece>,
    regexes: Vec<(Vec<u8>, Regex)>,
    /// A generated test has thousands of regexes and only a few different ones.
    known_regexes: FxHashMap<&'a [u8], u32>,
    wildcards: FxHashMap<Format, u32>,
    unrolled_steps: usize,
    expressions: Vec<Expression>,
    symbols: Symbols<'a>,
    predefined: Values,
    errors: Vec<Problem>,
    tolerated: Vec<Problem>,
}

impl<'a> Parser<'a> {
    fn implicit_not(&mut self, pattern: Cursor<'a>) {
        let (prefix, span) = (Span::at(pattern.at), pattern.into());
        let directive =
            Directive { kind: Kind::Not, is_literal: false, prefix, pattern: span, line: None, pieces: 0..0 };
        if let Err(problems) = self.add(directive, IMPLICIT_PREFIX.as_bytes(), pattern) {
            let (tolerated, fatal): (Vec<_>, _) =
                problems.into_iter().partition(|problem| problem.status == 2);
            self.tables.tolerated.extend(tolerated);
            self.tables.errors.extend(fatal);
        }
    }

    fn file(&mut self, text: &'a [u8]) {
        let prefixes = self.options.checks();
        let mut scanner = Scanner::new(text, &prefixes, &self.options.comments());
        let (mut is_used, mut has_anchor) = (vec![false; prefixes.len()], false);
        while let Some(found) = scanner.next_directive() {
            let unread = &mut scanner.unread;
            let rest_of_line =
                unread.take(memchr::memchr2(b'\n', b'\r', unread.rest).unwrap_or(unread.rest.len()));
            if found.head == Head::Comment {
                continue;
            }
            is_used[found.prefix_index] = true;
            let directive = Some(self.tables.directives.len());
            if let Err(problems) = self.directive(&found, rest_of_line, has_anchor) {
                self.tables
                    .errors
                    .extend(problems.into_iter().map(|problem| Problem { directive, ..problem }));
            }
            has_anchor |= !self.ends_unanchored();
        }
        let unused = prefixes.iter().zip(&is_used).filter(|(_, is_used)| !**is_used);
        self.complain_of_unused(unused.map(|(prefix, _)| *prefix).collect(), is_used.contains(&true));
        if self.ends_unanchored() || !self.options.implicit_nots.is_empty() {
            let end = Span::at(scanner.unread.at);
            let directive = Directive {
                kind: Kind::EndOfInput,
                is_literal: false,
                prefix: end,
                pattern: end,
                line: None,
                pieces: 0..0,
            };
            self.tables.directives.push(directive);
        }
    }

    /// Whether the last directive needs a later one to mark the end of its range.
    fn ends_unanchored(&self) -> bool {
        self.tables.directives.last().is_some_and(|last| matches!(last.kind, Kind::Not | Kind::Dag))
    }

    fn complain_of_unused(&mut self, mut unused: Vec<&str>, is_any_used: bool) {
        let Options { allow_unused_prefixes, implicit_nots, check_prefixes, .. } = self.options;
        let is_excused =
            *allow_unused_prefixes && is_any_used || !implicit_nots.is_empty() && check_prefixes.is_empty();
        if !unused.is_empty() && !is_excused {
            unused.cold_sort();
            let (plural, list) = (if unused.len() > 1 { "es" } else { "" }, unused.join(":', '"));
            self.tables
                .errors
                .push(Problem::new(format!("error: no check strings found with prefix{plural} '{list}:'")));
        }
    }

    /// Adds one directive, even a malformed one, so that a report can list it.
    fn directive(&mut self, found: &Found<'a>, mut pattern: Cursor<'a>, has_anchor: bool) -> Parsed<()> {
        let Found { prefix, head, line, .. } = *found;
        let (kind, is_literal) = match head {
            Head::Directive { kind, is_literal } => (kind, is_literal),
            _ => (Kind::Plain, false),
        };
        let after_head = pattern;
        if !self.options.keeps_margins() {
            pattern.skip_blanks();
        }
        let directive = Directive {
            kind,
            is_literal,
            prefix: prefix.into(),
            pattern: pattern.into(),
            line: Some(line),
            pieces: 0..0,
        };
        let first_piece = self.tables.pieces.len();
        let added = self.add(directive, prefix.rest, pattern);
        let problem = match head {
            Head::Misspelled => {
                let suffix = found.suffix;
                Problem::at(prefix, format!("misspelled directive '{prefix}{suffix}'"))
            }
            Head::BadNot => Problem::at(after_head, format!("unsupported -NOT combo on prefix '{prefix}'")),
            Head::BadCount => {
                Problem::at(after_head, format!("invalid count in -COUNT specification on prefix '{prefix}'"))
            }
            _ if added.is_err() => return added,
            _ if kind == Kind::Label && self.has_variable(first_piece) => {
                Problem::at(prefix, format!("found '{prefix}-LABEL:' with variable definition or use"))
            }
            _ if kind.line_breaks().is_some() && !has_anchor => Problem::at(
                prefix,
                format!("found '{prefix}-{}' without previous '{prefix}: line", kind.suffix()),
            ),
            _ => return Ok(()),
        };
        Err(problem.into())
    }

    /// A numeric definition alone does not count.
    fn has_variable(&self, first_piece: usize) -> bool {
        self.tables.pieces[first_piece..].iter().any(|piece| match (piece.body, piece.capture) {
            (Body::Variable(_) | Body::Expression(_), _) => true,
            (_, Capture::Variable(variable)) => self.tables.symbols.format(variable).is_none(),
            _ => false,
        })
    }

    fn add(&mut self, mut directive: Directive, prefix: &[u8], mut pattern: Cursor<'a>) -> Parsed<()> {
        if !self.options.keeps_margins() {
            pattern.trim_end();
        }
        let first_piece = self.tables.pieces.len() as u32;
        let parsed = self.pattern(&directive, prefix, pattern);
        directive.pattern = pattern.into();
        directive.pieces = first_piece..self.tables.pieces.len() as u32;
        self.tables.directives.push(directive);
        parsed
    }
}
