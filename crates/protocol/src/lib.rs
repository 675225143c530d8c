//! Every record that crosses the page's borders: to a link, to storage, to a worker or to a script.
//!
//! All of them travel as JSON, and `www/src/protocol.ts` is generated from those that a script reads or writes.
//! Offsets count UTF-16 units, as editors do, and lines count from 1. The crate depends on no other of irpad's,
//! which keeps the compiler out of the page's own download.

pub mod drafts;
pub mod editing;
pub mod graph;
pub mod jobs;
pub mod lesson;
pub mod meaning;
pub mod message;
pub mod outline;
pub mod pasted;
pub mod permalink;
pub mod place;
pub mod reading;
pub mod reduction;
pub mod report;
pub mod served;
pub mod sharing;
pub mod toolchain;
#[cfg(test)]
mod typescript;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest test or recording that the page takes.
pub const MAX_TEXT_BYTES: usize = 32 << 20;

/// What a downloaded test is called, and so what the commands that the page suggests call it.
pub const TEST_FILE: &str = "test.ll";

pub fn encode(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("strings and numbers always serialise")
}

pub fn decode<Record: DeserializeOwned>(json: &str) -> Option<Record> {
    serde_json::from_str(json).ok()
}
