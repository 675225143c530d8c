//! Reduce: the engine takes a reduction a few attempts further with each answer, for as long as its dialog is open.

use std::rc::Rc;

use irpad_protocol::message::Query;
use irpad_protocol::permalink::Work;
use irpad_protocol::reduction::Reduction;

use crate::work::Opened;
use crate::{Popup, State, Toast};

impl State {
    pub(crate) fn on_reduction(&mut self, outcome: Result<Rc<Reduction>, String>) {
        if self.popup != Some(Popup::Reduce) {
            return;
        }
        self.forget_results_of(&Query::Reduce(None));
        match outcome {
            Ok(reduction) => {
                let is_done = reduction.is_done;
                self.reduction = Some(reduction);
                if is_done {
                    self.stop_reduction();
                }
            }
            Err(cause) => {
                self.stop_reduction();
                self.say(Toast::problem(format!("The test cannot be reduced: {cause}.")));
            }
        }
    }

    /// Opens the smallest test so far. The whole one stays a step back in the history.
    pub(crate) fn stop_reduction(&mut self) {
        if let Some(reduction) = self.reduction.take() {
            self.open_made(Opened { is_trusted: self.made.is_trusted, ..Work::new(reduction.text()).into() });
            self.say(Toast::info(format!("Reduced from {}. This is a new draft.", reduction.tally())));
        }
        self.show_popup(None);
    }

    pub(crate) fn forget_reduction(&mut self) {
        let is_of_reduction = |query: &Query| matches!(query, Query::Reduce(_));
        self.reduction = None;
        self.scheduler.drop_all(&is_of_reduction);
        self.forget_waiting_queries(&is_of_reduction);
    }
}
