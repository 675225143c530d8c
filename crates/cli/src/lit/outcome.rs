//! Runs one test.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use irpad_lit::{Paths, Ran, Runner, Script, System, Verdict};
use irpad_source::LineIndex;

use super::log;
use crate::features::Features;
use crate::files::{self, plain};
use crate::machine::{self, Machine};
use crate::programs::Programs;

/// How long after its deadline a test may take to report that it stopped a program.
const GRACE: Duration = Duration::from_millis(500);

pub struct Suite {
    pub programs: Programs,
    pub features: Features,
    pub timeout: Option<Duration>,
}

/// In the order of lit's summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Unsupported,
    Pass,
    ExpectedFailure,
    Unresolved,
    TimedOut,
    Fail,
    UnexpectedPass,
}

impl Status {
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Unsupported => ["UNSUPPORTED", "Unsupported"],
            Self::Pass => ["PASS", "Passed"],
            Self::ExpectedFailure => ["XFAIL", "Expectedly Failed"],
            Self::Unresolved => ["UNRESOLVED", "Unresolved"],
            Self::TimedOut => ["TIMEOUT", "Timed Out"],
            Self::Fail => ["FAIL", "Failed"],
            Self::UnexpectedPass => ["XPASS", "Unexpectedly Passed"],
        }
    }

    pub fn code(self) -> &'static str {
        self.names()[0]
    }

    pub fn label(self) -> &'static str {
        self.names()[1]
    }

    pub fn is_failure(self) -> bool {
        self >= Self::Unresolved
    }
}

pub struct Outcome {
    pub name: String,
    pub status: Status,
    /// What ran and what it printed, or why nothing did. Ends in a newline.
    pub log: String,
    /// The programs that ran and are not built in.
    pub programs: BTreeSet<String>,
    pub time: Duration,
}

type Ending = (Status, String, BTreeSet<String>);

fn because(status: Status, reason: impl std::fmt::Display) -> Ending {
    (status, format!("{reason}\n"), BTreeSet::new())
}

impl Outcome {
    pub fn of(test: &Path, suite: &Arc<Suite>) -> Self {
        let started = Instant::now();
        let ending = supervise(test, suite, suite.timeout.and_then(|limit| started.checked_add(limit)));
        let (status, mut log, programs) =
            ending.unwrap_or_else(|error| because(Status::Unresolved, plain(error)));
        if let (Status::TimedOut, Some(limit)) = (status, suite.timeout) {
            log += &format!("Timeout: Reached timeout of {} seconds\n", limit.as_secs_f64());
        }
        Self { name: format!("irpad :: {}", test.display()), status, log, programs, time: started.elapsed() }
    }
}

/// A built-in tool cannot be stopped, so the test has a thread of its own, which a timeout leaves behind.
fn supervise(test: &Path, suite: &Arc<Suite>, deadline: Option<Instant>) -> std::io::Result<Ending> {
    let bytes = files::read(test)?;
    let (paths, _scratch) = machine::prepare(test)?;
    let ((sender, receiver), suite) = (mpsc::channel(), suite.clone());
    crate::process::spawn(move || {
        let mut machine = Machine { programs: &suite.programs, features: &suite.features, deadline };
        _ = sender.send(run(&String::from_utf8_lossy(&bytes), paths, &mut machine));
    })?;
    let patience =
        deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()) + GRACE);
    Ok(receiver.recv_timeout(patience).unwrap_or_else(|error| match error {
        RecvTimeoutError::Timeout => (Status::TimedOut, String::new(), BTreeSet::new()),
        RecvTimeoutError::Disconnected => because(Status::Unresolved, "irpad crashed on this test"),
    }))
}

fn run(text: &str, paths: Paths, machine: &mut Machine) -> Ending {
    let script = Script::parse(text);
    if let Some(error) = script.errors.first() {
        return because(
            Status::Unresolved,
            error.render(&paths.test, &LineIndex::new(text.as_bytes())).trim_end(),
        );
    } else if script.runs.is_empty() {
        let hint = if text.contains("R\0U\0N\0:") { "; it is in UTF-16, so save it as UTF-8" } else { "" };
        return because(Status::Unresolved, format_args!("Test has no 'RUN:' line{hint}"));
    } else if let Some(reason) = script.ruled_out(&|feature| machine.has_feature(feature)) {
        return because(Status::Unsupported, reason);
    }
    let (on_success, on_failure) = match script.should_fail(&|feature| machine.has_feature(feature)) {
        true => (Status::UnexpectedPass, Status::ExpectedFailure),
        false => (Status::Pass, Status::Fail),
    };
    let deadline = machine.deadline;
    let mut runner = Runner::new(text, &script, paths, machine, &[]);
    let (mut log, mut programs) = (String::new(), BTreeSet::new());
    for line in &script.runs {
        let result = runner.run(line);
        log += &log::line(line, &result);
        programs.extend(result.commands.iter().filter_map(|command| match &command.ran {
            Ran::Program(path) => Some(path.clone()),
            _ => None,
        }));
        let status = match &result.verdict {
            _ if deadline.is_some_and(|deadline| Instant::now() >= deadline) => Status::TimedOut,
            Verdict::Pass | Verdict::Empty => continue,
            _ if result.commands.iter().any(|command| command.record.gave_up()) => Status::Unresolved,
            Verdict::Fail(_) => on_failure,
            Verdict::Error(_) => Status::Unresolved,
            Verdict::Unavailable(lacks) => {
                return because(
                    Status::Unsupported,
                    format_args!("line {} needs {}", line.line, lacks.join(", ")),
                );
            }
        };
        return (status, log::framed(&log, log::exit_code(&result)), programs);
    }
    (on_success, log::framed(&log, 0), programs)
}
