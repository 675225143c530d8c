//! FileCheck's report in the page's terms.

use irpad_filecheck::{self as filecheck, DirectiveReport, Kind};
use irpad_protocol::place::Range;
use irpad_protocol::report::{Binding, Check, Explanation, Nearest, Piece, Status, Variable};
use irpad_source::Span;

use crate::places::{Excerpt, Places};

/// How much of an unchanged stretch of a line an explanation shows, at each of its ends.
const CONTEXT_BYTES: u32 = 120;

/// A report, and the two texts that it points into.
pub struct Checked<'a> {
    pub report: &'a filecheck::Report,
    pub test: &'a Places<'a>,
    /// Where the check file lies in the test, if it does.
    pub excerpt: Option<Excerpt>,
    pub output: &'a Places<'a>,
}

pub fn status(directive: &DirectiveReport) -> Status {
    use filecheck::Verdict::*;
    match (directive.verdict, directive.provisional) {
        (Matched, _) => Status::Matched,
        (Failed, _) => Status::Failed,
        (GaveUp, _) => Status::GaveUp,
        (NotReached, Some(Matched)) => Status::WouldMatch,
        (NotReached, Some(Failed)) => Status::WouldFail,
        (NotReached, _) => Status::NotReached,
    }
}

impl Checked<'_> {
    pub fn checks(&self) -> Vec<Check> {
        self.report.directives.iter().map(|directive| self.check(directive)).collect()
    }

    pub fn variables(&self) -> Vec<Variable> {
        let variable = |binding: &filecheck::Binding| {
            let written = binding.definition.into_iter().chain(binding.uses.iter().map(|usage| usage.span));
            let matched =
                binding.captured.into_iter().chain(binding.uses.iter().filter_map(|usage| usage.matched));
            Variable {
                name: binding.name.clone(),
                value: binding.value.clone(),
                in_test: written.filter_map(|span| self.range_in_test(span)).collect(),
                in_output: matched.map(|span| self.output.range(span)).collect(),
            }
        };
        self.report.bindings.iter().map(variable).collect()
    }

    pub fn uncovered_lines(&self) -> Vec<u32> {
        let runs = self.report.uncovered.iter().map(|&span| self.output.lines(span));
        runs.flat_map(|lines| lines.first..=lines.last).collect()
    }

    pub fn in_test(&self, span: Span) -> Option<Span> {
        Some(self.excerpt?.span(span))
    }

    fn range_in_test(&self, span: Span) -> Option<Range> {
        Some(self.test.range(self.in_test(span)?))
    }

    fn line_in_test(&self, span: Option<Span>) -> Option<u32> {
        Some(self.test.line(self.in_test(span?)?.start))
    }

    fn check(&self, directive: &DirectiveReport) -> Check {
        let matched =
            directive.matches.first().zip(directive.matches.last()).map(|(first, last)| first.to(*last));
        let elsewhere = directive.explanation.as_ref().and_then(|explanation| explanation.elsewhere);
        Check {
            line: self.line_in_test(directive.span),
            kind: match directive.kind {
                Kind::Plain => "CHECK".into(),
                Kind::Count(count) => format!("COUNT-{count}"),
                kind => kind.suffix().into(),
            },
            pattern: directive.pattern.clone(),
            status: status(directive),
            found: matched.or(elsewhere).map(|span| self.output.range(span)),
            explanation: directive.explanation.as_ref().map(|why| Box::new(self.explanation(directive, why))),
        }
    }

    fn explanation(&self, directive: &DirectiveReport, why: &filecheck::Explanation) -> Explanation {
        let binding = |&index: &usize| {
            let binding = &self.report.bindings[index];
            Binding {
                name: binding.name.clone(),
                value: binding.value.clone(),
                line: self.line_in_test(binding.definition),
            }
        };
        Explanation {
            cause: about_output(&why.cause),
            searched: directive.searched.map(|span| self.output.lines(span)),
            nearest: why.nearest.as_ref().map(|nearest| self.nearest(directive, nearest)),
            bindings: why.bindings.iter().map(binding).collect(),
        }
    }

    fn nearest(&self, directive: &DirectiveReport, nearest: &filecheck::Nearest) -> Nearest {
        let found: Vec<Span> = nearest.differences.iter().map(|difference| difference.0).collect();
        let expected: Vec<Span> =
            nearest.differences.iter().filter_map(|difference| self.in_test(difference.1?)).collect();
        let pattern = directive.span.and_then(|span| self.in_test(span)).map(|span| {
            let name = self.test.bytes(span).iter().take_while(|&&byte| byte != b':').count();
            Span { start: span.end.min(span.start + name as u32 + 1), ..span }
        });
        let ranges = |text: &Places, spans: &[Span]| {
            spans.iter().filter(|span| !span.is_empty()).map(|&span| text.range(span)).collect()
        };
        Nearest {
            line: self.output.line(nearest.line.start),
            expected: match pattern {
                Some(pattern) => pieces(self.test, pattern, &expected),
                None => vec![Piece { text: directive.pattern.clone(), differs: false }],
            },
            found: pieces(self.output, nearest.line, &found),
            in_output: ranges(self.output, &found),
            in_test: ranges(self.test, &expected),
        }
    }
}

/// FileCheck's input is what the page calls the output. Quoted text, between backticks, stays as it is.
fn about_output(cause: &str) -> String {
    let reword = |(index, part): (usize, &str)| match index % 2 {
        0 => part
            .replace("Input line", "Output line")
            .replace("input line", "output line")
            .replace("the input", "the output"),
        _ => part.into(),
    };
    cause.split('`').enumerate().map(reword).collect::<Vec<_>>().join("`")
}

/// Cuts a line, without its indent, at its differences. An empty one stays, to show where text is missing.
fn pieces(text: &Places, line: Span, differences: &[Span]) -> Vec<Piece> {
    let same = |start: u32, end: u32| {
        let part = |start, end| text.string(Span { start, end });
        let text = match end - start > 3 * CONTEXT_BYTES {
            true => format!("{} … {}", part(start, start + CONTEXT_BYTES), part(end - CONTEXT_BYTES, end)),
            false => part(start, end),
        };
        Piece { text, differs: false }
    };
    let mut at = line.end - text.bytes(line).trim_ascii_start().len() as u32;
    let mut pieces = Vec::new();
    for difference in differences {
        // Two differences can lie within one variable.
        if difference.start < at && !pieces.is_empty() {
            continue;
        }
        pieces.push(same(at.min(difference.start), difference.start));
        pieces.push(Piece { text: text.string(*difference), differs: true });
        at = difference.end;
    }
    pieces.push(same(at.min(line.end), line.end));
    pieces
}
