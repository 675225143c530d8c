//! What the IR means: a function's run lane by lane, and whether After refines Before.

use serde::{Deserialize, Serialize};

use crate::permalink::LaneInputs;
use crate::toolchain::Wanted;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lanes {
    /// Every function with a body, without its `@`.
    pub functions: Vec<String>,
    pub function: String,
    pub inputs: Vec<Input>,
    /// What is wrong with some of the work's inputs, in a sentence. Defaults stand in for those alone.
    pub bad_inputs: Option<String>,
    pub before: Execution,
    /// An error says why there is nothing to run.
    pub after: Result<Execution, String>,
}

/// A setting, an argument or a buffer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Input {
    pub name: String,
    pub label: String,
    pub control: Control,
    pub cells: Vec<String>,
    /// Whether the cells are its lanes or elements. Otherwise one cell holds all of it.
    pub is_list: bool,
}

/// New text for one cell of an [`Input`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CellEdit {
    pub function: String,
    pub input: String,
    pub index: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Control {
    Text,
    Bits,
    Slider { min: u32, max: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Execution {
    pub steps: Vec<Step>,
    /// Whether the run went on past the steps.
    pub truncated: bool,
    /// Why it did not return, if it did not.
    pub stopped: Option<String>,
    /// The result, and each buffer that changed.
    pub results: Vec<(String, Vec<Cell>)>,
    pub printed: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// In the text of its side.
    pub line: Option<u32>,
    /// "%q = sdiv".
    pub title: String,
    /// Why a pass made it, and any result that is not in the cells.
    pub note: String,
    pub depth: u32,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cell {
    pub text: String,
    pub state: CellState,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum CellState {
    Plain,
    Enabled,
    MaskedOff,
    PastEvl,
    Poison,
    /// A pass put this in the place of the value given here.
    Replaced(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refinement {
    pub finding: Finding,
    /// A few words, for the badge.
    pub summary: String,
    /// A line for each function, the worst first.
    pub details: Vec<String>,
    pub counterexample: Option<LaneInputs>,
    /// The questions whose answers may improve on this.
    pub wanted: Vec<Wanted>,
}

/// Ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Finding {
    Proved,
    NoCounterexample,
    Unknown,
    Refuted,
}

impl Refinement {
    pub fn unknown(reason: String) -> Self {
        Self {
            finding: Finding::Unknown,
            summary: "could not tell".into(),
            details: vec![reason],
            counterexample: None,
            wanted: Vec::new(),
        }
    }
}

/// Whether a text, which may not parse, has a rewrite as Alive2's users write one.
pub fn defines_pair(text: &str) -> bool {
    let defines = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            text[..at].rsplit('\n').next().is_some_and(|start| start.trim_start().starts_with("define "))
        })
    };
    defines(" @tgt") && defines(" @src")
}
