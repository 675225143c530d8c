//! What irpad lacks is a job, and a toolchain runs it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

/// One run of one program, without a shell. Paths are those of the page's files in memory, under `/tests`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Job {
    /// The first is the program's bare name.
    pub argv: Vec<String>,
    /// The working folder.
    pub folder: String,
    pub env: Vec<(String, String)>,
    pub stdin: Content,
    /// Whether standard error goes into standard output, in the order written.
    pub joins_streams: bool,
    /// Those that it may read.
    pub files: Vec<(String, Content)>,
    /// Those that earlier commands made, which may hold no file yet.
    pub folders: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finished {
    /// Absent if the program crashed, which `not --crash` tells from a failure.
    pub status: Option<i32>,
    pub stdout: Content,
    pub stderr: Content,
    /// Those that it made or changed.
    pub files: Vec<(String, Content)>,
}

/// An error says in a clause why the toolchain has no result: a time limit, a trap, a lost connection.
pub type JobResult = Result<Finished, String>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Content {
    Text(String),
    /// Bytes that are not UTF-8.
    Base64(String),
}

impl Content {
    pub fn new(bytes: &[u8]) -> Self {
        str::from_utf8(bytes)
            .map_or_else(|_| Self::Base64(STANDARD.encode(bytes)), |text| Self::Text(text.into()))
    }

    /// `None` if the base64 is damaged.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        match self {
            Self::Text(text) => Some(text.as_bytes().into()),
            Self::Base64(encoded) => STANDARD.decode(encoded).ok(),
        }
    }
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}
