//! A test whose lines have all run.

use std::collections::BTreeMap;
use std::rc::Rc;

use irpad_lit::{Recording, Script, run_in_memory};
use irpad_protocol::permalink::{self, Work};
use irpad_protocol::report::{Directive, Report, Run, Verdict};
use irpad_source::ColdSort;
use irpad_tools::IrSettings;

use crate::line::Line;
use crate::places::Places;
use crate::{Missing, checks, opt, problems, recordings, view};

pub struct Test<'a> {
    pub text: &'a str,
    pub places: Places<'a>,
    pub settings: &'a IrSettings,
    pub script: Script,
    /// For a text without `RUN:` lines: the pipeline of the one line that stands in for them.
    pub implied_passes: Option<String>,
    pub recordings: Vec<Recording>,
    /// Never empty.
    pub lines: Vec<Line>,
    pub verdicts: Vec<Verdict>,
    pub selected: usize,
}

impl<'a> Test<'a> {
    pub fn run(work: &'a Work, settings: &'a IrSettings) -> Result<Self, Missing> {
        let text = work.text.as_str();
        let mut script = Script::parse(text);
        let implied_passes = script
            .runs
            .is_empty()
            .then(|| work.passes.as_deref().unwrap_or(irpad_passes::DEFAULT_PASS).to_owned());
        if let Some(passes) = &implied_passes {
            script.runs = Script::parse(&Script::new_run_line(passes)).runs;
        }
        let recordings: Vec<_> = work.recordings.iter().cloned().map(recording).collect();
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
        let chosen = work.run.map(|run| run as usize).filter(|&run| run < lines.len());
        let first_failure = || verdicts.iter().position(|&verdict| verdict >= Verdict::GaveUp);
        let checked = || (0..lines.len()).filter(|&index| !lines[index].filechecks.is_empty());
        let first_checked = || checked().min_by_key(|&index| verdicts[index] == Verdict::Unavailable);
        let selected = chosen.or_else(first_failure).or_else(first_checked).unwrap_or(0);
        let places = Places::new(text.as_bytes());
        Ok(Self { text, places, settings, script, implied_passes, recordings, lines, verdicts, selected })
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

    pub fn report(&self) -> Result<Report, Missing> {
        let untransformed = opt::untransformed(self)?;
        Ok(Report {
            runs: self
                .lines
                .iter()
                .zip(&self.verdicts)
                .map(|(line, &verdict)| self.summary(line, verdict))
                .collect(),
            selected: self.selected as u32,
            view: Rc::new(view::view(self, untransformed.as_deref())),
            problems: problems::problems(self, untransformed.as_deref())?,
            directives: self.directives(),
            prefixes: self.prefixes(),
            recordings: self
                .lines
                .iter()
                .flat_map(|line| line.result.slots())
                .map(recordings::state)
                .collect(),
            implied_passes: self.implied_passes.clone(),
        })
    }

    fn summary(&self, line: &Line, verdict: Verdict) -> Run {
        let is_implied = self.implied_passes.is_some();
        Run {
            line: (!is_implied).then_some(line.run.line),
            command: line.run.text.split_whitespace().collect::<Vec<_>>().join(" "),
            label: if is_implied { "No RUN line".into() } else { line.label() },
            verdict,
            recorded: line.filechecks.iter().any(|run| line.recording(run).is_some()),
        }
    }

    /// Among equal results, the selected run's is given, and else the earliest.
    pub fn directives(&self) -> Vec<Directive> {
        let mut worst = BTreeMap::new();
        for index in
            [self.selected].into_iter().chain((0..self.lines.len()).filter(|&index| index != self.selected))
        {
            for run in &self.lines[index].filechecks {
                // Under `not`, a directive is meant to fail.
                let counts = index == self.selected || !self.lines[index].command(run).negated;
                let Some(excerpt) = run.excerpt.filter(|_| counts) else { continue };
                for report in &run.report.directives {
                    let Some(span) = report.span else { continue };
                    let line = self.places.line(excerpt.span(span).start);
                    let new = Directive { line, status: checks::status(report), run: index as u32 };
                    let old = worst.entry(line).or_insert(new);
                    if new.status > old.status {
                        *old = new;
                    }
                }
            }
        }
        worst.into_values().collect()
    }

    fn prefixes(&self) -> Vec<String> {
        let runs = self.lines.iter().flat_map(|line| &line.filechecks);
        let mut prefixes: Vec<_> = runs.flat_map(|run| run.prefixes.iter().cloned()).collect();
        prefixes.cold_sort();
        prefixes.dedup();
        prefixes
    }
}

fn recording(permalink::Recording { command, input, output, failure }: permalink::Recording) -> Recording {
    // FileCheck reads both line endings alike, and an editor would show the difference.
    Recording { command, input, output: output.replace("\r\n", "\n"), failure }
}
