//! The project's chores. Each fetches the tools that it lacks.

mod bench;
mod browser;
mod cargo;
mod compress;
mod conformance;
mod contest;
mod fuzz;
mod llvm;
mod package;
mod pass_table;
mod process;
mod site;
mod tables;
mod toolchain;

use std::path::PathBuf;
use std::process::ExitCode;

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
    /// Write a release archive, with the program and the site, to target/
    Package,
    /// Time the command line beside LLVM 22, then the engine in Wasm, and the page in Chromium
    Bench {
        /// Also time the command line on inputs this many times as large
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
        scale: u8,
        /// Time only the rows that have this in their name, such as `switch`, `reduce`, `wasm` or `page`
        #[arg(long, value_name = "TEXT")]
        only: Option<String>,
        /// Leave out Wasm and the page
        #[arg(long)]
        native: bool,
    },
    /// Compare irpad with LLVM 22 on every .ll file in a folder
    Conformance(conformance::Conformance),
    /// Run the coverage-guided fuzz targets, one after another
    Fuzz(fuzz::Fuzz),
    /// Rewrite the tables of passes and intrinsics from LLVM 22's definitions
    Tables,
    /// A step of the site's build
    #[command(hide = true)]
    Compress { file: PathBuf },
}

fn main() -> ExitCode {
    let Err(error) = run(Task::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Serve { port } => site::serve(port),
        Task::Test => test(),
        Task::Dist => site::build(),
        Task::Package => package::run(),
        Task::Bench { scale, only, native } => benchmark(scale, only.as_deref().unwrap_or_default(), native),
        Task::Conformance(conformance) => conformance.run(),
        Task::Fuzz(fuzz) => fuzz.run(),
        Task::Compress { file } => compress::run(&file),
        Task::Tables => pass_table::generate().and_then(|()| tables::generate()),
    }
}

fn benchmark(scale: u8, only: &str, native: bool) -> Result<()> {
    bench::run(scale.into(), only)?;
    let [in_wasm, in_page] = ["wasm", "page"].map(|name| !native && name.contains(only));
    if in_wasm || in_page {
        site::build()?;
    }
    if in_wasm {
        bench::run_in_wasm()?;
    }
    if in_page { browser::run_script("bench") } else { Ok(()) }
}

fn test() -> Result<()> {
    // The tests of LLVM in the page run it through Node.
    site::install_packages()?;
    command("cargo").args(["test", "--workspace", "--no-fail-fast"]).env("Z3", toolchain::z3()?).run()?;
    browser::run_script("test")
}
