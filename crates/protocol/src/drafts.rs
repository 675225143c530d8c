//! Drafts as a browser stores them. They outlive every build: a new field is optional, and an old one never changes.

use serde::{Deserialize, Serialize};

use crate::permalink::{LaneInputs, Recording};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub id: String,
    /// Taken from the text.
    pub title: String,
    /// Given by the user, or empty.
    pub name: String,
    /// Milliseconds since 1970. It also tells one version from another.
    pub saved: u64,
    /// Differs for each time that some tab has opened the draft.
    pub writer: String,
    /// The title of the course's lesson that this is an attempt at.
    pub lesson: Option<String>,
    /// The JSON of a version 1 permalink.
    pub work: String,
    pub aside: Aside,
    /// Whether its commands may run on the user's own tools: it did not come from a link, or they have agreed.
    pub is_trusted: bool,
    pub file: Option<FileTie>,
}

/// The file of `irpad serve` that a text was read from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct FileTie {
    pub name: String,
    /// The one that was last read or written.
    pub version: String,
    /// Whether the text has been edited since.
    pub is_changed: bool,
}

/// What the user made, and the page does not show now. No link holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aside {
    /// A hand-written After, while the output is on show.
    pub after: Option<String>,
    /// Those of functions that Lanes does not run now.
    pub lanes: Vec<LaneInputs>,
    /// Output that was typed for a command, and not yet made its recording.
    pub typed: Vec<(String, String)>,
    pub replaced: Vec<Replaced>,
}

/// What went with a test that another was pasted over. It returns with that test.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Replaced {
    /// A hash of the test.
    pub test: u32,
    pub recordings: Vec<Recording>,
    pub after: Option<String>,
}

/// A version on its way into storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Save {
    pub draft: Draft,
    /// When the version that its writer opened was saved.
    pub last_seen: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Written,
    /// The same writer has stored a later version.
    Overtaken,
    /// Another writer has changed the draft.
    Conflict,
    /// Storage is full or blocked.
    Failed,
}

impl Save {
    /// What becomes of it where storage holds the version with this time and writer.
    pub fn over(&self, saved: u64, writer: &str) -> Outcome {
        match writer == self.draft.writer {
            true if saved > self.draft.saved => Outcome::Overtaken,
            true => Outcome::Written,
            false if saved == self.last_seen => Outcome::Written,
            false => Outcome::Conflict,
        }
    }
}

impl Draft {
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.title } else { &self.name }
    }
}
