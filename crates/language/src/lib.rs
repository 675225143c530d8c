//! What an editor asks about a text: what a word means, what may come next, where a name is used, and edits.
//!
//! A text that is being typed seldom parses, so all of this starts from tokens. `outline` groups them into
//! entities and statements and `symbols` says what each name refers to. Only `typing` calls the parser, for one
//! function at a time. `directives` reads the comments, `owners` gives each check to a function, `parts`
//! tells IR from other languages, and `glossary` holds the explanations.
//! Offsets count bytes everywhere.

mod complete;
mod directives;
mod flow;
mod folds;
mod format;
pub mod glossary;
mod hover;
mod items;
mod outline;
mod owners;
mod parts;
mod rename;
mod symbols;
mod typing;

pub use complete::{Completions, complete};
pub use folds::{Fold, folds};
pub use format::format;
pub use hover::{Hover, hover};
pub use items::{TopLevel, top_level};
pub use outline::Outline;
pub use owners::{Check, Matches, checks};
pub use parts::{Part, parts, written_commands};
pub use rename::{Renamed, renamable, rename, renumber};
pub use symbols::{Occurrences, occurrences};
