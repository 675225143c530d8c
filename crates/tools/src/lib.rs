//! LLVM's tools as plain functions: arguments and bytes in; bytes, a status and a record out.
//! The command line, `RUN:` lines and the page all call these, through the same flag parser.

mod builtin;
mod count;
mod difference;
mod filecheck;
pub mod flags;
mod host;
mod interpret;
mod ir_file;
mod ir_settings;
mod job_key;
mod opt;
mod split_file;
pub mod stand_in;

pub use builtin::{Interpreter, Record, TOOLS, Tool};
pub use difference::Difference;
pub use filecheck::{Checked, filecheck};
pub use host::{Host, Output};
pub use ir_settings::IrSettings;
pub use job_key::{Code, JobKey};
pub use opt::{KeptRuns, Optimized, Replay, asks_for_own_pass, opt, pass_of_flag};
pub use split_file::part_name;
