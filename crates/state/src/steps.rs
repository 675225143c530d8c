//! The Steps view: which step is selected.

use std::rc::Rc;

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

    pub(crate) fn select_step(&mut self, choice: StepChoice) {
        let Some(Ok(steps)) = &self.steps else { return };
        let (at, mut results) = (self.step(), steps.results.iter().copied());
        let step = match choice {
            StepChoice::Index(index) => index,
            StepChoice::Previous => at.saturating_sub(1),
            StepChoice::Next => at + 1,
            StepChoice::PreviousPass => results.rfind(|&result| result < at).unwrap_or(0),
            StepChoice::NextPass => results.find(|&result| result > at).unwrap_or(usize::MAX),
            StepChoice::Last => usize::MAX,
        };
        self.shown.view.step = Some(step.min(steps.last()) as u32);
    }

    pub(crate) fn on_steps(&mut self, steps: Result<Rc<Steps>, String>) {
        let is_past_last = steps.as_ref().is_ok_and(|steps| self.step() > steps.last());
        self.steps = Some(steps);
        if is_past_last && self.tab() == Some(Tab::Steps) {
            self.select_step(StepChoice::Last);
        }
    }
}
