//! Who runs what irpad lacks. The engine stays pure: it says which jobs it wants, and is asked again with their results.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::jobs::{Job, JobResult};
use crate::reading::Reading;
use crate::report::{Status, Verdict};
use crate::served::{ExplorerTool, Tools};

/// FileCheck and irpad's own passes are always built in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Toolchain {
    #[default]
    BuiltIn,
    /// LLVM in the page runs what neither irpad nor a current recording has.
    BuiltInThenLlvm,
    /// These three take every command that they can, ahead of irpad's own tools and of recordings.
    Llvm,
    Served(Tools),
    /// `opt`, `llc` or both, of one version.
    Explorer(Vec<ExplorerTool>),
}

/// What a request brings besides the work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tooling {
    pub toolchain: Toolchain,
    /// The one that it is compared with.
    pub other: Option<Toolchain>,
    /// By the keys that they were wanted under.
    pub results: Vec<(String, Rc<JobResult>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Wanted {
    /// It differs wherever the result could: for another toolchain or build of it, command, or input.
    pub key: String,
    pub task: Task,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Task {
    InPage(Job),
    Served(Job),
    Explorer(Job),
    /// A file beside the served one. Its result has it as `stdout`, or the status 1 if there is none.
    ReadFile(String),
}

/// One test under two toolchains. A pair holds the chosen one's part, and then the other's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Comparison {
    /// For each `RUN:` line.
    pub verdicts: Vec<[Verdict; 2]>,
    /// The directives whose results differ, in any line.
    pub directives: Vec<Disagreement>,
    /// The other's output for the selected line, as a diff against the chosen one's. An error says why there is none.
    pub output: Result<(String, Reading), String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Disagreement {
    pub line: u32,
    /// The line's text, trimmed.
    pub text: String,
    pub statuses: [Status; 2],
}

impl Toolchain {
    pub fn title(&self) -> String {
        match self {
            Self::BuiltIn => "irpad".into(),
            Self::BuiltInThenLlvm => "irpad and LLVM 22".into(),
            Self::Llvm => "LLVM 22 in the page".into(),
            Self::Served(tools) => format!("Your tools in {}", tools.folder),
            Self::Explorer(tools) => {
                format!("Compiler Explorer, {}", tools.first().map_or("", |tool| &tool.version))
            }
        }
    }
}
