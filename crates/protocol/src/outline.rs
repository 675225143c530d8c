//! The functions of a module, for finding one's way.

use serde::{Deserialize, Serialize};

use crate::report::Status;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Definition {
    /// With its `@`.
    pub name: String,
    pub demangled: Option<String>,
    /// Its first line in Before and in After.
    pub lines: [Option<u32>; 2],
    /// The worst result of its directives, in any `RUN:` line.
    pub status: Option<Status>,
    /// Whether the selected line's passes changed it.
    pub is_changed: bool,
}
