//! A test whose lines have all run.

use std::ops::Deref;
use std::rc::Rc;

use irpad_lit::{Recorded, Recording, Script, run_in_memory};
use irpad_protocol::permalink::Work;
use irpad_protocol::report::Verdict;
use irpad_tools::IrSettings;

use crate::line::Line;
use crate::places::Places;
use crate::{Missing, opt, recordings};

/// What came of a work's text, recordings and pipeline. Nothing else of a work has a part in it.
pub struct Results {
    pub script: Script,
    /// For a text without `RUN:` lines: the pipeline of the one line that stands in for them.
    pub implied_passes: Option<String>,
    pub recordings: Vec<Recording>,
    /// Never empty.
    pub lines: Vec<Line>,
    pub verdicts: Vec<Verdict>,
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

impl Results {
    pub fn of(work: &Work, settings: &IrSettings) -> Result<Self, Missing> {
        let text = work.text.as_str();
        let mut script = Script::parse(text);
        let implied_passes = script
            .runs
            .is_empty()
            .then(|| work.passes.as_deref().unwrap_or(irpad_passes::DEFAULT_PASS).to_owned());
        if let Some(passes) = &implied_passes {
            script.runs = Script::parse(&Script::new_run_line(passes)).runs;
        }
        let recordings: Vec<_> = work.recordings.iter().map(recordings::for_lit).collect();
        let results = run_in_memory(text, &script, &recordings, settings);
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
        let verdicts: Vec<_> =
            lines.iter().enumerate().map(|(index, line)| line.verdict(Some(index) < last_judge)).collect();
        Ok(Self { script, implied_passes, recordings, lines, verdicts })
    }

    /// The line to show unless one is chosen: the first that fails, or else the first with checks.
    fn default_line(&self) -> usize {
        let Self { lines, verdicts, .. } = self;
        let first_failure = verdicts.iter().position(|&verdict| verdict >= Verdict::GaveUp);
        let checked = (0..lines.len()).filter(|&index| !lines[index].filechecks.is_empty());
        first_failure
            .or_else(|| checked.min_by_key(|&index| verdicts[index] == Verdict::Unavailable))
            .unwrap_or(0)
    }
}

impl<'a> Test<'a> {
    /// For a work other than the page's own, whose results the engine keeps.
    pub fn run(work: &'a Work, settings: &'a IrSettings) -> Result<Self, Missing> {
        Ok(Self::new(work, settings, Rc::new(Results::of(work, settings)?)))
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
        let broke_early = line.culprit().is_some_and(|culprit| culprit.program() != "FileCheck");
        let Some(run) = line.focus() else {
            let last = line.result.commands.iter().rfind(|command| !command.output().is_empty());
            let records = line.result.commands.iter().filter_map(opt::record);
            let printed = records.map(|record| &record.printed[..]).rfind(|printed| !printed.is_empty());
            let made = printed.unwrap_or(last.map_or(&[][..], |last| last.output()));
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
        if line.focus().and_then(|run| line.slot(run)).is_none() {
            let mut records = line.result.commands.iter().filter_map(opt::record);
            return Ok(records.find_map(|record| record.before.clone()));
        }
        let printed = run_in_memory(self.text, &Script::parse("RUN: opt -S < %s"), &[], self.settings);
        let Some(command) = printed[0].commands.first() else { return Ok(None) };
        opt::require_all(command, self.settings)?;
        Ok((!command.stdout.is_empty())
            .then(|| Rc::new(String::from_utf8_lossy(&command.stdout).into_owned())))
    }
}
