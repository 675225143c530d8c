//! What the page and `irpad serve --tools` tell each other, besides [jobs](crate::jobs), and what
//! Compiler Explorer offers.

use serde::{Deserialize, Serialize};

/// The folder of tools and the open file, as they are now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Session {
    /// Counts the session's changes.
    pub revision: u32,
    pub tools: Tools,
    pub file: Option<OpenFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tools {
    /// As the user named it.
    pub folder: String,
    /// Their bare names, sorted.
    pub programs: Vec<String>,
    /// Changes when a program has been rebuilt, added or removed, and the folder has come to rest.
    pub stamp: String,
    /// The main programs that tell their version, each with one such as `22.1.0`.
    pub versions: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OpenFile {
    /// As the user named it.
    pub name: String,
    /// Equal bytes on disk have equal versions.
    pub version: String,
    /// With `\n` for every line end, and no byte order mark. The error is a clause: the file is gone, or is not UTF-8.
    pub text: Result<String, String>,
}

/// A new text for the open file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Replacement {
    pub text: String,
    /// Of the file that it is meant to replace.
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Written {
    /// With the file's new version.
    Done(String),
    /// Nothing was written, since the disk holds this other version.
    Conflict(OpenFile),
}

/// A version of `opt` or `llc` that Compiler Explorer has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExplorerTool {
    /// `opt` or `llc`.
    pub program: String,
    /// Such as `22.1.0` or `trunk`.
    pub version: String,
    /// What a job calls it, such as `opt2210`.
    pub id: String,
}
