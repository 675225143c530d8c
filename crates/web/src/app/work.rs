//! Changes to the work: each makes the answers stale, and is saved when typing pauses.

use gloo::timers::callback::Timeout;
use irpad_protocol::permalink::{Recording, Viewpoint};
use irpad_protocol::report::RecordingState;

use super::{App, Msg};
use crate::components::{PanelPage, Toast};
use crate::keep::Opened;

/// How long typing must pause before the draft and the address follow.
const PAUSE_MS: u32 = 300;

impl App {
    pub(super) fn open(&mut self, Opened { mut work, draft, bad_link }: Opened) {
        self.notice_lesson(&work.text, true);
        self.test.open(&std::mem::take(&mut work.text));
        self.meaning.opened(work.after.as_deref());
        let implied = work.lanes.as_ref().map(|_| PanelPage::Lanes).or(self.panel);
        self.panel = work.view.panel.as_deref().map_or(implied, PanelPage::named);
        self.attachments = work;
        self.bad_link = bad_link;
        self.toast = None;
        self.keeper.opened(draft);
        self.engine.forget();
        self.results.clear();
        if let Some([first, last]) = self.attachments.view.lines {
            self.results.stay_in_place();
            self.test.select_lines(first, last);
        }
        self.rerun();
        // A damaged link stays in the address until there is new work, for the visitor to compare.
        self.pause = None;
        if bad_link.is_none() {
            self.keep_after_pause();
        }
    }

    pub(super) fn edited(&mut self, wholly: bool) {
        if wholly {
            self.notice_lesson(&self.test.text(), true);
            self.attachments.run = None;
            self.results.start_over();
        }
        // An offer to undo holds only for the edit that it came with.
        self.toast = self.toast.take().and_then(Toast::after_edit);
        self.keeper.edited();
        self.rerun();
        self.keep_after_pause();
    }

    pub(super) fn look(&mut self, view: Viewpoint) {
        self.attachments.view = view;
        self.keeper.changed();
        self.keep_after_pause();
    }

    pub(super) fn select_run(&mut self, run: u32) {
        self.attachments.run = Some(run);
        self.results.start_over();
        self.keeper.changed();
        self.rerun();
        self.keep_after_pause();
    }

    /// The view follows the cursor to a directive of another run.
    pub(super) fn cursor_moved(&mut self, line: u32) {
        if let Some(run) = self.results.other_run_at(line) {
            self.select_run(run);
        }
        self.results.select_line(line);
        let lines = self.test.selected_lines();
        if lines != self.attachments.view.lines {
            self.look(Viewpoint { lines, ..self.attachments.view.clone() });
        }
    }

    pub(super) fn record(&mut self, output: Option<String>) {
        let Some(foreign) = &self.results.report.view.foreign else { return };
        let Some((command, input)) = foreign.key.clone() else { return };
        let recordings = &mut self.attachments.recordings;
        let shown = match foreign.recording {
            RecordingState::Current(index) | RecordingState::OutOfDate(index) if self.results.current => {
                recordings.get(index as usize).map(|recording| recording.command.clone())
            }
            _ => None,
        };
        recordings.retain(|old| old.command != command && Some(&old.command) != shown.as_ref());
        recordings.extend(output.map(|output| Recording { command, input, output, failure: None }));
        self.keeper.edited();
        // The view stays on this run, even if it now passes and another does not.
        self.select_run(self.results.report.selected);
    }

    pub(super) fn rerun(&mut self) {
        self.results.current = false;
        self.engine.work_changed();
        self.meaning.work_changed();
        self.assistant.work_changed();
        self.unsettled = true;
    }

    pub(super) fn keep_after_pause(&mut self) {
        let send = self.send.clone();
        self.pause = Some(Timeout::new(PAUSE_MS, move || send.emit(Msg::Paused)));
    }

    pub(super) fn keep(&mut self) {
        self.pause = None;
        let work = self.work();
        self.notice_lesson(&work.text, false);
        self.keeper.save(|| work.clone());
        // A link takes the full engine, whose download must not slow the first verdict's.
        if self.revision > 0 || self.results.current {
            self.keeper.update_link(work);
        } else {
            self.keep_after_pause();
        }
    }
}
