//! The Lanes view and the refinement badge.

use std::rc::Rc;

use irpad_protocol::editing::EditorId;
use irpad_protocol::meaning::{CellEdit, Execution, Lanes, Refinement, defines_pair};
use irpad_protocol::message::Query;
use irpad_protocol::permalink::LaneInputs;

use crate::work::Undo;
use crate::{Effect, Side, Spot, State, Tab, Toast};

#[derive(Clone, Debug)]
pub enum LanesEvent {
    Choose(String),
    SetCell(CellEdit),
    ResetInputs,
    /// Stops a side's run at this step, or shows it whole.
    StopAt(Side, Option<u32>),
    /// Opens the view, on the counterexample if there is one.
    ShowFinding,
    /// Opens the view on these inputs.
    Show(LaneInputs),
}

#[derive(Default)]
pub struct Meaning {
    pub lanes: Option<Result<Rc<Lanes>, String>>,
    /// Why the last text that was typed into a cell was not taken.
    pub refusal: Option<String>,
    /// Counts those. After each, the cell shows what is run again.
    pub refusals: u32,
    /// Absent while it is out of date.
    pub refinement: Option<Rc<Refinement>>,
}

impl State {
    /// Whether there are two different modules to compare.
    pub fn has_rewrite(&self) -> bool {
        let output = self.results.report.view.output.as_ref();
        if self.is_printout() {
            return self.is_dump() && self.step() > 0;
        }
        self.made.after.is_some()
            || output.is_some_and(|output| output.is_ir && output.differs)
            || (output.is_none_or(|output| !output.is_ir) && defines_pair(&self.made.text))
    }

    /// The editor and the line of the step that a side's run is stopped at.
    pub fn stopped_line(&self, side: Side) -> Option<(EditorId, u32)> {
        let lanes = self
            .meaning
            .lanes
            .as_ref()?
            .as_ref()
            .ok()
            .filter(|_| self.tab() == Some(Tab::Lanes) && !self.is_printout())?;
        let (run, editor): (&Execution, _) = match side {
            Side::Before => (&lanes.before, EditorId::Test),
            Side::After if self.made.after.is_some() => (lanes.after.as_ref().ok()?, EditorId::OwnAfter),
            Side::After => (lanes.after.as_ref().ok()?, EditorId::Output),
        };
        Some((editor, run.steps.get(self.shown.view.stops[side as usize]? as usize)?.line?))
    }

    pub(crate) fn on_lanes(&mut self, event: LanesEvent) {
        match event {
            LanesEvent::Choose(function) => self.choose_function(function),
            LanesEvent::SetCell(edit) => self.scheduler.ask(Query::SetCell(edit)),
            LanesEvent::ResetInputs => {
                let function = self.made.lanes.as_ref().map(|lanes| lanes.function.clone());
                self.set_lanes(function.map(|function| LaneInputs { function, inputs: String::new() }));
                self.say(Toast::undoable("The inputs are back at their defaults."));
            }
            LanesEvent::StopAt(side, step) => {
                self.shown.view.stops[side as usize] = step;
                let stopped = self.stopped_line(side);
                self.effects.extend(stopped.map(|(editor, line)| Effect::Reveal(editor, Spot::Line(line))));
            }
            LanesEvent::ShowFinding => self.show_counterexample(
                self.meaning.refinement.as_ref().and_then(|found| found.counterexample.clone()),
            ),
            LanesEvent::Show(inputs) => self.show_counterexample(Some(inputs)),
        }
    }

    /// Each function keeps its inputs. This loses and makes nothing, so it saves nothing.
    fn choose_function(&mut self, function: String) {
        let aside = &mut self.made.aside.lanes;
        aside.extend(self.made.lanes.take().filter(|old| !old.inputs.is_empty()));
        let own = aside.iter().rposition(|lanes| lanes.function == function).map(|at| aside.remove(at));
        self.made.lanes = Some(own.unwrap_or(LaneInputs { function, inputs: String::new() }));
        if let Undo::Lanes(_) = self.undo {
            (self.undo, self.toast) = (Undo::default(), None);
        }
        self.lanes_changed();
    }

    fn show_counterexample(&mut self, found: Option<LaneInputs>) {
        self.show_tab(Some(Tab::Lanes));
        let Some(found) = found else { return };
        self.choose_function(found.function.clone());
        if self.made.lanes.as_ref().is_some_and(|own| !own.inputs.is_empty() && *own != found) {
            self.set_lanes(Some(found));
            self.say(Toast::undoable("The counterexample is in the place of your inputs."));
        } else {
            self.made.lanes = Some(found);
        }
    }

    pub(crate) fn on_cell_set(&mut self, inputs: Result<LaneInputs, String>) {
        match inputs {
            Ok(inputs) => {
                // The inputs may be those of a function that the test no longer has.
                if self.made.lanes.as_ref().is_some_and(|old| old.function != inputs.function) {
                    self.choose_function(inputs.function.clone());
                }
                self.set_lanes(Some(inputs));
            }
            Err(reason) => {
                (self.meaning.refusal, self.meaning.refusals) = (Some(reason), self.meaning.refusals + 1)
            }
        }
    }

    pub(crate) fn set_lanes(&mut self, inputs: Option<LaneInputs>) {
        (self.undo, self.toast) = (Undo::Lanes(std::mem::replace(&mut self.made.lanes, inputs)), None);
        self.lanes_changed();
        self.save_after_pause();
    }

    fn lanes_changed(&mut self) {
        self.meaning.refusal = None;
        self.scheduler.outdate(&|query| matches!(query, Query::Lanes | Query::SetCell(_)));
        self.link_changed();
    }
}
