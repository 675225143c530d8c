//! A test whose lines have all run.

use std::ops::Deref;
use std::rc::Rc;

use irpad_lit::{CommandResult, LineResult, Recorded, Recording, Script, run_in_memory, run_with_toolchain};
use irpad_protocol::jobs::Job;
use irpad_protocol::meaning::defines_pair;
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_protocol::toolchain::{Toolchain, Tooling};
use irpad_tools::IrSettings;

use crate::jobs::{Jobs, Ledger};
use crate::line::{self, Line};
use crate::places::Places;
use crate::{Missing, opt, reading, recordings};

/// What came of a work's text, recordings and pipeline under a toolchain. Nothing else of a work has a part in it.
pub struct Results {
    pub script: Script,
    /// For a text without `RUN:` lines: the pipeline of the one line that stands in for them.
    pub implied_passes: Option<String>,
    pub recordings: Vec<Recording>,
    /// Never empty.
    pub lines: Vec<Line>,
    pub verdicts: Vec<Verdict>,
    /// What they would be if every result were exact.
    pub plain_verdicts: Vec<Verdict>,
    /// For each line, whether LLVM in the page would run all that it lacks.
    pub needs_llvm: Vec<bool>,
    pub ledger: Ledger,
}

/// The results, with the text that they are for and the line that is on show.
pub struct Test<'a> {
    pub text: &'a str,
    pub places: Places<'a>,
    pub settings: &'a IrSettings,
    pub selected: usize,
    results: Rc<Results>,
}

impl Deref for Test<'_> {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.results
    }
}

type Run<'a> = &'a dyn Fn(&Script, &[Recording]) -> Vec<LineResult>;

impl Results {
    /// For the small engine, which can tell whether a job would be needed, and no more.
    pub fn without_jobs(work: &Work, settings: &IrSettings, tooling: &Tooling) -> Result<Self, Missing> {
        let built_in = || Self::built_in(work, settings);
        match tooling.toolchain {
            Toolchain::BuiltIn => built_in(),
            Toolchain::BuiltInThenLlvm => {
                Some(built_in()?).filter(Self::has_no_use_for_llvm).ok_or(Missing::FullEngine)
            }
            _ => Err(Missing::FullEngine),
        }
    }

    fn has_no_use_for_llvm(&self) -> bool {
        let commands = || self.lines.iter().flat_map(|line| &line.result.commands);
        !self.lines.iter().any(Line::lacks_something) || !commands().any(line::is_for_llvm)
    }

    pub fn with_jobs(work: &Work, settings: &IrSettings, tooling: &Tooling) -> Result<Self, Missing> {
        Self::under(work, settings, &Jobs::new(&tooling.toolchain, &tooling.results, settings))
    }

    fn built_in(work: &Work, settings: &IrSettings) -> Result<Self, Missing> {
        Self::of(work, settings, &|script, recordings| {
            run_in_memory(&work.text, script, recordings, settings)
        })
    }

    fn under(work: &Work, settings: &IrSettings, jobs: &Rc<Jobs>) -> Result<Self, Missing> {
        if jobs.toolchain == Toolchain::BuiltIn {
            return Self::built_in(work, settings);
        }
        let mut results = Self::of(work, settings, &|script, recordings| {
            run_with_toolchain(&work.text, script, recordings, settings, jobs.clone())
        })?;
        if matches!(jobs.toolchain, Toolchain::BuiltInThenLlvm | Toolchain::Llvm) {
            results.needs_llvm.fill(false);
        }
        Ok(Self { ledger: jobs.ledger(), ..results })
    }

    fn of(work: &Work, settings: &IrSettings, run: Run) -> Result<Self, Missing> {
        let text = work.text.as_str();
        let mut script = Script::parse(text);
        let usual_pass =
            || if defines_pair(text) { irpad_passes::SRC_TO_TGT } else { irpad_passes::DEFAULT_PASS };
        let implied_passes =
            script.runs.is_empty().then(|| work.passes.clone().unwrap_or_else(|| usual_pass().into()));
        if let Some(passes) = &implied_passes {
            script.runs = Script::parse(&Script::new_run_line(passes)).runs;
        }
        let recordings: Vec<_> = work.recordings.iter().map(recordings::for_lit).collect();
        let results = run(&script, &recordings);
        results
            .iter()
            .flat_map(|result| &result.commands)
            .try_for_each(|command| opt::require_all(command, settings))?;

        let lines: Vec<_> = script
            .runs
            .iter()
            .zip(results)
            .map(|(run, result)| Line::new(run.clone(), result, text))
            .collect();
        let last_judge = lines.iter().rposition(Line::judges);
        let plain_verdicts: Vec<_> =
            lines.iter().enumerate().map(|(index, line)| line.verdict(Some(index) < last_judge)).collect();
        let verdicts =
            lines.iter().zip(&plain_verdicts).map(|(line, &plain)| line.qualified(plain)).collect();
        let (needs_llvm, ledger) = (line::need_llvm(&lines), Ledger::default());
        Ok(Self { script, implied_passes, recordings, lines, verdicts, plain_verdicts, needs_llvm, ledger })
    }

    /// The line to show unless one is chosen: the first that fails, or else the first with checks.
    fn default_line(&self) -> usize {
        let Self { lines, plain_verdicts: verdicts, .. } = self;
        let first_failure = verdicts.iter().position(|&verdict| verdict >= Verdict::GaveUp);
        let checked = (0..lines.len()).filter(|&index| !lines[index].filechecks.is_empty());
        first_failure
            .or_else(|| checked.min_by_key(|&index| verdicts[index] == Verdict::Unavailable))
            .unwrap_or(0)
    }
}

impl<'a> Test<'a> {
    /// For a work other than the page's own, whose results the engine keeps.
    pub fn run_with(work: &'a Work, settings: &'a IrSettings, jobs: &Rc<Jobs>) -> Result<Self, Missing> {
        Ok(Self::new(work, settings, Rc::new(Results::under(work, settings, jobs)?)))
    }

    /// One of the test's commands as the toolchain got it, if that has run it.
    pub fn job_of(&self, command: &CommandResult) -> Option<Job> {
        self.ledger.commands.get(command.call?).cloned()
    }

    pub fn new(work: &'a Work, settings: &'a IrSettings, results: Rc<Results>) -> Self {
        let chosen = work.run.map(|run| run as usize).filter(|&run| run < results.lines.len());
        let selected = chosen.unwrap_or_else(|| results.default_line());
        Self { text: &work.text, places: Places::new(work.text.as_bytes()), settings, selected, results }
    }

    pub fn selected_line(&self) -> &Line {
        &self.lines[self.selected]
    }

    /// Whether the text has neither `RUN:` lines nor checks. The line that stands in then has a FileCheck that
    /// the user never asked for.
    pub fn has_nothing_to_check(&self) -> bool {
        self.implied_passes.is_some()
            && self.selected_line().focus().is_some_and(|run| run.awaits_directives())
    }

    /// What the selected line's FileCheck read or, without one, what an analysis printed or its last command made.
    pub fn output(&self) -> Option<&[u8]> {
        let line = self.selected_line();
        let broke_early = line.culprit().is_some_and(|culprit| culprit.program() != "FileCheck")
            || line.failed_program().is_some();
        let Some(run) = line.focus() else {
            let last = line.result.commands.iter().rfind(|command| !command.output().is_empty());
            let records = line.result.commands.iter().filter_map(opt::record);
            let printed = records.map(|record| &record.printed[..]).rfind(|printed| !printed.is_empty());
            let of_program = line.result.commands.iter().rfind(|command| command.call.is_some());
            let messages = of_program.map_or(&[][..], |command| &command.stderr);
            let made = printed.unwrap_or(last.map_or(messages, |last| last.output()));
            return (!broke_early && !line.lacks_something()).then_some(made);
        };
        match line.slot(run).map(|slot| slot.recorded) {
            Some(Recorded::Nothing) => None,
            Some(Recorded::OutOfDate(index)) => Some(self.recordings[index].output.as_bytes()),
            _ => {
                line.input(run).map(|input| &*input.bytes).filter(|bytes| !(broke_early && bytes.is_empty()))
            }
        }
    }

    /// What the selected line's output is compared with: the IR as it prints before any pass.
    pub fn untransformed(&self) -> Result<Option<Rc<String>>, Missing> {
        let line = self.selected_line();
        if !self.output().is_some_and(opt::is_ir) {
            return Ok(None);
        }
        if line.focus().and_then(|run| line.slot(run)).is_none() && line.maker().is_none() {
            let mut records = line.result.commands.iter().filter_map(opt::record);
            return Ok(records.find_map(|record| record.before.clone()));
        }
        // A recording's command may have read anything, so there the test stands in.
        let first_opt = line.result.commands.iter().find(|command| command.program() == "opt");
        let input = first_opt.and_then(CommandResult::input).filter(|input| !input.bytes.is_empty());
        let text = input.and_then(|input| str::from_utf8(&input.bytes).ok()).unwrap_or(self.text);
        let is_named =
            first_opt.is_some_and(|opt| opt.argv.iter().any(|word| word == irpad_lit::Memory::TEST));
        let flags = first_opt.map(|opt| reading::flags(&opt.argv[1..], None)).unwrap_or_default();
        let words = if is_named { "-S %s" } else { "-S < %s" };
        let Some(command) = reading::opt(text, words, &flags, self.settings) else { return Ok(None) };
        opt::require_all(&command, self.settings)?;
        Ok((!command.stdout.is_empty())
            .then(|| Rc::new(String::from_utf8_lossy(&command.stdout).into_owned())))
    }
}
