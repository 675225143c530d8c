//! The processor time and the memory that a program takes.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use wait4::Wait4;

use super::inputs::Work;
use crate::contest::Contest;

pub const ROUNDS: usize = 5;
/// A run that takes longer is not repeated.
const LONG_RUN: Duration = Duration::from_secs(30);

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

/// LLVM's cost, then irpad's.
pub fn both(contest: &Contest, work: &Work, folder: &Path) -> Result<[Cost; 2]> {
    let outputs = ["llvm.out", "irpad.out"].map(|name| folder.join(name));
    let mut costs = [Cost::UNKNOWN; 2];
    // The sides take turns, so that a change in the machine's load falls on both.
    for _ in 0..ROUNDS {
        for ((tool, output), cost) in contest.both(work.tool).into_iter().zip(&outputs).zip(&mut costs) {
            cost.include(once(tool, work, output)?);
        }
        if costs.iter().any(|cost| cost.time > LONG_RUN) {
            break;
        }
    }
    ensure!(same_bytes(&outputs[0], &outputs[1])?, "irpad's output differs from LLVM's");
    Ok(costs)
}

pub fn once(mut tool: Command, work: &Work, output: &Path) -> Result<Cost> {
    tool.args(&work.args).stdin(File::open(&work.input)?).stdout(File::create(output)?);
    let end = tool.spawn()?.wait4()?;
    ensure!(end.status.success(), "{} failed ({})", tool.get_program().display(), end.status);
    Ok(Cost { time: end.rusage.utime + end.rusage.stime, bytes: end.rusage.maxrss })
}

/// Streams the files: Linux counts this process's peak memory into that of its children.
fn same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    Ok(bytes(a)?.eq(bytes(b)?))
}
