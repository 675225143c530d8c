//! The engine's last word on the work, and the `RUN:` line and the directive that are selected in it.

use std::rc::Rc;

use irpad_protocol::editing::EditorId;
use irpad_protocol::message::{Query, Rewrite};
use irpad_protocol::place::Range;
use irpad_protocol::report::{Check, Report, Run, Status, Verdict, View};

use crate::{Effect, Spot, State};

#[derive(Default)]
pub struct Results {
    pub report: Rc<Report>,
    /// Whether `report` or `failure` is about the work as it is now.
    pub is_current: bool,
    /// Why the engine gave no report.
    pub failure: Option<String>,
    /// The view whose output is on show: the report's or, if that is stale, the last of the same line that had one.
    pub output: Rc<View>,
    pub is_stale: bool,
    /// The newest report waits for a toolchain.
    pub(crate) awaits_jobs: bool,
    /// An index into the report's checks.
    pub selected: Option<usize>,
    /// The line of the test whose directive is selected, until one is picked by other means.
    selecting_line: Option<u32>,
    /// The `RUN:` line that the user chose, by its index in `report`.
    chosen_run: Option<u32>,
    /// Whether the next report scrolls the test to the selected directive.
    reveals_next: bool,
    /// Where the output was last scrolled to.
    revealed: Option<Spot>,
    /// The recordings came with a test that this one was pasted over.
    pub(crate) has_untried_recordings: bool,
}

impl Results {
    pub fn check(&self) -> Option<&Check> {
        self.report.view.checks.get(self.selected?)
    }

    pub fn output_text(&self) -> &str {
        self.output.output.as_ref().map_or("", |output| &output.text)
    }
}

impl State {
    /// The last word on the whole test, if there has been one, and a summary.
    pub fn verdict(&self) -> (Option<Verdict>, String) {
        let Results { report, failure, .. } = &self.results;
        match failure {
            _ if self.bad_link.is_some() => (Some(Verdict::Error), "No test".into()),
            Some(_) => (Some(Verdict::Error), "The engine stopped".into()),
            None if (report.runs.is_empty() && report.printout.is_none())
                || (self.is_running_jobs() && !self.results.is_stale) =>
            {
                (None, "Working…".into())
            }
            None => (Some(report.verdict()), report.summary()),
        }
    }

    /// Whether that word is about to be replaced.
    pub fn is_working(&self) -> bool {
        self.is_arriving() || self.pasted.is_unread || (!self.results.is_current && self.bad_link.is_none())
    }

    /// A report that the text has overtaken still fills the panes, but its places in the test are wrong.
    pub(crate) fn on_report(&mut self, report: Rc<Report>, is_current: bool) {
        if self.results.has_untried_recordings {
            if !is_current {
                return;
            }
            self.results.has_untried_recordings = false;
            if self.drop_unfit_recordings(&report) {
                return;
            }
        }
        let old = self.results.report.clone();
        if let Some(chosen) = self.results.chosen_run.filter(|_| !old.runs.is_empty()) {
            let followed = follow(&old.runs, &report.runs, chosen);
            if self.shown.run != followed {
                self.shown.run = followed;
                return self.work_changed();
            }
        }
        if !is_current && self.shown.run.is_some_and(|run| run != report.selected) {
            return;
        }

        let awaits_jobs = self.take_jobs_of(&report, is_current);
        let (results, is_current) = (&mut self.results, is_current && !awaits_jobs);
        results.awaits_jobs = awaits_jobs;
        let is_same_line = follow(&old.runs, &report.runs, old.selected) == Some(report.selected);
        // Its lines are unavailable for a moment, so the last report stays.
        if awaits_jobs && is_same_line && results.output.output.is_some() {
            results.is_stale = true;
            return;
        }
        let is_broken = report.view.output.is_none() && report.selected_verdict() == Some(Verdict::Error);
        results.is_stale =
            is_same_line && is_broken && results.output.output.is_some() && report.view.foreign.is_none();
        if !results.is_stale {
            results.output = report.view.clone();
        }
        if is_current {
            self.shown.passes.clone_from(&report.implied_passes);
        }
        (results.report, results.is_current, results.failure) = (report, is_current, None);
        results.chosen_run = self.shown.run;
        self.resolve_selection();
        if is_current && std::mem::take(&mut self.results.reveals_next) {
            self.reveal_check();
        }
        if is_current && std::mem::take(&mut self.is_just_opened) {
            self.has_opened_on_failure =
                self.results.check().is_some_and(|check| check.status == Status::Failed);
        }
        self.judge_lesson();
    }

    pub(crate) fn on_no_report(&mut self, cause: String) {
        let results = &mut self.results;
        results.is_stale = results.output.output.is_some();
        (results.report, results.is_current, results.failure) = (Rc::default(), true, Some(cause));
        results.selected = None;
    }

    pub(crate) fn select_run(&mut self, run: u32) {
        (self.shown.run, self.results.chosen_run) = (Some(run), Some(run));
        self.shown.view.check = None;
        self.select_as_shown();
        self.work_changed();
    }

    /// Selects the directive that a link to what is on show would.
    pub(crate) fn select_as_shown(&mut self) {
        let view = &self.shown.view;
        self.results.selecting_line = view.lines.map(|[first, _]| first).filter(|_| view.check.is_none());
        self.results.reveals_next = view.lines.is_none();
    }

    pub(crate) fn select_check(&mut self, index: usize) {
        (self.shown.view.check, self.results.selecting_line) = (Some(index as u32), None);
        self.results.revealed = None;
        self.resolve_selection();
        self.reveal_check();
    }

    /// The view follows the cursor to another `RUN:` line, or to a directive of another run.
    pub(crate) fn select_line(&mut self, line: u32) {
        let Results { report, is_current, .. } = &self.results;
        let is_on_show = || report.view.checks.iter().any(|check| check.line == Some(line));
        let directive = report.directives.iter().find(|directive| *is_current && directive.line == line);
        let holds_cursor =
            |run: &Run| *is_current && run.line.is_some_and(|first| (first..=run.last_line).contains(&line));
        let own = report.runs.iter().position(holds_cursor).map(|index| index as u32);
        let of_directive = directive.map(|directive| directive.run).filter(|_| !is_on_show());
        if let Some(run) = own.or(of_directive).filter(|&run| run != report.selected) {
            self.select_run(run);
        }
        self.results.selecting_line = Some(line);
        if self.results.is_current {
            self.resolve_selection();
        }
    }

    /// Selects the check that matched on a line of output or came nearest to it, and otherwise adds one.
    pub(crate) fn pick_output(&mut self, line: u32, range: Range) {
        let checks = &self.results.report.view.checks;
        let matched =
            |check: &Check| check.found.is_some_and(|found| found.from <= range.to && range.from <= found.to);
        let came_nearest = |check: &Check| nearest_line(check) == Some(line);
        match checks.iter().position(matched).or_else(|| checks.iter().position(came_nearest)) {
            Some(index) => self.select_check(index),
            None if self.results.is_stale => {}
            None => self.scheduler.ask(Query::Rewrite(Rewrite::AddCheck { output_line: line })),
        }
    }

    fn resolve_selection(&mut self) {
        let (results, view) = (&mut self.results, &mut self.shown.view);
        let checks = &results.report.view.checks;
        if let Some(line) = results.selecting_line {
            view.check = checks.iter().position(|check| check.line == Some(line)).map(|index| index as u32);
        }
        let chosen = view.check.map(|index| index as usize).filter(|&index| index < checks.len());
        results.selected = chosen.or_else(|| checks.iter().position(|check| check.status >= Status::GaveUp));
        let spot = results.check().and_then(spot_of_interest);
        if std::mem::replace(&mut results.revealed, spot) != spot {
            self.effects.extend(spot.map(|spot| Effect::Reveal(EditorId::Output, spot)));
        }
    }

    fn reveal_check(&mut self) {
        let line = self.results.check().and_then(|check| check.line);
        self.effects.extend(line.map(|line| Effect::Reveal(EditorId::Test, Spot::Line(line))));
    }
}

fn nearest_line(check: &Check) -> Option<u32> {
    Some(check.explanation.as_ref()?.nearest.as_ref()?.line)
}

/// Where to look in the output, to understand a check's result.
fn spot_of_interest(check: &Check) -> Option<Spot> {
    let searched = || Some(check.explanation.as_ref()?.searched?.first);
    let line = || nearest_line(check).or_else(searched).map(Spot::Line);
    check.found.map(|found| Spot::Offset(found.from)).or_else(line)
}

/// Where a `RUN:` line is after an edit, unless that deleted it.
fn follow(old: &[Run], new: &[Run], index: u32) -> Option<u32> {
    let (index, command) = (index as usize, &old.get(index as usize)?.command);
    if old.len() == new.len() {
        return Some(index as u32);
    }
    // Of lines that are alike, it stays the first, the second, and so on.
    let rank = old[..index].iter().filter(|run| run.command == *command).count();
    let alike = (0..).zip(new).filter(|(_, run)| run.command == *command);
    alike.take(rank + 1).last().map(|(index, _)| index)
}
