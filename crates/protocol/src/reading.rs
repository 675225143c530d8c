//! What the passes did: After's changes, its links to Before, and the steps on the way.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Style {
    pub diff: bool,
    pub terse: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct After {
    pub reading: Reading,
    /// Absent if the output's lines have no known sources.
    pub links: Option<Links>,
}

/// What an editor draws on a listing. Ranges are flat lists of offsets, in the order of the text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    /// Of the text that all this is about.
    pub length: u32,
    pub changed: Vec<usize>,
    /// How many old lines are gone, those that changed in place aside.
    pub gone: usize,
    /// For a diff: each old line, with the line that it stands above. Every second piece of it is a difference.
    pub removed: Vec<(usize, Vec<String>)>,
    pub differences: Vec<u32>,
    pub hidden: Vec<u32>,
    /// The first and last line of each run that is hidden whole.
    pub folded: Vec<usize>,
}

/// From each line of After to the line of Before that it came from, with the reason why it is there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Links {
    /// For each line of After: the line of Before, or 0.
    pub from: Vec<u32>,
    /// For each line of After: an index into `reasons`.
    pub why: Vec<usize>,
    /// The first is empty.
    pub reasons: Vec<String>,
    /// The first and last line of what takes several lines of Before. All else here names only the first.
    pub spans: Vec<(u32, u32)>,
    /// The lines of Before that nothing came of, each with its reason.
    pub removed: Vec<(u32, usize)>,
    /// Lines of After whose sources are in the same order, for scrolling.
    pub anchors: Vec<usize>,
}

/// One step's IR, and the part of the list of steps that it is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Steps {
    /// The step that was asked for or, if there are too few, the last.
    pub index: usize,
    /// The step of each pass's result, after a 0 for the input. Of folded ones, only the very last step is here.
    pub results: Vec<usize>,
    /// The index of the first row.
    pub first: usize,
    pub rows: Vec<StepRow>,
    pub text: String,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StepRow {
    pub title: String,
    /// What a rule works on, or what a pass did.
    pub detail: String,
    pub why: String,
    /// A pass of a dump that changed nothing.
    pub is_folded: bool,
}

impl Steps {
    pub fn last(&self) -> usize {
        self.results.last().copied().unwrap_or(0)
    }
}
