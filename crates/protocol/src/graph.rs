//! Graphs of functions, and what is divergent in them. A pair holds Before's part, then After's.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::place::{Lines, Range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum GraphKind {
    #[default]
    Flow,
    /// The same without instructions.
    Blocks,
    Dominators,
    PostDominators,
}

impl GraphKind {
    pub const ALL: [Self; 4] = [Self::Flow, Self::Blocks, Self::Dominators, Self::PostDominators];

    /// What a link calls it.
    pub fn name(self) -> &'static str {
        ["flow", "blocks", "dominators", "post-dominators"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Graphs {
    pub functions: Vec<Function>,
    /// The one that is drawn.
    pub function: String,
    /// An error says why there is no drawing.
    pub drawings: [Result<Rc<Drawing>, String>; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Function {
    pub name: String,
    /// Absent if no editor shows it.
    pub lines: [Option<Lines>; 2],
}

/// All that one graph says, short of where each part goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawing {
    /// In the order of the text.
    pub nodes: Vec<Block>,
    pub edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Block {
    pub name: Label,
    /// Absent if no editor shows it.
    pub lines: Option<Lines>,
    pub rows: Vec<Row>,
    pub mask: Option<Label>,
    pub is_unreachable: bool,
    /// Why its branch is divergent.
    pub divergent: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Row {
    pub text: Label,
    /// Why it is divergent.
    pub divergent: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: Option<Label>,
    pub mask: Option<Label>,
    /// It closes a cycle.
    pub is_back: bool,
    pub is_divergent: bool,
}

/// One line. `full` is there if `shown` is cut short.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Label {
    pub shown: String,
    pub full: Option<String>,
}

/// Where the parts of a [`Drawing`] go, in its order. All is in whole pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    pub boxes: Vec<Rectangle>,
    pub routes: Vec<Route>,
}

/// By its upper left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rectangle {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Route {
    /// SVG path data, as is the arrow.
    pub line: String,
    pub arrow: String,
    pub label: Rectangle,
}

/// The divergent values and branches of one text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Divergence {
    /// Of the text that the ranges are for.
    pub length: u32,
    pub values: usize,
    pub branches: usize,
    /// The first ones, in the order of the text.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Mark {
    pub range: Range,
    pub is_branch: bool,
    pub why: String,
    /// The mark that this one follows from.
    pub cause: Option<usize>,
}
