//! A presentation: large type, and one thing at a time on the stage.
//!
//! The keys go through a lesson's parts, its Steps if it has that tab, and its task, and on to the next lesson. Without
//! a lesson they go through what is on the stage: the steps, the blocks of a graph, or the directives.

use crate::{GraphEvent, Side, State, StepChoice, Tab};

/// Stands for a lesson's last slide, whose number is not known until the lesson has been read.
const LAST_SLIDE: usize = usize::MAX;

#[derive(Clone, Copy, Debug)]
pub enum PresentationEvent {
    Start,
    Forward,
    Back,
    /// Puts a view on the stage, or else the test, until the next slide.
    Show(Option<Tab>),
    Leave,
}

/// What has the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Test,
    /// The test, above its lanes.
    Both,
    /// The bottom panel's view.
    View,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Presentation {
    slide: usize,
    /// Between a lesson's last part and its task.
    is_in_steps: bool,
    chosen: Option<Stage>,
}

impl State {
    pub fn is_presenting(&self) -> bool {
        self.presentation.is_some()
    }

    /// The slide on show, from 0, and how many there are: a lesson's parts, and then its task.
    pub fn slide(&self) -> Option<(usize, usize)> {
        let lesson = self.lesson.as_ref()?.lesson()?;
        let count = lesson.parts.len() + usize::from(lesson.task.is_some());
        Some((self.presentation?.slide.min(count - 1), count))
    }

    /// A lesson's steps have the whole screen.
    pub fn is_presenting_steps(&self) -> bool {
        self.presentation.is_some_and(|presentation| presentation.is_in_steps)
            && self.tab() == Some(Tab::Steps)
    }

    pub fn stage(&self) -> Option<Stage> {
        let usual = match (self.tab(), &self.lesson) {
            (Some(Tab::Lanes), Some(_)) => Stage::Both,
            (Some(Tab::Steps), Some(_)) if !self.is_presenting_steps() => Stage::Test,
            (Some(Tab::Graph), Some(_)) if self.slide().map(|(slide, _)| slide) == self.task_slide() => {
                Stage::Test
            }
            (Some(Tab::Lanes | Tab::Steps | Tab::Graph | Tab::Compare), _) => Stage::View,
            _ => Stage::Test,
        };
        Some(self.presentation?.chosen.unwrap_or(usual))
    }

    fn task_slide(&self) -> Option<usize> {
        self.lesson.as_ref()?.lesson().filter(|lesson| lesson.task.is_some()).map(|lesson| lesson.parts.len())
    }

    /// The last part of a lesson that has steps to go through after it.
    fn slide_before_steps(&self) -> Option<usize> {
        let has_steps = self.tab() == Some(Tab::Steps) && matches!(self.steps, Some(Ok(_)));
        Some(self.lesson.as_ref()?.lesson()?.parts.len() - 1).filter(|_| has_steps)
    }

    pub(crate) fn on_presentation(&mut self, event: PresentationEvent) {
        match event {
            PresentationEvent::Start => self.presentation = Some(self.presentation.unwrap_or_default()),
            PresentationEvent::Leave => self.presentation = None,
            PresentationEvent::Forward => self.go_forward(),
            PresentationEvent::Back => self.go_back(),
            PresentationEvent::Show(tab) => {
                tab.into_iter().for_each(|tab| self.show_tab(Some(tab)));
                let stage = if tab.is_some() { Stage::View } else { Stage::Test };
                self.presentation.iter_mut().for_each(|presentation| presentation.chosen = Some(stage));
            }
        }
    }

    fn go_forward(&mut self) {
        let has_more_steps = matches!(&self.steps, Some(Ok(steps)) if self.step() < steps.last());
        match self.slide() {
            Some(_) if self.is_presenting_steps() && has_more_steps => self.select_step(StepChoice::Next),
            Some((slide, _)) if !self.is_presenting_steps() && Some(slide) == self.slide_before_steps() => {
                self.show_steps(slide, StepChoice::Index(0))
            }
            Some((slide, count)) if slide + 1 < count => self.show_slide(slide + 1),
            _ if self.lesson.is_some() => self.open_next_lesson(),
            _ => self.move_on_stage(StepChoice::Next, |at| at.map_or(0, |at| at + 1)),
        }
    }

    fn go_back(&mut self) {
        match self.slide() {
            Some(_) if self.is_presenting_steps() && self.step() > 0 => {
                self.select_step(StepChoice::Previous)
            }
            Some((slide, _)) if self.is_presenting_steps() => self.show_slide(slide),
            Some((slide @ 1.., _)) if Some(slide - 1) == self.slide_before_steps() => {
                self.show_steps(slide - 1, StepChoice::Last)
            }
            Some((slide @ 1.., _)) => self.show_slide(slide - 1),
            _ if self.lesson.is_some() => self.open_previous_lesson(),
            _ => self.move_on_stage(StepChoice::Previous, |at| at.unwrap_or(0).saturating_sub(1)),
        }
    }

    fn move_on_stage(&mut self, step: StepChoice, moved: fn(Option<usize>) -> usize) {
        match (self.stage(), self.tab()) {
            (Some(Stage::View), Some(Tab::Steps)) => self.select_step(step),
            (Some(Stage::View), Some(Tab::Graph)) if !self.is_dump() => {
                for side in Side::BOTH {
                    self.on_graph(GraphEvent::Pick(side, moved(self.graph.selected[side as usize])));
                }
            }
            _ if self.is_dump() => self.select_step(step),
            _ => {
                if let Some(last) = self.results.report.view.checks.len().checked_sub(1) {
                    self.select_check(moved(self.results.selected).min(last));
                }
            }
        }
    }

    fn show_slide(&mut self, slide: usize) {
        self.presentation = self.presentation.and(Some(Presentation { slide, ..Presentation::default() }));
    }

    fn show_steps(&mut self, slide: usize, first: StepChoice) {
        self.presentation = Some(Presentation { slide, is_in_steps: true, chosen: None });
        self.select_step(first);
    }

    pub(crate) fn show_first_slide(&mut self) {
        self.show_slide(0);
    }

    pub(crate) fn show_last_slide(&mut self) {
        self.show_slide(LAST_SLIDE);
    }
}
