//! The page asks, and a worker answers, one request at a time.
//!
//! Both ends come from one build, so these types change freely.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::editing::{Consultation, Help};
use crate::graph::{Divergence, Drawing, GraphKind, Graphs, Layout};
use crate::jobs::{Content, Job, JobResult};
use crate::lesson::{Chapter, LessonReport};
use crate::meaning::{CellEdit, Lanes, Refinement};
use crate::outline::Definition;
use crate::pasted::Recognised;
use crate::permalink::{LaneInputs, Work};
use crate::place::Edit;
use crate::reading::{After, Reading, Steps, Style};
use crate::reduction::Reduction;
use crate::report::{Report, Variable};
use crate::served::{ExplorerTool, Replacement, Session, Written};
use crate::sharing::Sharing;
use crate::toolchain::{Comparison, Tooling, Wanted};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Request {
    pub work: Work,
    pub query: Query,
    pub tooling: Tooling,
}

impl Request {
    /// With the built-in tools alone.
    pub fn new(work: Work, query: Query) -> Self {
        Self { work, query, tooling: Tooling::default() }
    }
}

/// Each is met by the [`Answer`] of its name, by `Answer::Wants` or by `Answer::Failed`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Query {
    Report,
    /// Today's fingerprints for the recordings of work that an earlier release stored.
    Fingerprints(Box<Work>),
    Rewrite(Rewrite),
    /// `text` is absent for a question about the test.
    Help {
        consultation: Consultation,
        text: Option<String>,
    },
    After(Style),
    /// What the switch for metadata hides in the first `bytes` of the test, and in a hand-written After.
    Hidden {
        bytes: usize,
    },
    Outline,
    /// What a file is that cannot be a test's text or, without one, what the work's text is.
    Recognised(Option<Rc<Content>>),
    /// A test of a dump's selected step, or this test with the output of a log's selected failure.
    Extract(String),
    /// Starts a reduction of the test, or takes one further.
    Reduce(Option<Rc<Reduction>>),
    Divergence,
    /// Of the selected line's directives.
    Variables,
    /// With the tooling's other toolchain.
    Comparison,
    Steps {
        index: usize,
        terse: bool,
    },
    Graphs {
        kind: GraphKind,
        function: Option<String>,
    },
    /// For the layout's worker, and not for an engine. Before's comes first.
    Layouts([Option<Rc<Drawing>>; 2]),
    /// For LLVM's worker, and not for an engine. With an empty `argv` it only downloads and compiles LLVM.
    Job(Job),
    Lanes,
    SetCell(CellEdit),
    Refinement,
    /// A review also runs the task's start and its solution, for the lesson's author. An answer is held against
    /// `start`, if the lesson has no copy of its own.
    Lesson {
        is_review: bool,
        start: Option<String>,
    },
    /// For the worker of `irpad serve`, as are the next two. With a revision, the answer waits for another one, but
    /// for a minute at most.
    Session {
        known: Option<u32>,
    },
    /// A file beside the open one, by its path in a job.
    ReadFile(String),
    WriteFile(Replacement),
    /// For the worker of Compiler Explorer.
    ExplorerTools,
    Course,
    Passes,
    Example(Example),
    Link,
    /// `only` is a function to cut the test down to.
    Sharing {
        only: Option<String>,
    },
}

/// A change to the test that takes knowledge of `RUN:` lines or IR.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Rewrite {
    /// Of the selected line, as are the next two.
    SetPasses(String),
    /// Gives `opt` more flags.
    AddFlags(Vec<String>),
    AddCheck {
        output_line: u32,
    },
    RemoveOptnone,
    UpdateChecks,
}

/// A text that the full engine holds, so that the first download need not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Example {
    /// By the pass's name.
    Pass(String),
    /// Of the course, by its title.
    Lesson(String),
    /// A lesson to write over.
    Template,
}

/// All that a worker tells the page.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Reply {
    Answer(Answer),
    /// A download has started, which may take any time, or has finished.
    Downloading(bool),
    /// How far a download has come, in bytes.
    Progress {
        done: u32,
        total: u32,
    },
    /// With the cause. Another worker may have better luck.
    NotDownloaded(String),
}

/// An `Err` says why there is nothing to show or do, in a sentence.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Answer {
    Report(Rc<Report>),
    Fingerprints(Vec<Successor>),
    Rewrite(Result<Rewritten, String>),
    Help(Help),
    /// Absent if there is no output.
    After(Option<Rc<After>>),
    Hidden(Rc<[Reading; 2]>),
    Outline(Rc<[Definition]>),
    Recognised(Recognised),
    Extract(Result<Box<Work>, String>),
    /// The error is a clause.
    Reduce(Result<Rc<Reduction>, String>),
    /// Of Before and After. Absent if Before cannot be read.
    Divergence(Option<Rc<[Option<Divergence>; 2]>>),
    Variables(Rc<[Variable]>),
    Comparison(Rc<Comparison>),
    Steps(Result<Rc<Steps>, String>),
    Graphs(Result<Rc<Graphs>, String>),
    Layouts([Option<Rc<Layout>>; 2]),
    Job(JobResult),
    Lanes(Result<Rc<Lanes>, String>),
    /// The work's inputs with the new cell.
    SetCell(Result<LaneInputs, String>),
    Refinement(Rc<Refinement>),
    Lesson(Rc<LessonReport>),
    /// The error is a clause, as are the next three.
    Session(Result<Rc<Session>, String>),
    /// Absent if there is no such file.
    ReadFile(Result<Option<Content>, String>),
    WriteFile(Result<Written, String>),
    /// The newest release of each program comes first.
    ExplorerTools(Result<Vec<ExplorerTool>, String>),
    Course(Vec<Chapter>),
    Passes(Vec<Pass>),
    Example(Box<Work>),
    /// The link's fragment. The error is a clause.
    Link(Result<String, String>),
    Sharing(Rc<Sharing>),
    /// The same query can be answered once these have been done. A report says that itself.
    Wants(Vec<Wanted>),
    /// The worker cannot answer, or cannot go on. The cause is a clause.
    Failed(String),
}

/// A recording's new fingerprint. Those of one test share their old one, and only the command tells them apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Successor {
    pub command: String,
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rewritten {
    /// In the order of the text.
    pub edits: Vec<Edit>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pass {
    pub name: String,
    pub summary: String,
    pub runner: PassRunner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum PassRunner {
    /// irpad has it, with the output of `opt` 22.
    IrpadAsLlvm,
    IrpadOnly,
    /// LLVM in the page, where the pass asks nothing of the target.
    Llvm,
    /// LLVM in the page, whose result is an estimate.
    LlvmEstimate,
}
