//! A test in, a report for the page out.
//!
//! `test` runs the `RUN:` lines and `line` judges each. `view` and `problems` say the rest in the page's terms,
//! and `rewrite` answers the questions that end in an edit. Only `opt` knows that a test may be IR.

mod checks;
mod diff;
mod line;
mod opt;
mod places;
mod problems;
mod rewrite;
mod test;
mod view;

use irpad_protocol::MAX_TEXT_BYTES;
use irpad_protocol::message::{Answer, Query, Request};
use irpad_tools::IrSettings;

use crate::test::Test;

/// It remembers nothing between requests but the intrinsic tables that it was given.
pub struct Engine {
    settings: IrSettings,
}

impl Default for Engine {
    fn default() -> Self {
        Self { settings: IrSettings { prints_input: true, ..IrSettings::default() } }
    }
}

/// The answer needs this target's intrinsics. Add them, and ask again.
#[derive(Debug, PartialEq, Eq)]
pub struct MissingTable(pub &'static str);

impl Engine {
    pub fn answer(&self, Request { work, query }: &Request) -> Result<Answer, MissingTable> {
        let texts = work.recordings.iter().map(|recording| &recording.output).chain([&work.text]);
        let is_too_long = texts.map(String::len).any(|length| length > MAX_TEXT_BYTES);
        Ok(match query {
            Query::Link => Answer::Link(work.to_fragment().map_err(|error| error.to_string())),
            Query::Passes => Answer::Passes(opt::passes()),
            _ if is_too_long => {
                Answer::Failed(format!("a test or a recording may hold at most {} MiB", MAX_TEXT_BYTES >> 20))
            }
            Query::Report => Answer::Report(Box::new(Test::run(work, &self.settings)?.report()?)),
            Query::Rewrite(wanted) => {
                Answer::Rewritten(rewrite::rewrite(&Test::run(work, &self.settings)?, wanted))
            }
        })
    }

    pub fn add_table(&mut self, target: &str, table: String) -> Result<(), String> {
        self.settings.catalog.add(target, table)
    }
}
