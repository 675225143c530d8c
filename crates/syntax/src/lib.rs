//! From the text of LLVM IR to a module, and back, as LLVM 22 reads and prints it.

mod float;
#[allow(clippy::should_implement_trait, reason = "a lexer never runs out: it repeats the last token")]
pub mod lexer;
mod mishaps;
mod parser;
mod printer;
mod upgrade;

pub use lexer::find_keyword;
pub use parser::{ParseOptions, Parsed, parse};
pub use printer::{Excerpts, Printed, print, print_to, print_with_map};
