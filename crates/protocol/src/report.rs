//! All that the page shows after a keystroke.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::message::Rewrite;
use crate::pasted::Printout;
use crate::permalink::LaneInputs;
use crate::place::{Edit, Lines, Place, Range};
use crate::toolchain::Wanted;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Report {
    /// One for each `RUN:` line. A text without any has one, for the default pass.
    pub runs: Vec<Run>,
    /// The run that `view` shows.
    pub selected: u32,
    pub view: Rc<View>,
    pub problems: Vec<Problem>,
    /// Each line that holds a directive, with its worst result in any run.
    pub directives: Vec<Directive>,
    /// The check and comment prefixes that some `RUN:` line uses.
    pub prefixes: Vec<String>,
    /// What each place for a recording holds, on every line.
    pub recordings: Vec<RecordingState>,
    /// The pipeline that stands in when there is no `RUN:` line.
    pub implied_passes: Option<String>,
    /// The jobs that can be done now. Until they are, the lines that wait for them are unavailable.
    pub wanted: Vec<Wanted>,
    /// The keys of the results that it rests on.
    pub used: Vec<String>,
    /// For a log or a dump, whose report has nothing else.
    pub printout: Option<Printout>,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Verdict {
    Pass,
    #[default]
    NoChecks,
    /// The output may differ from that of the tool that the line names.
    Estimate,
    Unavailable,
    GaveUp,
    Fail,
    Error,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Run {
    /// `None` for the implied run.
    pub line: Option<u32>,
    /// With its continuations. 0 for the implied run.
    pub last_line: u32,
    pub command: String,
    /// A word or two that tell it from the others: its prefixes, or its tool.
    pub label: String,
    pub verdict: Verdict,
    /// Whether the verdict rests on recorded output.
    pub recorded: bool,
    /// Who made the output, if irpad did not: "LLVM 22.1.6 in the page". Of a recording, if that says so.
    pub maker: Option<String>,
    /// For an estimate: the verdict that this output gets, and why it is not certain, in a sentence.
    pub estimate: Option<(Verdict, String)>,
    /// Whether LLVM in the page would run what the toolchain lacks for it.
    pub needs_llvm: bool,
}

/// One run in full.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    /// What FileCheck read or, without FileCheck, what the line printed. `None` if it did not get that far.
    pub output: Option<Output>,
    pub checks: Vec<Check>,
    pub notices: Vec<Notice>,
    /// Present when the output has to come from a tool that irpad lacks.
    pub foreign: Option<Foreign>,
    /// The pipeline of the line's `opt`, if it has one.
    pub passes: Option<String>,
    /// If irpad's `opt` made the output: what the line uses that `opt` 22 would refuse.
    pub not_in_llvm: Option<Vec<String>>,
    /// The first that the line's `irpad validate` printed.
    pub counterexample: Option<LaneInputs>,
    /// What a terminal would show.
    pub log: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Output {
    pub text: String,
    pub is_ir: bool,
    /// Whether it is other than the input, printed the same way.
    pub differs: bool,
    /// Lines that are not blank and that no directive matched.
    pub uncovered: Vec<u32>,
}

/// Something to know about a run, and perhaps a way to act on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Notice {
    pub severity: Severity,
    pub message: String,
    /// A button's title, and what it does.
    pub offer: Option<(String, Rewrite)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Foreign {
    /// What irpad lacks: "llc", "pass 'licm'".
    pub needs: Vec<String>,
    /// The commands that make the output, for the user to run.
    pub script: String,
    /// The `command` and `input` of a recording made now. `None` if no FileCheck reads the output.
    pub key: Option<(String, String)>,
    pub recording: RecordingState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum RecordingState {
    Missing,
    /// The index is into the work's recordings.
    Current(u32),
    OutOfDate(u32),
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Status {
    NotReached,
    Matched,
    /// FileCheck stopped before this directive. Had it gone on, this would have been the result.
    WouldMatch,
    WouldFail,
    GaveUp,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Check {
    /// `None` for a directive that is not in the test, such as `--implicit-check-not`'s.
    pub line: Option<u32>,
    /// "NEXT", "COUNT-3", or "CHECK" for a plain one.
    pub kind: String,
    pub pattern: String,
    pub status: Status,
    /// Where it matched in the output; for a failed `NOT` or `NEXT`, where it should not have.
    pub found: Option<Range>,
    pub explanation: Option<Box<Explanation>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explanation {
    pub cause: String,
    pub searched: Option<Lines>,
    pub nearest: Option<Nearest>,
    pub bindings: Vec<Binding>,
}

/// The line of output that comes closest to a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Nearest {
    pub line: u32,
    pub expected: Vec<Piece>,
    pub found: Vec<Piece>,
    /// The differing pieces, as places in the output and in the test.
    pub in_output: Vec<Range>,
    pub in_test: Vec<Range>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    pub text: String,
    pub differs: bool,
}

/// A variable that a failed pattern uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Binding {
    pub name: String,
    pub value: String,
    /// The line of the directive that bound it.
    pub line: Option<u32>,
}

/// One definition of a variable, with the uses that see it. The definition comes first in each list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub in_test: Vec<Range>,
    pub in_output: Vec<Range>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Directive {
    pub line: u32,
    pub status: Status,
    /// The run that had this result.
    pub run: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Severity {
    Remark,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    pub severity: Severity,
    pub place: Option<Place>,
    pub message: String,
    pub notes: Vec<(Option<Place>, String)>,
    pub fix: Option<Edit>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        self.runs.iter().map(|run| run.verdict).max().unwrap_or_default()
    }

    pub fn selected_verdict(&self) -> Option<Verdict> {
        Some(self.runs.get(self.selected as usize)?.verdict)
    }

    /// "2 passed, 1 not run".
    pub fn summary(&self) -> String {
        use Verdict::*;
        if let Some(printout) = &self.printout {
            return printout.summary.clone();
        } else if self.runs.iter().all(|run| run.verdict == NoChecks) {
            return "No checks".into();
        }
        let part = |verdict: Verdict| {
            let count = self.runs.iter().filter(|run| run.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", verdict.phrase()))
        };
        [Pass, Fail, Error, GaveUp, Estimate, Unavailable, NoChecks]
            .into_iter()
            .filter_map(part)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

impl View {
    /// The next check that has an explanation, going round.
    pub fn failure_after(&self, selected: Option<usize>) -> Option<usize> {
        let failures = || (0..self.checks.len()).filter(|&index| self.checks[index].explanation.is_some());
        failures().find(|&index| Some(index) > selected).or(failures().next())
    }
}

impl RecordingState {
    /// Into the work's recordings.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::Missing => None,
            Self::Current(index) | Self::OutOfDate(index) => Some(index as usize),
        }
    }
}

impl Verdict {
    /// The value of the page's `data-verdict`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::NoChecks => "no-checks",
            Self::Estimate => "estimate",
            Self::Unavailable => "unavailable",
            Self::GaveUp => "gave-up",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Pass => "passed",
            Self::NoChecks => "without checks",
            Self::Estimate => "estimated",
            Self::Unavailable => "not run",
            Self::GaveUp => "gave up",
            Self::Fail => "failed",
            Self::Error => "in error",
        }
    }
}
