//! Times irpad beside LLVM 22 on generated inputs, once both have given the same answer.

mod inputs;

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::contest::Contest;
use inputs::Work;

const ROUNDS: usize = 5;

pub fn run(scale: usize) -> Result<()> {
    let contest = Contest::prepare()?;
    let folder = tempfile::tempdir()?;
    println!("Processor time, the least of {ROUNDS} runs, and peak memory.\n");
    println!("| Work | LLVM 22 | irpad | Times as fast |\n|---|---|---|---|");
    for make in inputs::ALL {
        let work = make(folder.path(), scale)?;
        let [llvm, irpad] = measure(&contest, &work, folder.path()).with_context(|| work.title.clone())?;
        let ratio = llvm.time.div_duration_f64(irpad.time);
        println!("| {} | {llvm} | {irpad} | {ratio:.1} |", work.title);
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Cost {
    time: Duration,
    bytes: u64,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.1} ms, {} MB", self.time.as_secs_f64() * 1e3, self.bytes / 1_000_000)
    }
}

fn measure(contest: &Contest, work: &Work, folder: &Path) -> Result<[Cost; 2]> {
    let outputs = ["llvm.out", "irpad.out"].map(|name| folder.join(name));
    let mut costs = [Cost { time: Duration::MAX, bytes: 0 }; 2];
    // The sides take turns, so that a change in the machine's load falls on both.
    for _ in 0..ROUNDS {
        for ((mut tool, output), best) in contest.both(work.tool).into_iter().zip(&outputs).zip(&mut costs) {
            let cost = run_once(
                tool.args(&work.args).stdin(File::open(&work.input)?).stdout(File::create(output)?),
            )?;
            *best = Cost { time: best.time.min(cost.time), bytes: best.bytes.max(cost.bytes) };
        }
    }
    ensure!(same_bytes(&outputs[0], &outputs[1])?, "irpad's output differs from LLVM's");
    Ok(costs)
}

fn run_once(tool: &mut Command) -> Result<Cost> {
    let end = tool.spawn()?.wait4()?;
    ensure!(end.status.success(), "{} failed ({})", tool.get_program().display(), end.status);
    Ok(Cost { time: end.rusage.utime + end.rusage.stime, bytes: end.rusage.maxrss })
}

/// Streams the files: Linux counts this process's peak memory into that of its children.
fn same_bytes(a: &Path, b: &Path) -> Result<bool> {
    let bytes = |path| File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
    Ok(bytes(a)?.eq(bytes(b)?))
}
