//! Why a directive failed, in a sentence.

use std::ops::Range;

use irpad_source::{Fuel, LineIndex, Span};

use super::Places;
use super::nearest::{Comparison, Template};
use super::wording::{describe, quoted};
use crate::checks::{Capture, Directive, Piece};
use crate::numeric::Fault;
use crate::run::{Event, Outcome};
use crate::search::Searcher;
use crate::{Checks, Explanation, Kind, Nearest};

/// A line counts as a near miss when no more than this share of the pattern differs.
const NEAR: f32 = 0.5;
/// A near miss this close is a likelier cause than an exact match in the wrong place.
const VERY_NEAR: f32 = 0.25;
/// A match no more than this many lines late was most likely pushed down by new lines.
const A_FEW_LINES: u32 = 3;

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
        let finding = match &self.event.outcome {
            Outcome::Excluded(found) => self.excluded(found),
            Outcome::WrongLine(found) => self.wrong_line(found),
            Outcome::Invalid(faults) => self.invalid(faults[0]),
            Outcome::GaveUp => {
                _ = self.effort.burn(u64::MAX);
                String::from("Matching this pattern needs more than the limit on steps, so it neither passed nor failed.").into()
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

    fn wrong_line(&mut self, found: &Range<usize>) -> Finding {
        let (directive, line) = (self.directive(), self.line(found.start));
        let expected = self.expected_line().unwrap_or(line);
        let place = match line.checked_sub(expected) {
            None => "on the same line as the previous match".into(),
            Some(0) => "after a lone carriage return, which counts as a line break".into(),
            Some(1) => format!("one line further down, on input line {line}"),
            Some(late) => format!("{late} lines further down, on input line {line}"),
        };
        let mut cause = format!("It matches {place}, but this is {}.", self.checks().name(directive));
        if line > expected
            && !self.follower_suits(line + 1)
            && let Some(dropped) = self.dropped_line()
        {
            return Finding {
                cause: format!("{} {cause}", dropped.cause),
                elsewhere: Some(found.clone()),
                ..dropped
            };
        }
        let template = Template::new(directive, self.searcher);
        let nearest = template.and_then(|template| self.on_expected_line(&template));
        let is_changed = match (self.follower_suits(expected + 1), self.follower_suits(line + 1)) {
            (true, false) => true,
            (false, true) => false,
            _ => line > expected + A_FEW_LINES,
        };
        if let Some(near) = nearest.as_ref().filter(|_| is_changed) {
            cause = format!("{} {cause}", describe(near, self.line(near.line.start), self.searcher));
        }
        Finding { nearest, elsewhere: Some(found.clone()), resumes_elsewhere: !is_changed, ..cause.into() }
    }

    fn invalid(&mut self, (piece, fault): (Piece, Fault)) -> Finding {
        let checks = self.checks();
        let nearest =
            Template::new(self.directive(), self.searcher).and_then(|template| self.near_miss(&template));
        let Fault::Undefined(name) = fault else {
            let expression = quoted(checks.bytes(piece.span));
            let cause = format!(
                "{expression} has no value: it divides by zero, or is negative in an unsigned format."
            );
            return Finding { nearest, ..cause.into() };
        };
        let variable =
            checks.reads(&piece).into_iter().find(|&(_, span)| span == name).map(|(variable, _)| variable);
        let definer = self.definer(|other| Some(other.capture) == variable.map(Capture::Variable));
        let (name, mut is_knock_on) = (checks.string(name), false);
        let cause = match definer {
            Some(index) if index >= self.event.directive => {
                format!("`{name}` is defined only later, by {}.", self.mention(index))
            }
            Some(index)
                if checks.options.scope_variables
                    && !name.starts_with('$')
                    && self.has_label_since(index) =>
            {
                let definer = self.mention(index);
                format!(
                    "`{name}`, from {definer}, was cleared at a label by --enable-var-scope; `${name}` would be kept."
                )
            }
            Some(index) => {
                is_knock_on = self.event.is_provisional;
                format!(
                    "`{name}` has no value, because {}, which defines it, has not matched.",
                    self.mention(index)
                )
            }
            None => self.never_defined(&name),
        };
        Finding { nearest, related: definer, is_knock_on, ..cause.into() }
    }

    /// The last directive before this one that has such a piece or, failing that, the first from here on.
    fn definer(&mut self, is_wanted: impl Fn(&Piece) -> bool) -> Option<usize> {
        let (checks, here) = (self.checks(), self.event.directive);
        let mut order = (0..here).rev().chain(here..checks.directives.len());
        order.find(|&index| {
            self.effort.burn(1).is_ok() && checks.pieces_of(&checks.directives[index]).iter().any(&is_wanted)
        })
    }

    fn has_label_since(&self, index: usize) -> bool {
        self.checks().directives[index..self.event.directive]
            .iter()
            .any(|directive| directive.kind == Kind::Label)
    }

    fn never_defined(&mut self, name: &str) -> String {
        let checks = self.checks();
        if self.effort.burn(checks.pieces.len() as u64 * 8).is_err() {
            return format!("`{name}` has no value.");
        }
        let defined = checks.pieces.iter().filter_map(|piece| match piece.capture {
            Capture::Variable(variable) => Some(checks.variable_name(variable)),
            _ => None,
        });
        match irpad_source::nearest(name, defined) {
            Some(other) if other == name => {
                format!("`{name}` is defined with a `#` and used without, or the other way round.")
            }
            Some(other) => format!("No directive defines `{name}`; did you mean `{other}`?"),
            None => format!("No directive defines `{name}`."),
        }
    }

    fn missing(&mut self) -> Finding {
        let (directive, searched) = (self.directive(), self.event.searched.clone());
        // A provisional search is effort too.
        _ = self.effort.burn(searched.len() as u64);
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
                format!("Nothing {lines} matches it or comes close.")
            }
        };
        Finding { nearest, ..cause.into() }
    }

    /// Whether this `NEXT` is followed by another that suits the given input line.
    fn follower_suits(&mut self, line: u32) -> bool {
        let follower = self.checks().directives.get(self.event.directive + 1);
        let follower = follower.filter(|follower| [follower.kind, self.directive().kind] == [Kind::Next; 2]);
        let template = follower.and_then(|follower| Template::new(follower, self.searcher));
        template
            .and_then(|template| self.compare_with_line(&template, line))
            .is_some_and(|near| near.differences.is_empty())
    }

    /// When the line that a `NEXT` wanted belongs to its follower, any likeness to that line is chance.
    fn dropped_line(&mut self) -> Option<Finding> {
        let (line, follower) = (self.expected_line()?, self.event.directive + 1);
        (self.follower_suits(line) && !self.follower_suits(line + 1)).then(|| {
            let cause = format!(
                "Its line is missing: input line {line} is already what {} expects.",
                self.mention(follower)
            );
            Finding { related: Some(follower), ..cause.into() }
        })
    }

    fn probe(&mut self, range: Range<usize>) -> Option<Range<usize>> {
        self.effort.burn(range.len() as u64 / 8).ok()?;
        self.searcher.find_with(self.directive(), range, self.effort).ok()
    }

    /// The last match that starts before the range, if it is recent or there is nothing better to offer.
    fn too_early(&mut self, only_if_recent: bool) -> Option<Finding> {
        let searched = self.event.searched.clone();
        let start_line = self.line(searched.start);
        let recent = self.lines.line_span(start_line.saturating_sub(A_FEW_LINES).max(1)).start as usize;
        let end = (self.lines.line_span(start_line).end as usize).clamp(searched.start, searched.end);
        let mut found =
            self.probe(recent..end).or_else(|| if only_if_recent { None } else { self.probe(0..end) })?;
        while let Some(later) =
            Some(found.end + 1).filter(|&next| next < end).and_then(|next| self.probe(next..end))
        {
            found = later;
        }
        let related =
            self.previous.clone().filter(|(_, range)| range.end == searched.start).map(|(index, _)| index);
        let bound = match related {
            Some(index) => format!("after the match of {}", self.mention(index)),
            None => format!("on input line {start_line}"),
        };
        let cause = format!(
            "It matches earlier, on input line {}, but the search starts {bound}.",
            self.line(found.start)
        );
        Some(Finding { elsewhere: Some(found), related, ..cause.into() })
    }

    fn too_late(&mut self) -> Option<Finding> {
        let (searched, directives) = (self.event.searched.clone(), &self.checks().directives);
        let label = (self.event.directive + 1..directives.len())
            .find(|&index| directives[index].kind == Kind::Label)?;
        let last_line = self.lines.line_span(self.line(searched.end)).start as usize;
        let found = self.probe(last_line.max(searched.start)..self.searcher.input.len())?;
        let cause = format!(
            "It matches on input line {}, but {} ends the search before that.",
            self.line(found.start),
            self.mention(label)
        );
        Some(Finding { elsewhere: Some(found), related: Some(label), ..cause.into() })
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
