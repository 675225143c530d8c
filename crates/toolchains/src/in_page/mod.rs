//! LLVM in the page: `opt` and `clang`, made of the programs in npm's `@yowasp/clang`.
//!
//! That package has no `opt`, and no back end but WebAssembly's. A command therefore becomes *primitive jobs* for its
//! `clang` and its linker, which `www/src/workers/llvm-programs.ts` runs. `docs/toolchains.md` tells the whole way.

mod bitcode;
mod builtin;
mod clang;
pub(crate) mod command_line;
mod disassembly;
mod doubts;
mod opt;
mod passes;
mod refusal;
pub(crate) mod source;
mod target;

use irpad_protocol::jobs::{Content, Finished, Job, JobResult};
use irpad_tools::IrSettings;
pub use passes::{Exactness, Pass, passes, unit_of};

/// Who made an output.
pub const MAKER: &str = "LLVM 22 in the page";

/// Gives the result of a primitive job, or `None` if it has not run yet.
pub type Results<'a> = &'a mut dyn FnMut(Job) -> Option<JobResult>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T = Finished> {
    /// For the last job that was asked for. Ask again when that has finished.
    Waiting,
    /// Why there is no result, in a sentence.
    Cannot(String),
    Done {
        finished: T,
        /// Why the result may differ from LLVM 22's, in a sentence.
        estimate: Option<String>,
    },
}

/// Whether [`run`] has anything to say about a command. The small engine links this and nothing else.
pub fn takes(argv: &[String]) -> bool {
    match argv.first().map(String::as_str) {
        Some("opt") => true,
        Some("clang" | "clang++") => argv.iter().any(|word| word == "-emit-llvm" || word == "-fsyntax-only"),
        _ => false,
    }
}

pub fn run(command: &Job, settings: &IrSettings, finished: Results) -> Outcome {
    let attempt = run_program(command, settings, finished);
    outcome(
        attempt.map(|(result, doubt)| (if command.joins_streams { joined(result) } else { result }, doubt)),
    )
}

/// Prints bitcode as text.
pub fn disassemble(bitcode: &[u8], finished: Results) -> Outcome {
    outcome(disassembly::run(bitcode, finished))
}

fn run_program(command: &Job, settings: &IrSettings, finished: Results) -> Attempt<Finished> {
    match command.argv.first() {
        _ if !takes(&command.argv) => cannot("has only opt, and clang with -emit-llvm"),
        Some(program) if program == "opt" => opt::run(command, settings, finished),
        _ => clang::run(command, finished),
    }
}

/// Both programs print the module last.
fn joined(result: Finished) -> Finished {
    let both = [bytes(&result.stderr), bytes(&result.stdout)].concat();
    Finished { stdout: Content::new(&both), stderr: Content::default(), ..result }
}

/// An [`Outcome`] that is not `Done`, for the use of `?`.
pub(crate) enum Stop {
    Waiting,
    Cannot(String),
}

/// A result, and why it is an estimate.
pub(crate) type Attempt<T> = Result<(T, Option<String>), Stop>;

pub(crate) fn outcome<T>(attempt: Attempt<T>) -> Outcome<T> {
    match attempt {
        Ok((finished, estimate)) => Outcome::Done { finished, estimate },
        Err(Stop::Waiting) => Outcome::Waiting,
        Err(Stop::Cannot(reason)) => Outcome::Cannot(reason),
    }
}

fn cannot<T>(predicate: impl AsRef<str>) -> Result<T, Stop> {
    Err(Stop::Cannot(format!("LLVM in the page {}.", predicate.as_ref().trim_end_matches('.'))))
}

/// A trap may be one that a real LLVM does not have, so it is never a result.
fn ask(finished: Results, job: Job) -> Result<Finished, Stop> {
    finished(job).ok_or(Stop::Waiting)?.or_else(|cause| cannot(format!("stopped: {cause}")))
}

pub(crate) fn bytes(content: &Content) -> Vec<u8> {
    content.to_bytes().unwrap_or_default()
}

pub(crate) fn text(content: &Content) -> String {
    String::from_utf8_lossy(&bytes(content)).into_owned()
}

/// A path as the command's files are named.
pub(crate) fn resolve(command: &Job, path: &str) -> String {
    let folder = if path.starts_with('/') { "" } else { &command.folder };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    format!("/{}", parts.join("/"))
}

pub(crate) fn file<'a>(command: &'a Job, path: &str) -> Option<&'a Content> {
    let path = resolve(command, path);
    command.files.iter().find(|(name, _)| resolve(command, name) == path).map(|(_, content)| content)
}
