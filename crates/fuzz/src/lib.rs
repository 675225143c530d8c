//! What the fuzzer calls. A target takes any bytes, and panics if irpad breaks a promise on them.
//!
//! The targets are plain functions, so that ordinary tests compile and run them without libFuzzer.

mod checks;
mod ir;
mod link;
mod mutate;
mod pasted;
mod regex;
mod run_lines;

pub use mutate::{mutate, splice};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 6] = [
    ("ir", ir::fuzz),
    ("checks", checks::fuzz),
    ("regex", regex::fuzz),
    ("run-lines", run_lines::fuzz),
    ("link", link::fuzz),
    ("pasted", pasted::fuzz),
];

/// What comes before and after the first `separator`.
fn split(bytes: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = bytes.iter().position(|&byte| byte == separator)?;
    Some((&bytes[..at], &bytes[at + 1..]))
}
