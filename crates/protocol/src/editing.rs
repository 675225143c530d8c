//! What an editor tells the page, what it asks about its text, and the help that it gets.

use serde::{Deserialize, Serialize};

use crate::place::{Edit, Lines, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum EditorId {
    Test,
    Output,
    /// The hand-written After.
    OwnAfter,
    /// The IR of the Steps view.
    Step,
    /// The output of the toolchain that is compared with the chosen one.
    Compared,
}

/// Something that the user did. What the page does to an editor is not reported back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum EditorEvent {
    /// The edit covers whole lines. `is_whole` says that another text has taken the place of all of it.
    Edited { edit: Edit, is_whole: bool },
    /// `line` has the cursor, or the start of the selection.
    Moved { line: u32, selected: Option<Lines> },
    /// A click or Enter on a line, in an editor that cannot be edited.
    Picked { line: u32, range: Range },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Consultation {
    pub editor: EditorId,
    pub question: Question,
    /// The user waits for the answer, so a question that the editor asks by itself must not take its place.
    pub is_command: bool,
}

/// Each is met by the [`Help`] of its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Question {
    Hover { at: u32 },
    Complete { at: u32, is_explicit: bool },
    Occurrences { at: u32 },
    Folds {},
    Renamable { at: u32 },
    Rename { at: u32, name: String },
    Renumber {},
    Format {},
}

/// An `Err` is a refusal, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Help {
    Hover(Option<Hover>),
    Complete(Option<Completions>),
    Occurrences(Option<Occurrences>),
    Folds(Vec<Fold>),
    Renamable(Result<Range, String>),
    Rename(Result<Renamed, String>),
    Renumber(Vec<Edit>),
    Format(Result<Vec<Edit>, String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hover {
    pub range: Range,
    pub title: String,
    pub about: String,
    pub definition: Option<String>,
    pub text: Option<String>,
    /// The name of one of LLVM's manuals, and an address in it.
    pub link: Option<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completions {
    pub from: u32,
    pub items: Vec<Item>,
    /// Whether a longer word can bring in no other item.
    pub is_whole: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    pub label: String,
    pub detail: String,
    pub text: Option<String>,
    /// What is inserted, unless that is the label. Every second piece is a tab stop.
    pub pieces: Vec<String>,
    /// Whether it has the type that is wanted here.
    pub fits: bool,
}

impl Item {
    pub fn new(label: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { label: label.into(), detail: detail.into(), ..Self::default() }
    }

    pub fn fitting(self, fits: bool) -> Self {
        Self { fits, ..self }
    }

    pub fn inserted(&self) -> String {
        if self.pieces.is_empty() { self.label.clone() } else { self.pieces.concat() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Occurrences {
    pub definition: Option<Range>,
    pub uses: Vec<Range>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fold {
    pub range: Range,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum FoldKind {
    Function,
    Block,
    Directives,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Renamed {
    pub edits: Vec<Edit>,
    /// How many of the edits are in directives.
    pub in_directives: usize,
}
