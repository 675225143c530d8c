//! A test in, a report for the page out.
//!
//! `test` runs the `RUN:` lines, `line` judges each, and `memory` keeps the last run. `report` puts together what
//! `view` and `problems` say of it, and `rewrite` answers the questions that end in an edit.
//! `full` holds what the page's first download leaves out, and `jobs` asks a toolchain for what irpad lacks.

mod checks;
mod commands;
mod comparison;
mod diff;
mod example;
mod full;
mod graph;
mod help;
mod jobs;
mod lesson;
mod line;
mod matches;
mod meaning;
mod memory;
mod opt;
mod origins;
mod outline;
mod pipeline;
mod places;
mod printout;
mod problems;
mod reading;
mod recognition;
mod recordings;
mod reduction;
mod report;
mod rewrite;
mod sharing;
mod test;
mod unread;
mod view;

use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_tools::{Interpreter, IrSettings};

use crate::memory::{Memory, RunLines};
use crate::test::Results;

/// What it remembers saves time, and changes no answer.
pub struct Engine {
    settings: IrSettings,
    memory: Memory,
    /// Answers every query but `Fingerprints` and a test's `Report`.
    extras: Extras,
}

type Extras = fn(&Request, &mut Memory, &IrSettings) -> Result<Answer, Missing>;

/// What an answer needs and this engine lacks.
#[derive(Debug, PartialEq, Eq)]
pub enum Missing {
    /// A target's intrinsics. Add them, and ask again.
    Table(&'static str),
    FullEngine,
}

impl Engine {
    /// A program that makes only this one links none of what `full` adds.
    pub fn small() -> Self {
        Self::new(IrSettings::minimal(), Results::without_jobs, |_, _, _| Err(Missing::FullEngine))
    }

    pub fn full() -> Self {
        let settings = IrSettings {
            passes: irpad_passes::PASSES,
            interpreter: Some(Interpreter::LINKED),
            ..IrSettings::minimal()
        };
        Self::new(settings, Results::with_jobs, full::answer)
    }

    fn new(settings: IrSettings, run_lines: RunLines, extras: Extras) -> Self {
        let settings = IrSettings { has_full_records: true, ..settings };
        Self { memory: Memory::new(&settings, run_lines), settings, extras }
    }

    pub fn answer(&mut self, request: &Request) -> Result<Answer, Missing> {
        let Request { work, query, tooling } = request;
        self.memory.set_tooling(tooling);
        let texts =
            work.recordings.iter().map(|recording| &recording.output).chain([&work.text]).chain(&work.after);
        let is_too_long = texts.map(String::len).any(|length| length > MAX_TEXT_BYTES);
        Ok(match query {
            _ if is_too_long && *query != Query::Link => {
                Answer::Failed(format!("a test or a recording may hold at most {} MiB", MAX_TEXT_BYTES >> 20))
            }
            Query::Report if !work.is_printout => Answer::Report(self.memory.report(work)?),
            Query::Fingerprints(stored) => Answer::Fingerprints(recordings::fingerprints(stored)),
            _ => (self.extras)(request, &mut self.memory, &self.settings)?,
        })
    }

    pub fn add_table(&mut self, target: &str, table: String) -> Result<(), String> {
        self.settings.catalog.add(target, table)?;
        self.memory = Memory::new(&self.settings, self.memory.run_lines);
        Ok(())
    }

    /// How often `opt` has read and transformed a module for the page's work, since the last table was added.
    pub fn opt_runs(&self) -> usize {
        self.memory.opt_runs()
    }
}
