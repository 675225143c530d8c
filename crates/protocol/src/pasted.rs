//! What became of a text that was pasted or opened, and what a log or a dump holds.

use serde::{Deserialize, Serialize};

use crate::permalink::Work;

/// The largest file that the page opens. Of a log that is longer than a test may be, it keeps the failures.
pub const MAX_FILE_BYTES: usize = 128 << 20;

pub const PARTIAL_INPUT: &str = "The dump leaves lines out, so checks on it would give no true verdict. \
    Run the test again with FILECHECK_OPTS=-dump-input-filter=all.";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Interpretation {
    /// What was done, in one line.
    pub note: String,
    /// Absent if the note is all that irpad has to offer.
    pub work: Option<Work>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Recognised {
    Nothing,
    As(Box<Interpretation>),
    /// No toolchain is at hand that reads it.
    Bitcode,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Printout {
    /// "Log: 2 tests failed".
    pub summary: String,
    /// Those of a log. A dump has steps instead.
    pub failures: Option<Vec<Failure>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    /// The steps of the build that report it.
    pub steps: Vec<String>,
    pub test: Option<String>,
    pub command: Option<String>,
    pub cause: String,
    /// What the command printed.
    pub messages: String,
    pub input: Option<InputDump>,
    /// For a crash: the first lines of a test that runs the command.
    pub run_line: Option<String>,
}

/// What FileCheck read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct InputDump {
    pub text: String,
    pub is_whole: bool,
}
