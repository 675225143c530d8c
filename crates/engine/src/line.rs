//! One `RUN:` line that has run, and what the page makes of it.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use irpad_filecheck::{self as filecheck, Report};
use irpad_lit::{
    self as lit, CommandResult, Exit, Input, LineResult, Obstacle, Provenance, Ran, Recorded, RunLine, Slot,
};
use irpad_protocol::report::Verdict;
use irpad_toolchains::in_page;
use irpad_tools::{Host, IrSettings, Record, Tool};

use crate::places::Excerpt;

/// The programs, FileCheck aside, whose success says something about another's output.
const JUDGES: [&str; 5] = ["count", "diff", "cmp", "grep", "irpad"];

pub struct Line {
    pub run: RunLine,
    pub result: LineResult,
    pub filechecks: Vec<FileCheckRun>,
    pub provenance: Provenance,
}

/// One FileCheck command of a line.
pub struct FileCheckRun {
    /// An index into the line's commands.
    pub command: usize,
    pub report: Rc<Report>,
    pub prefixes: Vec<String>,
    /// Where its check file lies in the test.
    pub excerpt: Option<Excerpt>,
    /// If not, the report only lists the directives.
    pub had_input: bool,
}

impl Line {
    pub fn new(run: RunLine, result: LineResult, test: &str) -> Self {
        let commands = result.commands.iter().enumerate();
        let filechecks =
            commands.filter_map(|(index, command)| FileCheckRun::new(index, command, test)).collect();
        Self { run, provenance: result.provenance(), result, filechecks }
    }

    /// Who made the output, if irpad did not.
    pub fn maker(&self) -> Option<&String> {
        let of_focus = self.focus().map(|run| &self.command(run).provenance);
        of_focus.and_then(|it| it.maker.as_ref()).or(self.provenance.maker.as_ref())
    }

    /// Why the line may fare otherwise with the tools that it names.
    pub fn estimate(&self) -> Option<&String> {
        self.provenance.estimate.as_ref()
    }

    /// No verdict that rests on an inexact result is certain.
    pub fn qualified(&self, verdict: Verdict) -> Verdict {
        let is_decided = !matches!(verdict, Verdict::Unavailable | Verdict::GaveUp);
        if is_decided && self.estimate().is_some() { Verdict::Estimate } else { verdict }
    }

    /// The first command of a toolchain that fails the line.
    pub fn failed_program(&self) -> Option<&CommandResult> {
        let failed = self.result.commands.iter().find(|it| it.call.is_some() && it.failure.is_some());
        failed.filter(|_| matches!(self.result.verdict, lit::Verdict::Fail(_)))
    }

    /// The first built-in command that did not end as the line expects.
    pub fn culprit(&self) -> Option<&CommandResult> {
        let went_wrong = |command: &&CommandResult| {
            command.ran == Ran::BuiltIn
                && !command.is_recorded
                && (command.exit == Exit::NotStarted || (command.exit == Exit::SUCCESS) == command.negated)
        };
        self.result
            .commands
            .iter()
            .find(went_wrong)
            .filter(|_| matches!(self.result.verdict, lit::Verdict::Fail(_)))
    }

    /// `is_prelude` says that a later line checks something, which may be what this one leaves in a file.
    pub fn verdict(&self, is_prelude: bool) -> Verdict {
        let is_malformed = |run: &FileCheckRun| {
            run.report.status == filecheck::Status::Malformed
                && !run.awaits_directives()
                && !self.command(run).negated
        };
        match &self.result.verdict {
            lit::Verdict::Error(_) => Verdict::Error,
            _ if self.filechecks.iter().any(is_malformed) => Verdict::Error,
            _ if self.result.commands.iter().any(|command| command.record.gave_up()) => Verdict::GaveUp,
            _ if matches!(self.provenance.obstacle, Some(Obstacle::GaveUp(_))) => Verdict::GaveUp,
            lit::Verdict::Fail(_) => self.kind_of_failure(),
            lit::Verdict::Unavailable(_) => Verdict::Unavailable,
            lit::Verdict::Pass if self.judges() || (is_prelude && self.prepares()) => Verdict::Pass,
            lit::Verdict::Pass | lit::Verdict::Empty => Verdict::NoChecks,
        }
    }

    fn kind_of_failure(&self) -> Verdict {
        let Some(culprit) = self.culprit() else { return Verdict::Fail };
        let awaiting = self.focus().filter(|run| run.awaits_directives());
        let awaits_recording = |run| self.slot(run).is_some() && self.recording(run).is_none();
        match (culprit.program(), culprit.exit) {
            (_, Exit::SUCCESS) => Verdict::Fail,
            ("FileCheck", _) if awaiting.is_some_and(awaits_recording) => Verdict::Unavailable,
            ("FileCheck", _) if awaiting.is_some() => Verdict::NoChecks,
            ("FileCheck", _) if self.failed_on_a_directive() => Verdict::Fail,
            (program, Exit::Status(1)) if JUDGES.contains(&program) => Verdict::Fail,
            _ => Verdict::Error,
        }
    }

    pub fn failed_on_a_directive(&self) -> bool {
        self.focus().is_some_and(|run| run.had_input && run.report.status == filecheck::Status::Failed)
    }

    pub fn lacks_something(&self) -> bool {
        matches!(self.result.verdict, lit::Verdict::Unavailable(_))
    }

    pub fn judges(&self) -> bool {
        let judges = |command: &CommandResult| command.negated || JUDGES.contains(&command.program());
        !self.filechecks.is_empty() || self.result.commands.iter().any(judges)
    }

    /// Whether it works on files and shows nothing of its own.
    fn prepares(&self) -> bool {
        let prepares = |last: &CommandResult| {
            let names_output = |pair: &[String]| pair[0] == "-o" && !["-", "/dev/null"].contains(&&*pair[1]);
            !last.written.is_empty()
                || last.argv.windows(2).any(names_output)
                || last.text.contains('>')
                || (last.program() != "opt" && last.stdout.is_empty())
        };
        self.result.commands.last().is_some_and(prepares)
    }

    /// The FileCheck to show: the first that did not pass, or else the last.
    pub fn focus(&self) -> Option<&FileCheckRun> {
        let passed = |run: &&FileCheckRun| run.had_input && run.report.status == filecheck::Status::Passed;
        self.filechecks.iter().find(|run| !passed(run)).or(self.filechecks.last())
    }

    pub fn command(&self, run: &FileCheckRun) -> &CommandResult {
        &self.result.commands[run.command]
    }

    /// What a FileCheck read after its checks.
    pub fn input(&self, run: &FileCheckRun) -> Option<&Input> {
        self.command(run).inputs.get(1)
    }

    /// Where a FileCheck's input has to be a recording, or is one.
    pub fn slot(&self, run: &FileCheckRun) -> Option<&Slot> {
        let slot = self.input(run)?.slot.as_ref()?;
        self.result.slots().find(|listed| *listed == slot)
    }

    /// The recording that a FileCheck read.
    pub fn recording(&self, run: &FileCheckRun) -> Option<usize> {
        if let Recorded::Fresh(index) = self.slot(run)?.recorded { Some(index) } else { None }
    }

    /// A word or two that tell the line from its neighbours.
    pub fn label(&self) -> String {
        match self.focus().map(|run| &run.prefixes[..]) {
            Some([.., last]) if last != "CHECK" => last.clone(),
            _ => self.result.commands.first().map_or("", CommandResult::program).into(),
        }
    }
}

impl FileCheckRun {
    fn new(index: usize, command: &CommandResult, test: &str) -> Option<Self> {
        let check_file = command.inputs.first().filter(|_| command.program() == "FileCheck")?;
        let dry_run;
        let (checked, had_input) = match &command.record {
            Record::FileCheck(checked) => (checked, true),
            _ => {
                let (_, args) = Tool::called_by(&command.argv)?;
                dry_run = irpad_tools::filecheck(args, &mut DryRun(Some(&check_file.bytes))).record;
                let Record::FileCheck(checked) = &dry_run else { return None };
                (checked, false)
            }
        };
        let report = if had_input { checked.report() } else { Rc::new(checked.checks.listing()) };
        let prefixes = checked.checks.options().checks().into_iter().map(String::from).collect();
        Some(Self {
            command: index,
            report,
            prefixes,
            excerpt: Excerpt::find(&check_file.bytes, test),
            had_input,
        })
    }

    /// FileCheck refuses a file without directives. On the page, that is a test whose checks are yet to come.
    pub fn awaits_directives(&self) -> bool {
        let Report { directives, problems, .. } = &*self.report;
        directives.is_empty()
            && problems.iter().all(|problem| problem.message.starts_with("no check strings"))
    }
}

/// Whether irpad could not run the command, and LLVM in the page might.
pub fn is_for_llvm(command: &CommandResult) -> bool {
    matches!(command.ran, Ran::No(_)) && in_page::takes(&command.argv)
}

/// For each line, whether LLVM in the page would run all that it lacks.
pub fn need_llvm(lines: &[Line]) -> Vec<bool> {
    // A command hands on what it lacks to those that read its output, so a lack belongs to the first that has it.
    let mut is_met = BTreeMap::new();
    let mut needs_llvm = |line: &Line| {
        for command in &line.result.commands {
            let Ran::No(lacks) = &command.ran else { continue };
            for lack in lacks {
                let is_own = lack
                    .strip_prefix("tool '")
                    .is_some_and(|it| it.trim_end_matches('\'') == command.argv[0]);
                if is_own || !is_met.contains_key(lack) {
                    is_met.insert(lack.clone(), is_for_llvm(command) && !lack.starts_with("file "));
                }
            }
        }
        let lit::Verdict::Unavailable(lacks) = &line.result.verdict else { return false };
        line.provenance.obstacle != Some(Obstacle::Waiting)
            && lacks.iter().all(|lack| is_met.get(lack) == Some(&true))
    };
    lines.iter().map(&mut needs_llvm).collect()
}

/// "tool 'llc'" reads better as "llc", and "pass 'licm'" as "the pass licm".
pub fn plainly(lacks: &[String]) -> Vec<String> {
    let plain = |lack: &String| match lack.strip_suffix('\'').and_then(|lack| lack.split_once(" '")) {
        Some(("tool", name)) => name.into(),
        Some((kind, name)) => format!("the {kind} {name}"),
        None => lack.clone(),
    };
    lacks.iter().map(plain).collect()
}

/// Gives FileCheck its check file and then a blank line, so that it gets as far as parsing the directives.
struct DryRun<'a>(Option<&'a [u8]>);

impl Host for DryRun<'_> {
    fn stdin(&mut self) -> io::Result<Vec<u8>> {
        Ok(self.0.take().unwrap_or(b"\n").into())
    }

    fn read(&mut self, _: &str) -> io::Result<Vec<u8>> {
        self.stdin()
    }

    fn write(&mut self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn ir_settings(&self) -> IrSettings {
        IrSettings::minimal()
    }

    fn env(&self, _: &str) -> Option<String> {
        None
    }
}
