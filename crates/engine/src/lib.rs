//! A test in, a report for the page out.
//!
//! `test` runs the `RUN:` lines and `line` judges each. `view` and `problems` say the rest in the page's terms,
//! and `rewrite` answers the questions that end in an edit. Only `opt` and `meaning` know of IR.
//! `full` holds what the page's first download leaves out.

mod checks;
mod commands;
mod diff;
mod example;
mod full;
mod graph;
mod help;
mod lesson;
mod line;
mod matches;
mod meaning;
mod opt;
mod origins;
mod places;
mod problems;
mod recordings;
mod rewrite;
mod sharing;
mod test;
mod unread;
mod view;

use std::rc::Rc;

use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_tools::{Interpreter, IrSettings};

use crate::test::Test;

/// It remembers nothing between requests but the intrinsic tables that it was given.
pub struct Engine {
    settings: IrSettings,
    /// Answers every query but `Report` and `Fingerprints`.
    extras: fn(&Request, &IrSettings) -> Result<Answer, Missing>,
}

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
        let settings = IrSettings { prints_input: true, ..IrSettings::minimal() };
        Self { settings, extras: |_, _| Err(Missing::FullEngine) }
    }

    pub fn full() -> Self {
        let settings = IrSettings {
            passes: irpad_passes::PASSES,
            interpreter: Some(Interpreter::LINKED),
            ..Self::small().settings
        };
        Self { settings, extras: full::answer }
    }

    pub fn answer(&mut self, request: &Request) -> Result<Answer, Missing> {
        let Request { work, query } = request;
        let texts =
            work.recordings.iter().map(|recording| &recording.output).chain([&work.text]).chain(&work.after);
        let is_too_long = texts.map(String::len).any(|length| length > MAX_TEXT_BYTES);
        Ok(match query {
            _ if is_too_long && *query != Query::Link => {
                Answer::Failed(format!("a test or a recording may hold at most {} MiB", MAX_TEXT_BYTES >> 20))
            }
            Query::Report => Answer::Report(Rc::new(Test::run(work, &self.settings)?.report()?)),
            Query::Fingerprints(stored) => Answer::Fingerprints(recordings::fingerprints(stored)),
            _ => (self.extras)(request, &self.settings)?,
        })
    }

    pub fn add_table(&mut self, target: &str, table: String) -> Result<(), String> {
        self.settings.catalog.add(target, table)
    }
}
