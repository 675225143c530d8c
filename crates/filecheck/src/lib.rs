//! FileCheck: does a text hold what the directives in another text say it should?
//!
//! `parse` turns a check file into [`Checks`]. `run` walks the directives in FileCheck's order, has `search`
//! look for each pattern, and tells an observer what happened. There are two observers:
//!
//! - `terminal` writes what LLVM's FileCheck writes, and does no other work: [`Checks::check`].
//! - `explain` builds a [`Report`], says why a directive failed and goes on past it: [`Checks::report`].
//!
//! Like FileCheck, all of these work on canonical texts (see `canonical`). Only a `Report` and the results
//! of [`lint`] point into the original ones.

mod canonical;
mod checks;
mod explain;
mod lint;
mod numeric;
mod options;
mod parse;
mod report;
mod run;
mod search;
mod terminal;
mod values;

pub use checks::{Checks, Kind};
pub use lint::{directive_lines, lint, run_lines};
pub use options::Options;
pub use report::{Binding, DirectiveReport, Explanation, Nearest, Report, Use, Verdict};
pub use run::Status;
pub use terminal::{Dump, DumpFilter, Presentation, Verbosity, dump_help};

/// The most that a check file or an input may hold. Offsets are 32 bits wide.
pub const MAX_TEXT_BYTES: usize = 1 << 30;
