//! A run as a [`Report`]: a verdict for each directive, the reason for each failure, and what lies past it.

mod align;
mod bindings;
mod cause;
mod gaps;
mod nearest;
mod text;
mod wording;

use std::ops::Range;

use bindings::Bindings;
use cause::{Detective, StandIn};
use irpad_source::{Diagnostic, Fuel, LineIndex, Severity, Span};

use crate::canonical::{Origins, canonical_with_origins};
use crate::checks::{Capture, Directive, Problem};
use crate::run::{Event, Observer, Outcome, run};
use crate::search::Searcher;
use crate::{Checks, DirectiveReport, Explanation, Kind, Report, Status, Verdict};

/// Bounds all the searching and aligning that a report does beyond FileCheck's own work. When it is spent,
/// failures get plainer explanations and nothing more is provisional.
const EFFORT: u64 = 50_000_000;

impl Checks {
    /// Runs the checks and explains the result. This costs several times what [`Self::check`] does.
    pub fn report(&self, input: &[u8]) -> Report {
        let (text, origins) = canonical_with_origins(input, self.options.strict_whitespace);
        self.report_on(Some(&text), origins, None)
    }

    /// The directives and what is wrong with them, for when there is no input. Nothing counts as passed.
    pub fn listing(&self) -> Report {
        self.report_on(None, Origins::default(), None)
    }

    /// `given` is the canonical input. `bystander` sees what it would see in a run of its own.
    pub(crate) fn report_on(
        &self,
        given: Option<&[u8]>,
        input: Origins,
        bystander: Option<&mut dyn Observer>,
    ) -> Report {
        let (text, strict) = (given.unwrap_or_default(), self.options.strict_whitespace);
        let places = Places { checks: self, file: Origins::new(&self.original, strict), input };
        let listed = self.directives.iter().filter(|directive| directive.kind != Kind::EndOfInput);
        let mut reporter = Reporter {
            places: &places,
            lines: LineIndex::new(text),
            bystander: bystander.map(|observer| observer as _),
            directives: listed.map(|directive| places.unreached(directive)).collect(),
            bindings: Bindings::default(),
            covered: Vec::new(),
            lints: Vec::new(),
            previous: None,
            thief: None,
            stand_in: None,
            effort: Fuel::new(EFFORT),
        };
        let status = if self.errors.is_empty() {
            let mut searcher = Searcher::new(self, text);
            searcher.locates_uses = true;
            given.map_or(Status::Failed, |_| run(searcher, &mut reporter))
        } else {
            reporter.blame_malformed();
            Status::Malformed
        };
        let errors = self.errors.iter().map(|problem| places.diagnostic(Severity::Error, problem));
        let tolerated = self.tolerated.iter().map(|problem| places.diagnostic(Severity::Warning, problem));
        Report {
            status,
            problems: errors.chain(tolerated).collect(),
            uncovered: if status == Status::Malformed { Vec::new() } else { reporter.uncovered() },
            lints: reporter.lints,
            directives: reporter.directives,
            bindings: reporter.bindings.into_list(),
        }
    }
}

/// Leads from the canonical texts back to those that the user sees.
struct Places<'a> {
    checks: &'a Checks,
    file: Origins,
    input: Origins,
}

impl Places<'_> {
    fn in_file(&self, span: Span) -> Option<Span> {
        self.checks.is_in_file(span).then(|| self.file.span(span))
    }

    fn diagnostic(&self, severity: Severity, problem: &Problem) -> Diagnostic {
        let message = problem.message.trim_start_matches("error: ");
        match problem.span.map(|span| (span, self.in_file(span))) {
            Some((_, Some(span))) => Diagnostic::new(severity, span, message),
            Some((span, None)) => {
                let message = format!("{message}, in a flag, at `{}`", self.checks.string(span));
                Diagnostic::new(severity, Span::default(), message)
            }
            None => Diagnostic::new(severity, Span::default(), message),
        }
    }

    fn unreached(&self, directive: &Directive) -> DirectiveReport {
        DirectiveReport {
            kind: directive.kind,
            name: self.checks.name(directive),
            pattern: self.checks.string(directive.pattern),
            span: self.in_file(directive.span()),
            verdict: Verdict::NotReached,
            provisional: None,
            matches: Vec::new(),
            searched: None,
            explanation: None,
        }
    }
}

struct Reporter<'a> {
    places: &'a Places<'a>,
    bystander: Option<&'a mut dyn Observer>,
    /// Of the canonical input, as are the ranges below.
    lines: LineIndex<'a>,
    directives: Vec<DirectiveReport>,
    bindings: Bindings,
    /// Each match, with its directive.
    covered: Vec<(usize, Range<usize>)>,
    lints: Vec<Diagnostic>,
    /// The last directive to match, and where.
    previous: Option<(usize, Range<usize>)>,
    /// For the `DAG` under way: the one that had already taken its first match, and that match.
    thief: Option<(usize, Range<usize>)>,
    stand_in: Option<StandIn>,
    effort: Fuel,
}

impl Observer for Reporter<'_> {
    fn before_binding(&mut self, searcher: &Searcher) {
        self.bindings.note_uses(searcher);
    }

    fn see(&mut self, event: &Event, searcher: &mut Searcher) {
        if let Some(bystander) = self.bystander.as_mut().filter(|_| !event.is_provisional) {
            bystander.see(event, searcher);
        }
        if event.directive >= self.directives.len() {
            return;
        }
        let directive = &searcher.checks.directives[event.directive];
        let (verdict, found) = match &event.outcome {
            Outcome::Discarded { found, by, .. } => {
                self.thief.get_or_insert((*by, found.clone()));
                return;
            }
            Outcome::Found(found) => (Verdict::Matched, Some(found)),
            Outcome::Absent => (Verdict::Matched, None),
            Outcome::Excluded(found) | Outcome::WrongLine(found) => (Verdict::Failed, Some(found)),
            Outcome::Missing | Outcome::Invalid(_) => (Verdict::Failed, None),
            Outcome::GaveUp => (Verdict::GaveUp, None),
        };
        let used = match found {
            Some(_) => self.bindings.record_match(searcher, self.places, event.is_provisional),
            None => self.bindings.record_miss(directive, searcher, self.places),
        };
        let mut explanation = None;
        if verdict != Verdict::Matched {
            let Some(found) = self.explain(event, searcher) else { return };
            explanation = Some(Explanation { bindings: used, ..found });
        }
        if let Outcome::Found(found) = &event.outcome {
            self.covered.push((event.directive, found.clone()));
            self.previous = Some((event.directive, found.clone()));
        }
        if matches!(event.outcome, Outcome::Absent) {
            self.lint_gaps(event.directive, searcher);
        }
        self.thief = None;
        self.record(event, verdict, found, explanation);
    }

    fn goes_on(&self) -> bool {
        self.effort.left() > 0
    }

    fn stand_in(&mut self, searcher: &mut Searcher) -> Option<Range<usize>> {
        let StandIn { directive, range, captures } = self.stand_in.take()?;
        for (piece, captured) in captures {
            if let Capture::Variable(variable) = piece.capture {
                searcher.assign(variable, piece.span, captured);
                self.bindings.record_definition(variable, searcher, self.places, true);
            }
        }
        self.previous = Some((directive, range.clone()));
        Some(range)
    }
}

impl Reporter<'_> {
    fn lint_gaps(&mut self, index: usize, searcher: &mut Searcher) {
        let (Some(span), line) = (self.directives[index].span, searcher.values.line) else { return };
        if let Some(found) = gaps::overlooked(index, &self.covered, searcher, &mut self.effort) {
            let line = self.lines.position(found.start as u32).line;
            let message = format!(
                "this pattern occurs on line {line} of the input, between the matches of the DAG group above"
            );
            let note = "a NOT after a DAG group searches only from the group's last match in the input; \
                        to cover the whole input, use --implicit-check-not";
            self.lints.push(Diagnostic::warning(span, message).with_note(note));
        }
        searcher.values.line = line;
    }

    fn explain(&mut self, event: &Event, searcher: &mut Searcher) -> Option<Explanation> {
        let Self { places, lines, previous, thief, effort, .. } = self;
        let line = searcher.values.line;
        let detective = Detective {
            event,
            searcher,
            places,
            lines,
            previous: previous.clone(),
            thief: thief.take(),
            effort,
        };
        let explanation;
        (explanation, self.stand_in) = detective.investigate();
        // Its searches are no part of the run.
        searcher.values.line = line;
        explanation
    }

    /// A label is tried twice, and a `COUNT` or an implicit `NOT` many times. A real result outranks a
    /// provisional one, and the first failure outranks all that follows it.
    fn record(
        &mut self,
        event: &Event,
        verdict: Verdict,
        found: Option<&Range<usize>>,
        explanation: Option<Explanation>,
    ) {
        let report = &mut self.directives[event.directive];
        let is_real = report.verdict != Verdict::NotReached;
        if !is_real && !event.is_provisional {
            (report.provisional, report.explanation) = (None, None);
        } else if is_real && event.is_provisional || report.explanation.is_some() {
            return;
        }
        match event.is_provisional {
            true => report.provisional = Some(verdict),
            false => report.verdict = verdict,
        }
        if event.repetition == 1 {
            report.matches.clear();
            report.searched = Some(self.places.input.span(event.searched.clone()));
        }
        report.matches.extend(found.map(|found| self.places.input.span(found.clone())));
        report.explanation = explanation;
    }

    fn blame_malformed(&mut self) {
        for problem in self.places.checks.errors.iter().rev() {
            if let Some(report) = problem.directive.and_then(|index| self.directives.get_mut(index)) {
                let cause = format!("This directive is malformed: {}.", problem.message);
                (report.verdict, report.explanation) =
                    (Verdict::Failed, Some(Explanation { cause, ..Explanation::default() }));
            }
        }
    }

    fn uncovered(&self) -> Vec<Span> {
        let line_of = |at: usize| self.lines.position(at as u32).line as usize;
        let mut is_covered = vec![false; self.lines.line_count() as usize + 1];
        for (_, range) in &self.covered {
            is_covered[line_of(range.start)..=line_of(range.end.saturating_sub(1).max(range.start))]
                .fill(true);
        }
        let is_bare =
            |line: &u32| !is_covered[*line as usize] && !self.lines.line_text(*line).trim_ascii().is_empty();
        let bare: Vec<u32> = (1..=self.lines.line_count()).filter(is_bare).collect();
        let runs = bare.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| {
            self.places.input.span(self.lines.line_span(run[0]).to(self.lines.line_span(run[run.len() - 1])))
        })
        .collect()
    }
}
