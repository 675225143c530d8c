//! POSIX extended regular expressions on bytes, with the dialect and the answers of LLVM's matcher.
//!
//! - The match is the leftmost one, and the longest of those. Within it, each element from left to right
//!   takes as much as it can.
//! - `.` and `[^x]` never match a newline; `^` and `$` match beside one and at the ends of the text.
//! - Where anchors meet or are referred back to, LLVM has rules of its own: see `anchors`.
//! - `\1` to `\9` are back-references. Before any other byte, a backslash only makes it literal.
//!
//! There are three stages: `parse` makes a tree, `compile` turns it into a [`Regex`], and a [`Matcher`] runs
//! that. A `Regex` can also be joined from text and other `Regex`es at the cost of a copy, so a pattern
//! whose variables change is never parsed twice.
//!
//! Without back-references a search is linear in the text. With them it may not be, so it burns fuel.

mod anchors;
mod bracket;
mod byte_set;
mod compile;
mod error;
mod literal;
mod matcher;
mod parse;
mod program;
mod search;
mod visited;

pub use error::Error;
pub use literal::find_literal;
pub use matcher::Matcher;
pub use program::{Mark, Regex};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Exact,
    /// Of ASCII letters. A back-reference still repeats its group exactly.
    Ignore,
}

/// Appends the pattern that matches just `text`.
pub fn escape(text: &[u8], pattern: &mut Vec<u8>) {
    for &byte in text {
        if b"()^$|*+?.[]\\{}\0".contains(&byte) {
            pattern.push(b'\\');
        }
        pattern.push(byte);
    }
}
