//! Large type, and keys that go through a lesson's parts and on to the next. Without a lesson, they go through the
//! Steps view if that is open, and otherwise through the directives.

use crate::{State, StepChoice, Tab};

/// Stands for a lesson's last slide, whose number is not known until the lesson has been read.
const LAST_SLIDE: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub enum PresentationEvent {
    Start,
    Forward,
    Back,
    Leave,
}

impl State {
    pub fn is_presenting(&self) -> bool {
        self.presentation.is_some()
    }

    /// The slide on show, from 0, and how many there are: a lesson's parts, and then its task.
    pub fn slide(&self) -> Option<(usize, usize)> {
        let lesson = self.lesson.as_ref()?.lesson()?;
        let count = lesson.parts.len() + usize::from(lesson.task.is_some());
        Some((self.presentation?.min(count - 1), count))
    }

    pub(crate) fn on_presentation(&mut self, event: PresentationEvent) {
        match event {
            PresentationEvent::Start => self.presentation = self.presentation.or(Some(0)),
            PresentationEvent::Leave => self.presentation = None,
            PresentationEvent::Forward => self.next_slide(),
            PresentationEvent::Back => self.previous_slide(),
        }
    }

    fn next_slide(&mut self) {
        match self.slide() {
            Some((slide, count)) if slide + 1 < count => self.presentation = Some(slide + 1),
            _ if self.lesson.is_some() => self.open_next_lesson(),
            _ if self.tab() == Some(Tab::Steps) => self.select_step(StepChoice::Next),
            _ => self.present_check(self.results.selected.map_or(0, |at| at + 1)),
        }
    }

    fn previous_slide(&mut self) {
        match self.slide() {
            Some((slide @ 1.., _)) => self.presentation = Some(slide - 1),
            _ if self.lesson.is_some() => self.open_previous_lesson(),
            _ if self.tab() == Some(Tab::Steps) => self.select_step(StepChoice::Previous),
            _ => self.present_check(self.results.selected.unwrap_or(0).saturating_sub(1)),
        }
    }

    fn present_check(&mut self, index: usize) {
        if let Some(last) = self.results.report.view.checks.len().checked_sub(1) {
            self.select_check(index.min(last));
        }
    }

    pub(crate) fn show_first_slide(&mut self) {
        self.presentation = self.presentation.and(Some(0));
    }

    pub(crate) fn show_last_slide(&mut self) {
        self.presentation = self.presentation.and(Some(LAST_SLIDE));
    }
}
