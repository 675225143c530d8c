//! What goes with the text: recordings, and a hand-written After.

use std::hash::{DefaultHasher, Hasher};

use irpad_protocol::drafts::Replaced;
use irpad_protocol::editing::EditorId;
use irpad_protocol::message::Successor;
use irpad_protocol::permalink::Recording;
use irpad_protocol::place::{Edit, Range};
use irpad_protocol::report::{Foreign, RecordingState, Report};

use crate::work::{Undo, with_plain_line_ends};
use crate::{Effect, State, Toast};

/// How many tests that were pasted over keep their attachments, for when Undo brings them back.
const MAX_REPLACED: usize = 8;

#[derive(Clone, Debug)]
pub enum AttachmentEvent {
    /// Makes a text the selected line's recording.
    Record(String),
    RemoveRecording,
    /// The whole text of the selected line's box.
    TypeRecording(String),
    RecordTyped,
    /// Starts or stops using a hand-written After.
    WriteAfter(bool),
    /// Puts the output in the place of the hand-written After.
    RestartAfter,
}

impl State {
    pub(crate) fn on_attachment(&mut self, event: AttachmentEvent) {
        match event {
            AttachmentEvent::Record(output) => self.record(Some(output)),
            AttachmentEvent::RemoveRecording => self.record(None),
            AttachmentEvent::TypeRecording(text) => self.type_recording(text),
            AttachmentEvent::RecordTyped => {
                let typed = self.typed_recording().to_owned();
                self.type_recording(String::new());
                self.record(Some(typed));
            }
            AttachmentEvent::WriteAfter(true) => self.use_own_after(),
            AttachmentEvent::WriteAfter(false) => self.put_own_after_aside(),
            AttachmentEvent::RestartAfter => self.restart_own_after(),
        }
    }

    /// The command whose output the selected line would take.
    pub fn recordable_command(&self) -> Option<&str> {
        Some(&self.results.report.view.foreign.as_ref()?.key.as_ref()?.0)
    }

    /// What has been typed into the selected line's box.
    pub fn typed_recording(&self) -> &str {
        let typed = self.made.aside.typed.iter().find(|typed| Some(&*typed.0) == self.recordable_command());
        typed.map_or("", |(_, text)| text)
    }

    fn type_recording(&mut self, text: String) {
        let Some(command) = self.recordable_command().map(String::from) else { return };
        let typed = &mut self.made.aside.typed;
        typed.retain(|(other, _)| *other != command);
        typed.extend((!text.is_empty()).then_some((command, text)));
        self.save_after_pause();
    }

    fn record(&mut self, output: Option<String>) {
        let Some(Foreign { key: Some((command, input)), recording, .. }) =
            self.results.report.view.foreign.clone()
        else {
            return;
        };
        // An index into the recordings holds only while the report is current.
        let on_show = recording.index().filter(|_| self.results.is_current);
        let others = self
            .made
            .recordings
            .iter()
            .enumerate()
            .filter(|(index, old)| old.command != command && Some(*index) != on_show);
        let mut recordings: Vec<_> = others.map(|(_, old)| old.clone()).collect();
        let loses_one = recordings.len() < self.made.recordings.len();
        let message =
            if output.is_some() { "The recording is replaced." } else { "The recording is removed." };
        recordings.extend(output.map(|output| Recording { command, input, output, ..Recording::default() }));
        // The view stays on this line, even if it now passes and another does not.
        self.select_run(self.results.report.selected);
        self.set_recordings(recordings);
        if loses_one {
            self.say(Toast::undoable(message));
        }
    }

    pub(crate) fn set_recordings(&mut self, recordings: Vec<Recording>) {
        let old = std::mem::replace(&mut self.made.recordings, recordings);
        self.edited(Undo::Recordings(old));
    }

    /// The fingerprints change, and nothing that the user made, so this saves nothing.
    pub(crate) fn on_fingerprints(&mut self, successors: &[Successor]) {
        for Recording { command, input, .. } in &mut self.made.recordings {
            if let Some(successor) = successors.iter().find(|it| it.command == *command && it.old == *input) {
                input.clone_from(&successor.new);
            }
        }
        if !successors.is_empty() {
            self.work_changed();
        }
    }

    /// Another text has taken the place of all of `old_test`. What went with that one is put aside. The new one gets
    /// its own attachments back if it had any, and otherwise the recordings that turn out to fit it.
    pub(crate) fn exchange_attachments(&mut self, old_test: &str) {
        let made = &mut self.made;
        let replaced = &mut made.aside.replaced;
        if !made.recordings.is_empty() || made.aside.after.is_some() {
            let (recordings, after) = (std::mem::take(&mut made.recordings), made.aside.after.take());
            replaced.push(Replaced { test: hash(old_test), recordings, after });
            replaced.drain(..replaced.len().saturating_sub(MAX_REPLACED));
        }
        if replaced.is_empty() {
            return;
        }
        let test = hash(&made.text);
        match replaced.iter().rposition(|earlier| earlier.test == test).map(|at| replaced.remove(at)) {
            Some(own) => (made.recordings, made.aside.after) = (own.recordings, own.after),
            None => {
                let latest = replaced.iter().rfind(|earlier| !earlier.recordings.is_empty());
                made.recordings = latest.map(|latest| latest.recordings.clone()).unwrap_or_default();
                self.results.has_untried_recordings = !made.recordings.is_empty();
            }
        }
        if self.made.after.is_none() {
            self.open_own_after();
        }
    }

    /// Drops the recordings that do not fit a pasted test, and says whether there were any.
    pub(crate) fn drop_unfit_recordings(&mut self, report: &Report) -> bool {
        let all = std::mem::take(&mut self.made.recordings);
        let count = all.len();
        let fitting =
            (0..).zip(all).filter(|(index, _)| report.recordings.contains(&RecordingState::Current(*index)));
        self.made.recordings = fitting.map(|(_, recording)| recording).collect();
        let has_dropped = self.made.recordings.len() < count;
        if has_dropped {
            self.work_changed();
            self.save_after_pause();
        }
        has_dropped
    }

    pub(crate) fn open_own_after(&mut self) {
        let text = self.made.after.as_ref().or(self.made.aside.after.as_ref());
        self.effects.push(Effect::OpenText(EditorId::OwnAfter, text.cloned().unwrap_or_default()));
    }

    fn use_own_after(&mut self) {
        if self.made.after.is_some() {
            return;
        }
        self.made.after = self.made.aside.after.take();
        if self.made.after.is_none() {
            self.made.after = Some(with_plain_line_ends(self.results.output_text()));
            self.open_own_after();
        }
        self.edited(Undo::Text(EditorId::OwnAfter));
    }

    pub(crate) fn put_own_after_aside(&mut self) {
        let Some(text) = self.made.after.take() else { return };
        // A mere copy of the output would soon be a copy of an old one.
        if !text.is_empty() && text != self.results.output_text() {
            let earlier = self.made.aside.after.replace(text);
            self.made.aside.replaced.extend(earlier.map(|after| Replaced {
                test: hash(&self.made.text),
                after: Some(after),
                ..Replaced::default()
            }));
        }
        self.edited(Undo::Text(EditorId::Test));
    }

    fn restart_own_after(&mut self) {
        let Some(old) = &self.made.after else { return };
        let range = Range { from: 0, to: old.encode_utf16().count() as u32 };
        let edit = Edit { range, insert: with_plain_line_ends(self.results.output_text()) };
        self.effects.push(Effect::Edit {
            editor: EditorId::OwnAfter,
            edits: vec![edit.clone()],
            is_undoable: true,
        });
        self.on_after_edited(edit);
        self.say(Toast::undoable("After starts again from the output."));
    }

    pub(crate) fn on_after_edited(&mut self, edit: Edit) {
        let Some(text) = &mut self.made.after else { return };
        *text = Edit::apply_all(&[edit], text);
        self.edited(Undo::Text(EditorId::OwnAfter));
    }
}

fn hash(text: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}
