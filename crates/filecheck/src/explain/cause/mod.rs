//! Why a directive failed, in a sentence.

mod misplaced;
mod valueless;

use std::ops::Range;

use irpad_source::{Fuel, LineIndex, Span};

use super::Places;
use super::nearest::{Comparison, Template};
use super::wording::{describe, quoted};
use crate::canonical::is_utf16;
use crate::checks::{Directive, Piece};
use crate::run::{Event, Outcome};
use crate::search::Searcher;
use crate::{Checks, Explanation, Kind, Nearest};

/// A line counts as a near miss when no more than this share of the pattern differs.
const NEAR: f32 = 0.5;
/// A near miss this close is a likelier cause than an exact match in the wrong place.
const VERY_NEAR: f32 = 0.25;
/// A match no more than this many lines late was most likely pushed down by new lines.
const A_FEW_LINES: u32 = 3;
/// What looking into any failure costs in effort, and how many bytes a plain search passes for one step.
const STEPS_PER_FAILURE: u64 = 5000;
const BYTES_PER_STEP: u64 = 8;

/// What the run may take as a failed directive's match, in order to go on.
pub(super) struct StandIn {
    pub directive: usize,
    pub range: Range<usize>,
    pub captures: Vec<(Piece, Span)>,
}

pub(super) struct Detective<'d, 'a> {
    pub event: &'d Event,
    pub searcher: &'d mut Searcher<'a>,
    pub places: &'d Places<'d>,
    pub lines: &'d LineIndex<'d>,
    pub previous: Option<(usize, Range<usize>)>,
    pub thief: Option<(usize, Range<usize>)>,
    pub effort: &'d mut Fuel,
}

/// An explanation, still in canonical offsets.
#[derive(Default)]
struct Finding {
    cause: String,
    nearest: Option<Comparison>,
    elsewhere: Option<Range<usize>>,
    related: Option<usize>,
    /// Whether to go on from `elsewhere`, and not from the nearest line.
    resumes_elsewhere: bool,
    is_knock_on: bool,
}

impl From<String> for Finding {
    fn from(cause: String) -> Self {
        Self { cause, ..Self::default() }
    }
}

impl<'a> Detective<'_, 'a> {
    /// There is no explanation for a provisional failure that only follows from an earlier one.
    pub fn investigate(mut self) -> (Option<Explanation>, Option<StandIn>) {
        // The search that failed counts too, since a provisional one is no work of FileCheck's.
        _ = self.effort.burn(STEPS_PER_FAILURE + self.event.searched.len() as u64 / BYTES_PER_STEP);
        let finding = match &self.event.outcome {
            Outcome::Excluded(found) => self.excluded(found),
            Outcome::WrongLine(found) => self.wrong_line(found),
            Outcome::Invalid(faults) => self.invalid(faults[0]),
            Outcome::GaveUp => {
                _ = self.effort.burn(u64::MAX);
                String::from(
                    "It needs more than the limit on matching steps, so it neither passed nor failed.",
                )
                .into()
            }
            _ => self.missing(),
        };
        let Finding { cause, nearest, elsewhere, related, resumes_elsewhere, is_knock_on } = finding;
        let Places { input, .. } = self.places;
        let public = |comparison: &Comparison| {
            let differences = comparison.differences.iter();
            Nearest {
                line: input.span(self.lines.line_span(self.line(comparison.line.start))),
                differences: differences
                    .map(|it| (input.span(it.found.clone()), self.places.in_file(it.place)))
                    .collect(),
            }
        };
        let explanation = Explanation {
            cause,
            nearest: nearest.as_ref().map(public),
            elsewhere: elsewhere.clone().map(|range| input.span(range)),
            related,
            bindings: Vec::new(),
        };
        let directive = self.event.directive;
        let stand_in = match (elsewhere, nearest) {
            (Some(range), _) if resumes_elsewhere => Some(StandIn { directive, range, captures: Vec::new() }),
            (_, Some(near))
                if self
                    .expected_line()
                    .is_some_and(|line| line + A_FEW_LINES < self.line(near.line.start)) =>
            {
                None
            }
            (_, nearest) => {
                nearest.map(|near| StandIn { directive, range: near.aligned, captures: near.captures })
            }
        };
        // One repetition of a `COUNT` says nothing about where the last would be.
        (
            (!is_knock_on).then_some(explanation),
            stand_in.filter(|_| !matches!(self.directive().kind, Kind::Count(_))),
        )
    }

    fn checks(&self) -> &'a Checks {
        self.searcher.checks
    }

    fn directive(&self) -> &'a Directive {
        &self.checks().directives[self.event.directive]
    }

    fn line(&self, at: usize) -> u32 {
        self.lines.position(at as u32).line
    }

    /// Such as "the CHECK-DAG on line 12".
    fn mention(&self, index: usize) -> String {
        let directive = &self.checks().directives[index];
        let place = directive.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        format!("the {}{place}", self.checks().name(directive))
    }

    fn excluded(&self, found: &Range<usize>) -> Finding {
        let (text, line) = (quoted(&self.searcher.input[found.clone()]), self.line(found.start));
        let cause = format!(
            "Input line {line} has {text}, which {} rules out here.",
            self.checks().name(self.directive())
        );
        Finding { elsewhere: Some(found.clone()), ..cause.into() }
    }

    fn missing(&mut self) -> Finding {
        let (directive, searched) = (self.directive(), self.event.searched.clone());
        if is_utf16(self.searcher.input) {
            return String::from("The input is UTF-16, and FileCheck compares bytes; write it as UTF-8.")
                .into();
        }
        if let Some((thief, found)) = self.thief.clone() {
            let cause = format!(
                "Its match on input line {} is already taken by {}.",
                self.line(found.start),
                self.mention(thief)
            );
            return Finding { elsewhere: Some(found), related: Some(thief), ..cause.into() };
        }
        if let Some(finding) = self.dropped_line() {
            return finding;
        }
        let nearest = Template::new(directive, self.searcher).and_then(|template| self.near_miss(&template));
        if let (Kind::Count(count), found @ 1..) = (directive.kind, self.event.repetition - 1) {
            return Finding { nearest, ..format!("It matches only {found} of {count} times.").into() };
        }
        let is_very_near = nearest.as_ref().is_some_and(|near| near.error <= VERY_NEAR);
        if !(is_very_near && directive.kind.line_breaks().is_some())
            && let Some(finding) =
                self.too_early(is_very_near).or_else(|| self.too_late().filter(|_| !is_very_near))
        {
            return Finding { nearest: nearest.filter(|_| is_very_near), ..finding };
        }
        let cause = match &nearest {
            Some(near) => describe(near, self.line(near.line.start), self.searcher),
            None if searched.len() <= 1 && searched.end == self.searcher.input.len() => {
                "No input is left to search.".into()
            }
            None if directive.kind == Kind::Empty => "No empty line follows the previous match.".into(),
            None => {
                let (first, last) = (
                    self.line(searched.start),
                    self.line(searched.end.saturating_sub(1).max(searched.start)),
                );
                let lines = if first == last {
                    format!("on input line {first}")
                } else {
                    format!("in input lines {first} to {last}")
                };
                format!("Nothing {lines} matches it.")
            }
        };
        Finding { nearest, ..cause.into() }
    }

    /// The line where it had to match if that is close, or else the closest in the range.
    fn near_miss(&mut self, template: &Template) -> Option<Comparison> {
        let expected = self.on_expected_line(template);
        if expected.as_ref().is_some_and(|near| near.error <= VERY_NEAR) {
            return expected;
        }
        let anywhere = template.nearest(self.event.searched.clone(), self.searcher, self.effort);
        expected.or(anywhere.filter(|near| near.error <= NEAR))
    }

    fn expected_line(&self) -> Option<u32> {
        Some(self.line(self.event.searched.start) + self.directive().kind.line_breaks()? as u32)
    }

    fn on_expected_line(&mut self, template: &Template) -> Option<Comparison> {
        self.compare_with_line(template, self.expected_line()?).filter(|near| near.error <= NEAR)
    }

    /// With as much of the line as was searched.
    fn compare_with_line(&mut self, template: &Template, line: u32) -> Option<Comparison> {
        let searched = &self.event.searched;
        let line = (line <= self.lines.line_count()).then(|| self.lines.line_span(line).range())?;
        let line = Some(line.start.max(searched.start)..line.end.min(searched.end))
            .filter(|line| !line.is_empty())?;
        template.compare(line, self.searcher, self.effort)
    }
}
