//! One test file: running either side's tools on it, and noting whether they agree.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::contest::Contest;

/// Some of LLVM's passes never end on input that they were not made for.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum Side {
    Llvm,
    Irpad,
}

/// What a tool did. Both sides escape the bytes of IR that are not ASCII, so text loses nothing.
pub struct Answer {
    /// None after a crash, or past the time limit.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Answer {
    pub fn output(self) -> Option<String> {
        (self.status == Some(0)).then_some(self.stdout)
    }

    /// The line and column of each error that has them.
    pub fn error_places(&self) -> Vec<(u32, u32)> {
        let place = |line: &str| {
            let mut parts = line.split_once(": error:")?.0.rsplit(':').map(str::parse);
            let (column, line) = (parts.next()?.ok()?, parts.next()?.ok()?);
            Some((line, column))
        };
        self.stderr.lines().filter_map(place).collect()
    }
}

pub struct Trial<'a> {
    contest: &'a Contest,
    /// The tools run in it, since a `RUN:` line's flags may write files.
    scratch: TempDir,
    pub path: &'a Path,
    pub text: Vec<u8>,
    /// What LLVM's `opt -S` prints, if it accepts the file.
    pub printed: Option<String>,
    pub outcomes: Vec<(String, bool)>,
}

impl<'a> Trial<'a> {
    pub fn new(contest: &'a Contest, path: &'a Path) -> Result<Self> {
        let (scratch, text) = (tempfile::tempdir()?, fs::read(path)?);
        let mut trial = Self { contest, scratch, path, text, printed: None, outcomes: Vec::new() };
        trial.printed = trial.opt(Side::Llvm, &[])?.output();
        Ok(trial)
    }

    pub fn opt(&self, side: Side, flags: &[&str]) -> Result<Answer> {
        self.run(side, "opt", &[&["-S"], flags].concat(), &self.text)
    }

    /// The folder of LLVM's programs.
    pub fn llvm_tools(&self) -> PathBuf {
        let [opt, _] = self.contest.both("opt");
        Path::new(opt.get_program()).with_file_name("")
    }

    /// Where the tools find a file of that name.
    pub fn scratch_file(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn run(&self, side: Side, tool: &str, args: &[&str], input: &[u8]) -> Result<Answer> {
        let [llvm, irpad] = self.contest.both(tool);
        let mut command: Command = if matches!(side, Side::Llvm) { llvm } else { irpad };
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.scratch_file(name));
        fs::write(&stdin, input)?;
        command.args(args).current_dir(&self.scratch).env_remove("FILECHECK_OPTS");
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1").env("LLVM_DISABLE_CRASH_REPORT", "1");
        command.stdin(File::open(stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
        let mut child =
            command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        if child.wait_timeout(PATIENCE)?.is_none() {
            child.kill()?;
        }
        let status = child.wait()?.code();
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Answer { status, stdout: read(stdout)?, stderr: read(stderr)? })
    }

    /// `case` tells the reader how to see a difference again.
    pub fn note(&mut self, comparison: &str, case: &[&str], agreed: bool) {
        if !agreed {
            println!("{}: {comparison}: differs with {}", self.path.display(), case.join(" "));
        }
        self.outcomes.push((comparison.into(), agreed));
    }
}
