//! The Steps view: which step is selected.

use std::rc::Rc;

use irpad_protocol::message::Query;
use irpad_protocol::reading::Steps;

use crate::{State, Tab};

#[derive(Clone, Copy, Debug)]
pub enum StepChoice {
    Index(usize),
    Previous,
    Next,
    /// The result of the pass before, or after.
    PreviousPass,
    NextPass,
    Last,
}

impl State {
    pub fn step(&self) -> usize {
        self.shown.view.step.unwrap_or(0) as usize
    }

    /// A dump has them in the place of After.
    pub fn shows_steps(&self) -> bool {
        self.tab() == Some(Tab::Steps) || self.is_dump()
    }

    pub(crate) fn select_step(&mut self, choice: StepChoice) {
        let Some(Ok(steps)) = &self.steps else {
            // A key that comes ahead of the list still counts.
            if let (None, StepChoice::Next) = (&self.steps, choice) {
                self.shown.view.step = Some(self.step() as u32 + 1);
            }
            return;
        };
        let (at, mut results) = (self.step(), steps.results.iter().copied());
        // Folded passes are passed over, unless one of them is selected.
        let is_outside_fold = self.is_dump() && steps.results.contains(&at);
        let choice = match choice {
            StepChoice::Previous if is_outside_fold => StepChoice::PreviousPass,
            StepChoice::Next if is_outside_fold => StepChoice::NextPass,
            other => other,
        };
        let step = match choice {
            StepChoice::Index(index) => index,
            StepChoice::Previous => at.saturating_sub(1),
            StepChoice::Next => at + 1,
            StepChoice::PreviousPass => results.rfind(|&result| result < at).unwrap_or(0),
            StepChoice::NextPass => results.find(|&result| result > at).unwrap_or(usize::MAX),
            StepChoice::Last => usize::MAX,
        };
        self.shown.view.step = Some(step.min(steps.last()) as u32);
        if self.is_dump() && self.step() != at {
            self.scheduler
                .outdate(&|query| matches!(query, Query::Graphs { .. } | Query::Lanes | Query::Refinement));
            self.meaning.refinement = None;
        }
    }

    pub(crate) fn on_steps(&mut self, steps: Result<Rc<Steps>, String>) {
        let is_past_last = steps.as_ref().is_ok_and(|steps| self.step() > steps.last());
        self.steps = Some(steps);
        if is_past_last && self.shows_steps() {
            self.select_step(StepChoice::Last);
        }
    }
}
