//! What the Share dialog offers.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sharing {
    /// Those that the test defines, with their `@`.
    pub functions: Vec<String>,
    /// The test as it was cut down to one of them, if that was asked for.
    pub excerpt: Option<Excerpt>,
    /// Of the excerpt, if there is one. An error says why no command can be given.
    pub reproduction: Result<Reproduction, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Excerpt {
    pub function: String,
    /// Of its link, or why there is none.
    pub fragment: Result<String, String>,
    /// "31 of 412 lines. 1 failed.".
    pub summary: String,
}

/// The selected `RUN:` line, for a POSIX shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reproduction {
    /// It reads the downloaded test.
    pub command: String,
    /// The same, after commands that write the test into a temporary folder. Absent if a terminal would
    /// take some of the test's characters for keys.
    pub script: Option<String>,
    /// What LLVM 22 lacks, for which the command calls irpad instead.
    pub not_in_llvm: Vec<String>,
}
