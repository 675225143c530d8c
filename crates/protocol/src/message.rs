//! The page asks, and the worker answers, one request at a time.
//!
//! Both ends come from one build, so these types change freely.

use serde::{Deserialize, Serialize};

use crate::meaning::{Lanes, Refinement};
use crate::permalink::{LaneInputs, Recording, Viewpoint, Work};
use crate::report::{Edit, Report};
use crate::sharing::Sharing;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    #[serde(with = "WholeWork")]
    pub work: Work,
    pub query: Query,
}

/// The stored form leaves empty fields out, which postcard, having no names for fields, cannot.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Work")]
struct WholeWork {
    text: String,
    passes: Option<String>,
    run: Option<u32>,
    recordings: Vec<Recording>,
    lanes: Option<LaneInputs>,
    after: Option<String>,
    #[serde(with = "WholeViewpoint")]
    view: Viewpoint,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Viewpoint")]
struct WholeViewpoint {
    pane: Option<String>,
    panel: Option<String>,
    lines: Option<[u32; 2]>,
    diff: bool,
    terse: bool,
    step: Option<u32>,
    graph: Option<String>,
    function: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Query {
    Report,
    Passes,
    Rewrite(Rewrite),
    UpdateChecks,
    /// JSON from the editor's script, as `irpad_language::json` reads it.
    Editing(String),
    Lanes,
    Refinement,
    /// The JSON of a question from `www/src/graph`.
    Graph(String),
    /// The JSON of a question from `www/src/reading`.
    Origins(String),
    /// Asks for a link to the example of the pass of this name.
    Example(String),
    /// The JSON of a question from `www/src/lessons`.
    Lesson(String),
    Link,
    /// `only` is a function to cut the test down to.
    Sharing {
        only: Option<String>,
    },
}

/// A change to the test that takes knowledge of `RUN:` lines or IR. It concerns the selected line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    SetPasses(String),
    /// Gives `opt` more flags.
    AddFlags(Vec<String>),
    RemoveOptnone,
    AddCheck {
        output_line: u32,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    Report(Box<Report>),
    Passes(Vec<Pass>),
    /// An error says why the test stays as it is.
    Rewritten(Result<Rewritten, String>),
    /// An error says why nothing can run.
    Lanes(Result<Box<Lanes>, String>),
    Refinement(Refinement),
    Sharing(Box<Sharing>),
    /// The link's fragment, or why there is none.
    Link(Result<String, String>),
    /// For one of the page's scripts, which the Rust page hands on unread.
    Json(String),
    /// The worker cannot go on.
    Failed(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewritten {
    /// In the order of the text.
    pub edits: Vec<Edit>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pass {
    pub name: String,
    pub summary: String,
    /// Whether `opt` 22 has it too.
    pub in_llvm: bool,
}

impl Request {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("strings and numbers always serialise")
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("the page is of this build")
    }
}

impl Answer {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(self).expect("strings and numbers always serialise")
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        postcard::from_bytes(bytes).expect("the worker is of this build")
    }
}
