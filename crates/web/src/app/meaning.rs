//! The Lanes view, the refinement badge and a hand-written After. They run IR, which may take long, so they
//! have a worker of their own.

use std::rc::Rc;

use irpad_protocol::meaning::{Lanes, Refinement};
use irpad_protocol::message::{Answer, Query};
use irpad_protocol::permalink::{LaneInputs, Viewpoint};
use yew::html::Scope;

use super::{App, Msg};
use crate::components::PanelPage;
use crate::editor::{Editor, EditorEvent};
use crate::engine::{Engine, Heard};
use crate::marks::Side;
use crate::worker::Signal;

pub enum MeaningMsg {
    Runner(Signal),
    SetInputs(LaneInputs),
    /// Stops a side's run at this step, or shows it whole.
    Step(Side, Option<usize>),
    /// Opens the Lanes view, on the counterexample if there is one.
    ShowFinding,
    /// Starts or stops using a hand-written After.
    WriteAfter(bool),
    AfterEdited,
}

pub struct Meaning {
    runner: Engine,
    pub lanes: Option<Result<Rc<Lanes>, String>>,
    /// For Before and for After.
    pub steps: [Option<usize>; 2],
    /// Absent while it is out of date.
    pub refinement: Option<Rc<Refinement>>,
    lanes_are_current: bool,
    /// The hand-written After. It keeps its text while it is not in use, until other work is opened.
    pub own_after: Editor,
}

impl Meaning {
    pub fn new(link: &Scope<App>) -> Self {
        let edited = link.batch_callback(|event| {
            matches!(event, EditorEvent::Edited { .. }).then_some(Msg::Meaning(MeaningMsg::AfterEdited))
        });
        let own_after = Editor::new("Your own rewrite", true, move |event| edited.emit(event), |_| None);
        let runner = Engine::new(link.callback(|signal| Msg::Meaning(MeaningMsg::Runner(signal))));
        Self { runner, lanes: None, steps: [None; 2], refinement: None, lanes_are_current: false, own_after }
    }

    pub fn opened(&mut self, own_after: Option<&str>) {
        self.own_after.open(own_after.unwrap_or_default());
        self.own_after.colour(true, Vec::new());
        (self.lanes, self.steps) = (None, [None; 2]);
    }

    pub fn work_changed(&mut self) {
        self.refinement = None;
        self.inputs_changed();
    }

    fn inputs_changed(&mut self) {
        self.lanes_are_current = false;
        self.runner.outdate();
    }
}

impl App {
    pub(super) fn update_meaning(&mut self, message: MeaningMsg) {
        match message {
            MeaningMsg::Runner(signal) => {
                self.meaning.runner.hear(signal).into_iter().for_each(|heard| self.ran(heard))
            }
            MeaningMsg::SetInputs(inputs) => {
                self.attachments.lanes = Some(inputs);
                self.meaning.inputs_changed();
                self.keeper.changed();
                self.keep_after_pause();
            }
            MeaningMsg::Step(side, step) => {
                self.meaning.steps[side as usize] = step;
                self.mark_step(side, true);
            }
            MeaningMsg::ShowFinding => {
                self.show_panel(Some(PanelPage::Lanes));
                let found =
                    self.meaning.refinement.as_ref().and_then(|refinement| refinement.counterexample.clone());
                found.into_iter().for_each(|inputs| self.update_meaning(MeaningMsg::SetInputs(inputs)));
            }
            MeaningMsg::WriteAfter(is_on) => {
                if self.meaning.own_after.length() == 0 {
                    self.meaning.opened(Some(&self.results.output.text()));
                }
                self.attachments.after = is_on.then(|| self.meaning.own_after.text());
                self.edited(false);
            }
            MeaningMsg::AfterEdited => {
                self.attachments.after = Some(self.meaning.own_after.text());
                self.edited(false);
            }
        }
    }

    pub(super) fn show_panel(&mut self, page: Option<PanelPage>) {
        if std::mem::replace(&mut self.panel, page) != page {
            let panel = Some(page.map_or("none", PanelPage::name).into());
            self.look(Viewpoint { panel, ..self.attachments.view.clone() });
        }
        [Side::Test, Side::Output].into_iter().for_each(|side| self.mark_step(side, false));
    }

    /// Whether there are two different modules to compare.
    pub(super) fn has_rewrite(&self) -> bool {
        let output = self.results.report.view.output.as_ref();
        self.attachments.after.is_some() || output.is_some_and(|output| output.is_ir && output.differs)
    }

    /// The checks come first, then the lanes in sight, and the search only once typing pauses.
    pub(super) fn ask_runner(&mut self) {
        let query = match &self.meaning {
            _ if !self.results.current || self.results.failure.is_some() => return,
            meaning if self.panel == Some(PanelPage::Lanes) && !meaning.lanes_are_current => Query::Lanes,
            meaning if meaning.refinement.is_none() && self.pause.is_none() && self.has_rewrite() => {
                Query::Refinement
            }
            _ => return,
        };
        self.meaning.runner.ask_only(query, || super::work(&self.test, &self.attachments));
    }

    fn ran(&mut self, Heard { query, answer, current }: Heard) {
        let stopped = |cause| format!("The engine stopped: {cause}.");
        match (answer, query) {
            (Answer::Lanes(lanes), _) => self.meaning.lanes = Some(lanes.map(Rc::from)),
            (Answer::Failed(cause), Query::Lanes) => self.meaning.lanes = Some(Err(stopped(cause))),
            (Answer::Refinement(refinement), _) => {
                return self.meaning.refinement = current.then(|| refinement.into());
            }
            (Answer::Failed(cause), _) => {
                return self.meaning.refinement = current.then(|| Refinement::unknown(stopped(cause)).into());
            }
            _ => return,
        }
        self.meaning.lanes_are_current = current;
        self.show_panel(self.panel);
    }

    fn mark_step(&self, side: Side, reveal: bool) {
        let lanes =
            self.meaning.lanes.iter().flatten().next().filter(|_| self.panel == Some(PanelPage::Lanes));
        let (execution, editor) = match side {
            Side::Test => (lanes.map(|lanes| &lanes.before), &self.test),
            Side::Output => (
                lanes.and_then(|lanes| lanes.after.as_ref().ok()),
                if self.attachments.after.is_some() { &self.meaning.own_after } else { &self.results.output },
            ),
        };
        let line = execution
            .zip(self.meaning.steps[side as usize])
            .and_then(|(run, step)| run.steps.get(step)?.line);
        editor.mark_lines("step", line.map(|line| (line, "line-step")));
        line.filter(|_| reveal).into_iter().for_each(|line| editor.reveal(line));
    }
}
