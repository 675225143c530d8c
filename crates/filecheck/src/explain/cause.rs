//! Why a directive failed, in a sentence.

use std::ops::Range;

use irpad_source::{Fuel, LineIndex, Span};

use super::Places;
use super::nearest::{Comparison, Difference, Template, is_in_word};
use crate::checks::{Body, Capture, Directive, Piece};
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
const MAX_QUOTED_BYTES: usize = 60;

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
}

impl From<String> for Finding {
    fn from(cause: String) -> Self {
        Self { cause, ..Self::default() }
    }
}

impl<'a> Detective<'_, 'a> {
    pub fn investigate(mut self) -> (Explanation, Option<StandIn>) {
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
        let Finding { cause, nearest, elsewhere, related, resumes_elsewhere } = finding;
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
            (_, nearest) => {
                nearest.map(|near| StandIn { directive, range: near.aligned, captures: near.captures })
            }
        };
        // One repetition of a `COUNT` says nothing about where the last would be.
        (explanation, stand_in.filter(|_| !matches!(self.directive().kind, Kind::Count(_))))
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
        let expected = self.line(self.event.searched.start) + u32::from(directive.kind != Kind::Same);
        let place = match line.checked_sub(expected) {
            None => "on the same line as the previous match".into(),
            Some(0) => "after a lone carriage return, which counts as a line break".into(),
            Some(1) => format!("one line further down, on input line {line}"),
            Some(late) => format!("{late} lines further down, on input line {line}"),
        };
        let mut cause = format!("It matches {place}, but this is {}.", self.checks().name(directive));
        let template = Template::new(directive, self.searcher);
        let nearest = template.and_then(|template| self.on_expected_line(&template));
        let is_changed =
            line > expected + A_FEW_LINES && nearest.as_ref().is_some_and(|near| near.error <= VERY_NEAR);
        if let Some(near) = nearest.as_ref().filter(|_| is_changed) {
            cause = format!("{} {cause}", self.describe(near));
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
        let name = checks.string(name);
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
            Some(index) => format!(
                "`{name}` has no value, because {}, which defines it, has not matched.",
                self.mention(index)
            ),
            None => self.never_defined(&name),
        };
        Finding { nearest, related: definer, ..cause.into() }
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
        let nearest = Template::new(directive, self.searcher).and_then(|template| self.near_miss(&template));
        if let (Kind::Count(count), found @ 1..) = (directive.kind, self.event.repetition - 1) {
            return Finding { nearest, ..format!("It matches only {found} of {count} times.").into() };
        }
        let is_very_near = nearest.as_ref().is_some_and(|near| near.error <= VERY_NEAR);
        if !(is_very_near && directive.kind.line_breaks().is_some())
            && let Some(finding) =
                self.too_early(is_very_near).or_else(|| self.too_late().filter(|_| !is_very_near))
        {
            return Finding { nearest, ..finding };
        }
        let cause = match &nearest {
            Some(near) => self.describe(near),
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

    fn on_expected_line(&mut self, template: &Template) -> Option<Comparison> {
        let searched = &self.event.searched;
        let line = self.line(searched.start) + self.directive().kind.line_breaks()? as u32;
        let line = (line <= self.lines.line_count()).then(|| self.lines.line_span(line).range())?;
        let line = Some(line.start.max(searched.start)..line.end.min(searched.end))
            .filter(|line| !line.is_empty())?;
        template.compare(line, self.searcher, self.effort).filter(|near| near.error <= NEAR)
    }

    fn describe(&self, near: &Comparison) -> String {
        let line = self.line(near.line.start);
        let Some(first) = near.differences.first() else {
            return format!("Input line {line} has each part of the pattern, but not as one match.");
        };
        let more = match near.differences.len() - 1 {
            0 => String::new(),
            1 => ", and differs in one more place".into(),
            count => format!(", and differs in {count} more places"),
        };
        format!("Input line {line} {}{more}.", self.contrast(first, &near.line))
    }

    fn contrast(&self, difference: &Difference, line: &Range<usize>) -> String {
        let Difference { found: range, expected, place, piece } = difference;
        let (checks, input) = (self.checks(), self.searcher.input);
        let found = &input[range.clone()];
        // Widened to whole words, where the difference starts or ends inside one.
        let reach = |edges: [Option<&u8>; 2], outwards: &mut dyn Iterator<Item = &u8>| {
            let is_inside = edges.into_iter().flatten().all(|&byte| is_in_word(byte));
            outwards.take_while(|&&byte| is_inside && is_in_word(byte)).count()
        };
        let is_words = [found, expected].iter().all(|text| text.iter().all(|&byte| is_in_word(byte)))
            || !found.is_empty() && !expected.is_empty();
        let before = reach(
            [found.first(), expected.first()],
            &mut input[line.start..range.start].iter().rev().filter(|_| is_words),
        );
        let after = reach(
            [found.last(), expected.last()],
            &mut input[range.end..line.end].iter().filter(|_| is_words),
        );
        let (before, after) =
            (&input[range.start - before..range.start], &input[range.end..range.end + after]);
        let [found_word, expected_word] =
            [found, expected].map(|text| quoted(&[before, text, after].concat()));
        match piece {
            Some(piece) if piece.is_substitution() && self.searcher.text_of(piece).is_ok() => {
                let value = quoted(&self.searcher.text_of(piece).unwrap_or_default());
                format!("has {found_word} where {} stands for {value}", quoted(checks.bytes(piece.span)))
            }
            Some(Piece { body: Body::BackReference(..), .. }) => {
                format!(
                    "has {} where {} must repeat its definition",
                    quoted(found),
                    quoted(checks.bytes(*place))
                )
            }
            Some(_) if found.is_empty() => format!("does not match at {}", quoted(expected)),
            Some(_) => format!("has {}, which {} does not match", quoted(found), quoted(expected)),
            None if found.trim_ascii().is_empty() && expected.trim_ascii().is_empty() => {
                "differs in white space".into()
            }
            None if found.eq_ignore_ascii_case(expected) => {
                format!("has {found_word} in another case than the pattern's {expected_word}")
            }
            None if before.is_empty() && after.is_empty() && found.is_empty() => {
                format!("lacks the pattern's {}", quoted(expected.trim_ascii()))
            }
            None if before.is_empty() && after.is_empty() && expected.is_empty() => {
                format!("has an extra {}", quoted(found.trim_ascii()))
            }
            None => format!("has {found_word} where the pattern has {expected_word}"),
        }
    }
}

fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED_BYTES)]).replace('\n', "\\n");
    format!("`{shown}{}`", if text.len() > MAX_QUOTED_BYTES { "…" } else { "" })
}
