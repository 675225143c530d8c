//! The `irpad` command: the edge between the tools and the process, its files and other programs.

mod files;
mod process;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use irpad_tools::{TOOLS, Tool};

/// Tools bound their recursion; this leaves those bounds ample room, in a debug build too.
const STACK_BYTES: usize = 64 << 20;

/// LLVM IR, the VP expander and FileCheck, as LLVM 22 has them.
///
/// Called through a link named `opt` or `FileCheck`, irpad acts as that tool.
#[derive(Parser)]
#[command(name = "irpad", version, subcommand_required = true, arg_required_else_help = true)]
struct Cli {}

fn main() -> ExitCode {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
    match worker.map(|worker| worker.join()) {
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
    let tools = TOOLS.iter().filter_map(|tool| tool.command);
    Cli::command()
        .subcommands(tools.map(|(name, about)| clap::Command::new(name).about(about)))
        .get_matches();
    0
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
