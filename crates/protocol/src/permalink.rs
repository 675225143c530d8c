//! The stored form of somebody's work: `#v1:` and base64url of zlib-deflated JSON.
//!
//! Links and drafts outlive every build, so these types are theirs alone. A new field must be optional,
//! and an old one never changes its name or meaning.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

/// The most JSON that a link may inflate to.
pub const MAX_INFLATED_BYTES: usize = 64 << 20;

/// The longest fragment that is written. Firefox refuses addresses of over a mebibyte.
pub const MAX_FRAGMENT_BYTES: usize = 1_000_000;

/// A test and its attachments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Work {
    pub text: String,
    /// The pipeline that shows a text without `RUN:` lines, so that a new default does not change old links.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<String>,
    /// The selected `RUN:` line, counted from 0. Without it the page opens on the first failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recordings: Vec<Recording>,
    /// With it, the page opens on the Lanes view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lanes: Option<LaneInputs>,
    /// IR that the user wrote, to be run and compared in the place of the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Whether the text is read as a log or a dump, and not as a test.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_printout: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: Viewpoint,
}

/// What was on show. A name that the page does not know counts as absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Viewpoint {
    /// The one pane that a narrow screen shows.
    #[serde(skip_serializing_if = "is_default")]
    pub pane: Option<String>,
    /// The open tab of the bottom panel, or "none".
    #[serde(skip_serializing_if = "is_default")]
    pub panel: Option<String>,
    /// The first and last selected line of the test.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Option<[u32; 2]>,
    /// The selected directive of the selected `RUN:` line, from 0. Without it, that of the first selected line is,
    /// or else the first failure.
    #[serde(skip_serializing_if = "is_default")]
    pub check: Option<u32>,
    /// After shows the lines that the passes removed as well.
    #[serde(skip_serializing_if = "is_default")]
    pub diff: bool,
    /// Both panes hide debug records, metadata and attributes.
    #[serde(skip_serializing_if = "is_default")]
    pub terse: bool,
    /// The selected entry of the Steps view, or failure of a log, from 0.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<u32>,
    /// Which kind of graph the Graph view draws, and of which function, without its `@`.
    #[serde(skip_serializing_if = "is_default")]
    pub graph: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub function: Option<String>,
    /// The graphs take the panes' room.
    #[serde(skip_serializing_if = "is_default")]
    pub enlarged: bool,
    /// The step, from 0, at which Lanes stops the run of Before and of After.
    #[serde(skip_serializing_if = "is_default")]
    pub stops: [Option<u32>; 2],
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What the Lanes view runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaneInputs {
    /// Without its `@`.
    pub function: String,
    /// As `irpad run` takes them, one on each line. Those that are left out have their defaults.
    pub inputs: String,
}

/// The output of a tool that irpad lacks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Recording {
    /// The command that printed it.
    pub command: String,
    /// A fingerprint of the test that the command read, comments aside.
    pub input: String,
    pub output: String,
    /// How the command failed, if `irpad share --record` saw it fail.
    pub failure: Option<String>,
    /// The toolchain that ran the command, if the page did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maker: Option<String>,
    /// Why the output may differ from that of the tool that the command names.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkError {
    NotALink,
    NewerVersion,
    Damaged,
    TooLarge,
}

impl Work {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// The part of a link from `#` on.
    pub fn to_fragment(&self) -> Result<String, LinkError> {
        let json = crate::encode(self);
        if json.len() > MAX_INFLATED_BYTES {
            return Err(LinkError::TooLarge);
        }
        let fragment = format!("#v1:{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json.as_bytes(), 6)));
        if fragment.len() > MAX_FRAGMENT_BYTES { Err(LinkError::TooLarge) } else { Ok(fragment) }
    }

    pub fn from_fragment(fragment: &str) -> Result<Self, LinkError> {
        let (version, payload) =
            fragment.strip_prefix("#v").and_then(|rest| rest.split_once(':')).ok_or(LinkError::NotALink)?;
        match version.parse::<u32>() {
            Ok(1) => {}
            Ok(2..) => return Err(LinkError::NewerVersion),
            _ => return Err(LinkError::NotALink),
        }
        let deflated = URL_SAFE_NO_PAD.decode(payload.trim_end_matches('=')).or(Err(LinkError::Damaged))?;
        let json = decompress_to_vec_zlib_with_limit(&deflated, MAX_INFLATED_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { LinkError::TooLarge } else { LinkError::Damaged }
        })?;
        str::from_utf8(&json).ok().and_then(crate::decode).ok_or(LinkError::Damaged)
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotALink => f.write_str("the link is damaged: the part after # should start with v1:"),
            Self::NewerVersion => f.write_str("the link was made by a newer version of irpad"),
            Self::Damaged => f.write_str("the link is damaged: it was cut short or changed on its way here"),
            Self::TooLarge => write!(
                f,
                "the test is too large for a link: the limits are {} MiB of text and {MAX_FRAGMENT_BYTES} \
                 characters once compressed",
                MAX_INFLATED_BYTES >> 20
            ),
        }
    }
}

impl std::error::Error for LinkError {}

#[cfg(test)]
mod tests {
    use super::*;

    fn fragment_of(json: &[u8]) -> String {
        format!("#v1:{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json, 1)))
    }

    fn sample() -> Work {
        let recording = Recording {
            command: "llc < %s".into(),
            input: "0f".into(),
            output: "ret\n".into(),
            ..Recording::default()
        };
        Work { run: Some(1), recordings: vec![recording], ..Work::new("; é 😀 \"\\\r\n\0") }
    }

    #[test]
    fn work_survives_a_link() {
        assert_eq!(Work::from_fragment(&sample().to_fragment().unwrap()), Ok(sample()));
    }

    #[test]
    fn unknown_fields_are_ignored() {
        let fragment = fragment_of(br#"{"of a later version":{"evl":[3]},"text":"x"}"#);
        assert_eq!(Work::from_fragment(&fragment), Ok(Work::new("x")));
    }

    #[test]
    fn no_cut_or_changed_link_opens_as_other_work() {
        let fragment = sample().to_fragment().unwrap();
        for at in 4..fragment.len() {
            assert_eq!(Work::from_fragment(&fragment[..at]), Err(LinkError::Damaged));
            let changed = format!("{}A{}", &fragment[..at], &fragment[at + 1..]);
            assert!(Work::from_fragment(&changed).ok().is_none_or(|work| work == sample()));
        }
    }

    #[test]
    fn each_refusal_names_its_cause() {
        assert_eq!(Work::from_fragment("#top"), Err(LinkError::NotALink));
        assert_eq!(Work::from_fragment("#v2:abc"), Err(LinkError::NewerVersion));
        assert_eq!(Work::from_fragment(&fragment_of(b"{}")), Err(LinkError::Damaged));
    }

    #[test]
    fn inflation_is_bounded() {
        // A zlib header, then the same stored block of 65,535 bytes again and again.
        let block = [&[0, 0xff, 0xff, 0, 0][..], &[b' '; 0xffff]].concat();
        let deflated = [vec![0x78, 0x01], block.repeat(MAX_INFLATED_BYTES / 0xffff + 2)].concat();
        let fragment = format!("#v1:{}", URL_SAFE_NO_PAD.encode(deflated));
        assert_eq!(Work::from_fragment(&fragment), Err(LinkError::TooLarge));
    }
}
