//! The project's chores. Each fetches the tools that it lacks.

mod browser;
mod llvm;
mod process;
mod site;
mod tables;
mod toolchain;

use anyhow::Result;
use clap::Parser;

use crate::process::{Run, command};

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    about = "Builds, serves and tests irpad, fetching the tools that it lacks"
)]
enum Task {
    /// Build the playground and serve it on loopback, rebuilding on each change
    Serve {
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Run every test, the browser tests included
    Test,
    /// Write the static site to dist/
    Dist,
    /// Rewrite the intrinsic tables from LLVM 22's definitions
    Tables,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Serve { port } => site::serve(port),
        Task::Test => test(),
        Task::Dist => site::build(),
        Task::Tables => tables::generate(),
    }
}

fn test() -> Result<()> {
    command("cargo").args(["test", "--workspace", "--no-fail-fast"]).run()?;
    site::build()?;
    browser::run_script("test")
}
