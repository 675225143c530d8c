//! The time and the memory that a program takes.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::inputs::Work;
use crate::contest::Contest;
use crate::process::command;

pub const ROUNDS: usize = 5;
/// A run that takes longer is not repeated.
const LONG_RUN: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    pub bytes: u64,
}

impl Cost {
    pub const UNKNOWN: Self = Self { time: Duration::MAX, bytes: 0 };

    /// Keeps the least time and the most memory.
    pub fn include(&mut self, other: Self) {
        *self = Self { time: self.time.min(other.time), bytes: self.bytes.max(other.bytes) };
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.1} ms, {} MB", self.time.as_secs_f64() * 1e3, self.bytes / 1_000_000)
    }
}

/// The cost of LLVM's program, if the work has one, and irpad's.
pub fn both(contest: &Contest, work: &Work, folder: &Path) -> Result<(Option<Cost>, Cost)> {
    let [theirs, ours] = ["llvm.out", "irpad.out"].map(|name| folder.join(name));
    let (mut llvm, mut irpad) = (Cost::UNKNOWN, Cost::UNKNOWN);
    // The sides take turns, so that a change in the machine's load falls on both.
    for _ in 0..ROUNDS {
        irpad.include(once(command(contest.irpad()).arg(&work.args[0]), work, &ours)?);
        let Some(peer) = work.peer else { continue };
        llvm.include(once(&mut contest.llvm().tool(peer), work, &theirs)?);
        if llvm.time > LONG_RUN {
            break;
        }
    }
    ensure!(work.peer.is_none() || same_bytes(&theirs, &ours)?, "irpad's output differs from LLVM's");
    Ok((work.peer.map(|_| llvm), irpad))
}

pub fn once(tool: &mut Command, work: &Work, output: &Path) -> Result<Cost> {
    tool.args(&work.args[1..]).stdin(File::open(&work.input)?).stdout(File::create(output)?);
    let start = Instant::now();
    let end = tool.stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(end.status.success(), "{} failed ({})", tool.get_program().display(), end.status);
    Ok(Cost { time: start.elapsed(), bytes: end.rusage.maxrss })
}

/// Streams the files: Linux counts this process's peak memory into that of its children.
fn same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    Ok(bytes(a)?.eq(bytes(b)?))
}
