//! A text as a lit test: its `RUN:` lines, what comes of running them, and writing its checks.
//!
//! [`Script::parse`] reads the directives. [`run_in_memory`] is how the page runs them, and
//! [`run_with_toolchain`] if it has a [`Toolchain`] for what irpad lacks. The command line
//! gives a [`Runner`] a [`System`] with real files and programs.

mod condition;
mod memory;
mod passes;
mod paths;
mod pattern;
mod posix;
mod provenance;
mod recording;
mod report;
mod run;
mod script;
mod shell;
mod substitute;
mod system;
mod toolchain;
mod update;
mod written;

pub use memory::{Memory, run_in_memory, run_with_toolchain};
pub use paths::{Paths, is_within, resolve};
pub use pattern::Pattern;
pub use posix::PosixScript;
pub use provenance::{Obstacle, Provenance};
pub use recording::{Recorded, Recording, Slot, capture, migrate_fingerprint, reads_ir};
pub use report::{CommandResult, Input, LineResult, Ran, Verdict};
pub use run::Runner;
pub use script::{RunLine, Script, keywords};
pub use shell::quote;
pub use system::{Call, Exit, Finished, NotRun, System};
pub use toolchain::{Disk, Toolchain};
pub use update::{
    Matched, Updated, add_check, add_run_line_and_checks, update_checks, update_checks_in_memory,
};
pub use written::WrittenCommand;
