//! The engine's last word, the check that is selected in it, and their marks in the editors.

use std::rc::Rc;

use irpad_protocol::report::{Check, Report, Status, Verdict, View};

use crate::editor::Editor;
use crate::marks::{self, Side};

#[derive(Clone, Copy)]
enum Selection {
    /// The check on this line of the test or, if it has none, the first failure.
    Line(u32),
    Check(usize),
}

pub struct Results {
    test: Editor,
    pub output: Editor,
    pub report: Rc<Report>,
    /// Whether `report` or `failure` is about the work as it is now.
    pub current: bool,
    /// Why the engine gave no report.
    pub failure: Option<String>,
    /// The view whose output is on show: the report's or, when `stale`, the last that had one.
    pub shown: Rc<View>,
    pub stale: bool,
    selection: Selection,
    pub selected: Option<usize>,
    variable_is_lit: bool,
    /// Whether the next report should scroll the test to its first failure.
    fresh: bool,
}

impl Results {
    pub fn new(test: Editor, output: Editor) -> Self {
        Self {
            test,
            output,
            report: Rc::default(),
            current: false,
            failure: None,
            shown: Rc::default(),
            stale: false,
            selection: Selection::Line(0),
            selected: None,
            variable_is_lit: false,
            fresh: true,
        }
    }

    pub fn clear(&mut self) {
        self.output.open("");
        *self = Self::new(self.test.clone(), self.output.clone());
    }

    /// The next report will be shown from its first failure.
    pub fn start_over(&mut self) {
        (self.selection, self.fresh) = (Selection::Line(0), true);
    }

    /// The next report leaves the test where it is scrolled to.
    pub fn stay_in_place(&mut self) {
        self.fresh = false;
    }

    /// A report that the text has overtaken still fills the panes, but its places in the test are wrong.
    pub fn show(&mut self, report: Report, current: bool) {
        let broken = report.view.output.is_none() && report.selected_verdict() == Some(Verdict::Error);
        self.stale = broken && self.shown.output.is_some() && report.view.foreign.is_none();
        if !self.stale {
            self.shown = report.view.clone();
            marks::show_output(&self.output, &self.shown);
        }
        if current {
            marks::mark_test(&self.test, &report);
        }
        (self.report, self.current, self.failure) = (Rc::new(report), current, None);
        self.hover(Side::Test, None);
        self.mark_selection();
        if std::mem::take(&mut self.fresh) && current {
            self.reveal_in_test();
        }
    }

    pub fn fail(&mut self, cause: String) {
        self.report = Rc::default();
        self.stale = self.shown.output.is_some();
        (self.current, self.failure) = (true, Some(cause));
        marks::mark_test(&self.test, &self.report);
        self.mark_selection();
    }

    pub fn select_line(&mut self, line: u32) {
        self.selection = Selection::Line(line);
        if self.current && self.resolve_selection() != self.selected {
            self.mark_selection();
        }
    }

    pub fn select_check(&mut self, index: usize) {
        self.selection = Selection::Check(index);
        self.mark_selection();
        self.reveal_in_test();
    }

    /// The run of the directive on a line, if that is not the run on show.
    pub fn other_run_at(&self, line: u32) -> Option<u32> {
        let directive = self.report.directives.iter().find(|directive| directive.line == line)?;
        let on_show = self.report.view.checks.iter().any(|check| check.line == Some(line));
        (self.current && !on_show && directive.run != self.report.selected).then_some(directive.run)
    }

    /// The check that matched on a line of output or, failing that, the one that came nearest to it.
    pub fn check_on_output_line(&self, line: u32) -> Option<usize> {
        let checks = &self.report.view.checks;
        let matched = |check: &Check| {
            check.found.is_some_and(|found| {
                (self.output.line_at(found.from)..=self.output.line_at(found.to)).contains(&line)
            })
        };
        let nearly = |check: &Check| {
            check
                .explanation
                .as_ref()
                .and_then(|why| why.nearest.as_ref())
                .is_some_and(|nearest| nearest.line == line)
        };
        checks.iter().position(matched).or_else(|| checks.iter().position(nearly))
    }

    pub fn hover(&mut self, side: Side, offset: Option<u32>) {
        let offset = offset.filter(|_| self.current);
        let variable = offset.and_then(|offset| marks::variable_at(&self.report.view, side, offset));
        if std::mem::replace(&mut self.variable_is_lit, variable.is_some()) || variable.is_some() {
            marks::mark_variable(&self.test, Side::Test, variable);
            marks::mark_variable(&self.output, Side::Output, variable);
        }
    }

    fn check(&self) -> Option<&Check> {
        self.report.view.checks.get(self.selected?)
    }

    fn resolve_selection(&self) -> Option<usize> {
        let checks = &self.report.view.checks;
        let chosen = match self.selection {
            Selection::Line(line) => checks.iter().position(|check| check.line == Some(line)),
            Selection::Check(index) => (index < checks.len()).then_some(index),
        };
        chosen.or_else(|| checks.iter().position(|check| check.status >= Status::GaveUp))
    }

    fn mark_selection(&mut self) {
        self.selected = self.resolve_selection();
        let check = self.check();
        if self.current {
            marks::mark_check_in_test(&self.test, check);
        }
        marks::mark_check_in_output(&self.output, check);
        if let Some(line) = check.and_then(|check| marks::line_of_interest(&self.output, check)) {
            self.output.reveal(line);
        }
    }

    fn reveal_in_test(&self) {
        if let Some(line) = self.check().and_then(|check| check.line) {
            self.test.reveal(line);
        }
    }
}
