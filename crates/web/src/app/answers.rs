//! What the page does with the engine's answers.

use std::rc::Rc;

use irpad_protocol::message::{Answer, Query, Rewrite, Rewritten};

use super::App;
use crate::components::Toast;
use crate::editor::assist_editors;
use crate::engine::Heard;
use crate::site;

impl App {
    pub(super) fn heard(&mut self, Heard { query, answer, current }: Heard) {
        match answer {
            Answer::Report(report) => {
                if current && self.attachments.passes != report.implied_passes {
                    self.attachments.passes = report.implied_passes.clone();
                    self.keeper.changed();
                    self.keep_after_pause();
                }
                self.results.show(*report, current);
            }
            Answer::Passes(passes) => self.passes = Rc::new(passes),
            Answer::Rewritten(_) if !current => self.engine.want(query),
            Answer::Rewritten(Ok(rewritten)) => self.rewritten(&query, rewritten),
            Answer::Rewritten(Err(reason)) => self.toast = Some(Toast::problem(reason)),
            Answer::Failed(cause) if query != Query::Report => {
                self.toast = Some(Toast::problem(format!("The engine stopped: {cause}")));
            }
            Answer::Failed(cause) if current => self.results.fail(cause),
            _ => {}
        }
    }

    fn rewritten(&mut self, query: &Query, Rewritten { edits, warnings }: Rewritten) {
        let Some(first) = edits.first() else {
            return self.toast = Some(Toast::info("There is nothing to change."));
        };
        self.test.apply(&edits);
        self.toast = match query {
            Query::UpdateChecks => {
                let warning =
                    warnings.first().map(|warning| format!(" Note: {warning}.")).unwrap_or_default();
                Some(Toast::undoable(format!("The checks are updated.{warning}")))
            }
            Query::Rewrite(Rewrite::AddCheck { .. }) => {
                self.test.reveal(self.test.line_at(first.range.from));
                Some(Toast::undoable("A check is added."))
            }
            _ => None,
        };
    }

    /// The views that are drawn on demand follow once the report is current and typing has paused.
    pub(super) fn settle(&mut self) {
        if self.unsettled && self.results.current && self.pause.is_none() {
            (self.revision, self.unsettled) = (self.revision + 1, false);
            if self.revision == 1 {
                let ask = self.workspace().for_script(Query::Editing);
                assist_editors(ask, &self.test, &self.results.output, &self.meaning.own_after);
            }
            if self.revision == 1 && !self.is_embedded {
                site::keep_for_offline_use();
            }
        }
    }
}
