//! The `irpad` command: the edge between the tools and the process, its files and other programs.

mod child;
mod explain;
mod features;
mod files;
mod lit;
mod machine;
mod process;
mod programs;
mod reduce;
mod runtime;
mod serve;
mod share;
mod subprocess;
mod update_checks;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use irpad_tools::{TOOLS, Tool};

/// It asks the system for large pages. With small ones, page faults are a fifth of a run of `opt`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// LLVM IR, the VP expander and FileCheck, as LLVM 22 has them.
///
/// Called through a link named `opt` or `FileCheck`, irpad acts as that tool.
#[derive(Parser)]
#[command(name = "irpad", version, subcommand_required = true, arg_required_else_help = true)]
enum Cli {
    /// Run the RUN lines of tests, as LLVM's lit does
    Lit(lit::Lit),
    /// Rewrite the checks of tests, as LLVM's update_test_checks.py does
    UpdateChecks(update_checks::UpdateChecks),
    /// Shrink a test while it fails in the same way, and print the result
    Reduce(reduce::Reduce),
    /// Say what failed in a log, or which passes of a dump changed something
    Explain(explain::Explain),
    /// Print a link that opens a test in the playground
    Share(share::Share),
    /// Serve the playground on this computer, with your own tools behind it if you like
    Serve(serve::Serve),
    /// Print a shell's completions, for the release archive
    #[command(hide = true)]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    match process::spawn(run).map(|worker| worker.join()) {
        Ok(Ok(status)) => ExitCode::from(status),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => ExitCode::from(process::fail(format_args!("cannot start a thread: {error}"))),
    }
}

fn run() -> u8 {
    let argv = argv();
    // Tools take LLVM's flag syntax, so their arguments go round clap.
    if let Some((tool, args)) = Tool::called_by(&argv) {
        return process::run_tool(tool, args);
    }
    let result = match Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit()) {
        Cli::Lit(lit) => lit.run(),
        Cli::UpdateChecks(update) => update.run(),
        Cli::Reduce(reduce) => reduce.run(),
        Cli::Explain(explain) => explain.run(),
        Cli::Share(share) => share.run(),
        Cli::Serve(serve) => serve.run(),
        Cli::Completions { shell } => Ok(print_completions(shell)),
    };
    result.unwrap_or_else(process::fail)
}

/// irpad's own commands, and for help and completions, the tools.
fn command() -> clap::Command {
    let files = clap::Arg::new("FILE").num_args(0..).value_hint(clap::ValueHint::FilePath);
    let tools = TOOLS.iter().filter_map(|tool| tool.command);
    Cli::command().subcommands(tools.map(|(name, about)| clap::Command::new(name).about(about).arg(&files)))
}

fn print_completions(shell: clap_complete::Shell) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "irpad", &mut script);
    process::print(&script)
}

/// The command line, with the program named as the tool that a link stands for, or else as `irpad`.
fn argv() -> Vec<String> {
    let mut words = std::env::args_os();
    let path = words.next().unwrap_or_default();
    let name = Path::new(&path).file_stem().unwrap_or_default();
    let program = TOOLS.iter().filter_map(|tool| tool.program).find(|&program| name == program);
    let args = words.map(|word| word.to_string_lossy().into_owned());
    std::iter::once(program.unwrap_or("irpad").to_owned()).chain(args).collect()
}
