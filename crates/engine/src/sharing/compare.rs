//! Holds what comes of a cut to what came of the whole test.

use std::collections::{BTreeMap, BTreeSet};

use irpad_protocol::report::{Status, Verdict};

use crate::checks;
use crate::line::Line;
use crate::test::Test;

/// A cut that has run, beside the test that it was made from.
pub struct Comparison<'a> {
    pub whole: &'a Test<'a>,
    pub cut: &'a Test<'a>,
    /// For each of the cut's `RUN:` lines, and each line of its text: the index that it has in the whole.
    pub runs: &'a [usize],
    pub lines: &'a [usize],
}

/// By the FileCheck command of a `RUN:` line and the index of a directive's line: whether the directive holds.
type Results = BTreeMap<(usize, usize), Option<bool>>;

impl Comparison<'_> {
    /// The lines whose directives have a result in the whole test, and another in the cut; and whether they held.
    pub fn changed_directives(&self) -> BTreeMap<usize, bool> {
        let mut changed = BTreeMap::new();
        for (cut, &index) in self.cut.lines.iter().zip(self.runs) {
            let before = results(self.whole, &self.whole.lines[index]);
            for ((command, line), holds) in results(self.cut, cut) {
                let Some(&line) = self.lines.get(line) else { continue };
                if let Some(&Some(held)) = before.get(&(command, line)).filter(|held| **held != holds) {
                    changed.insert(line, held);
                }
            }
        }
        changed
    }

    /// Why a `RUN:` line's verdict is not what its directives account for, if that is so of one.
    pub fn changed_verdict(&self) -> Option<String> {
        self.runs.iter().enumerate().find_map(|(in_cut, &index)| {
            let (line, cut) = (&self.whole.lines[index], &self.cut.lines[in_cut]);
            let (before, after) = (self.whole.verdicts[index], self.cut.verdicts[in_cut]);
            let is_true = match (before, after) {
                // The trouble may lie in another function.
                (Verdict::Error | Verdict::GaveUp, _) => true,
                (Verdict::Fail, Verdict::Pass) => line.failed_on_a_directive(),
                (Verdict::Fail, Verdict::Fail) => implicit_failures(cut).is_subset(&implicit_failures(line)),
                // Such a line has no directive left, or prepared for one that has gone.
                (_, Verdict::NoChecks) => true,
                _ => before == after,
            };
            let (before, after) = (before.phrase(), after.phrase());
            let place = if self.whole.implied_passes.is_some() {
                "the run".into()
            } else {
                format!("line {}", line.run.line)
            };
            (!is_true).then(|| format!("{place} would count as '{after}' and not, as now, as '{before}'"))
        })
    }
}

/// The indices of the lines whose directives fail in some run.
pub fn failing_lines(test: &Test) -> BTreeSet<usize> {
    let all = test.lines.iter().flat_map(|line| results(test, line));
    all.filter(|(_, holds)| *holds == Some(false)).map(|((_, line), _)| line).collect()
}

fn holds(status: Status) -> Option<bool> {
    match status {
        Status::Matched | Status::WouldMatch => Some(true),
        Status::Failed | Status::WouldFail => Some(false),
        Status::NotReached | Status::GaveUp => None,
    }
}

fn results(test: &Test, line: &Line) -> Results {
    let mut results = Results::new();
    for run in &line.filechecks {
        for directive in &run.report.directives {
            if let Some((excerpt, span)) = run.excerpt.zip(directive.span) {
                let index = test.places.line(excerpt.span(span).start) as usize - 1;
                results.insert((run.command, index), holds(checks::status(directive)));
            }
        }
    }
    results
}

/// The patterns that fail and have no line in the test, such as those of `--implicit-check-not`.
fn implicit_failures(line: &Line) -> BTreeSet<&str> {
    let implicit = line.filechecks.iter().flat_map(|run| {
        run.report.directives.iter().filter(|directive| run.excerpt.zip(directive.span).is_none())
    });
    let failed = implicit.filter(|directive| holds(checks::status(directive)) == Some(false));
    failed.map(|directive| directive.pattern.as_str()).collect()
}
