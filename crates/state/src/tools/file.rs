//! The file that `irpad serve` was given. Changes go both ways, and where both sides have changed neither is lost.

use std::rc::Rc;

use irpad_protocol::drafts::FileTie;
use irpad_protocol::editing::EditorId;
use irpad_protocol::message::Query;
use irpad_protocol::permalink::Work;
use irpad_protocol::served::{OpenFile, Replacement, Written};

use crate::work::{Opened, difference};
use crate::{Effect, State, Toast};

#[derive(Clone, Debug, PartialEq)]
pub enum FileStatus {
    /// Other work is open.
    NotOpen,
    Same,
    Changed,
    /// The disk has another version too, or, with the cause, none that can be read.
    Conflict(Option<String>),
}

impl State {
    /// With the file's name.
    pub fn file_status(&self) -> Option<(&str, FileStatus)> {
        let disk = self.disk()?;
        let status = match self.made.file.as_ref().filter(|tie| tie.name == disk.name) {
            None => FileStatus::NotOpen,
            Some(tie) if tie.version != disk.version && self.tools.writing.is_none() => {
                FileStatus::Conflict(disk.text.clone().err())
            }
            Some(tie) if tie.is_changed => FileStatus::Changed,
            Some(_) => FileStatus::Same,
        };
        Some((&disk.name, status))
    }

    fn disk(&self) -> Option<&OpenFile> {
        self.tools.session.as_ref()?.file.as_ref()
    }

    pub(crate) fn file_as_work(&self) -> Option<Opened> {
        Some(Opened::own(Work::new(self.disk()?.text.clone().ok()?)))
    }

    /// Work that has the file's text is that file.
    pub(super) fn tie_to_file(&mut self) {
        match self.disk() {
            Some(OpenFile { name, version, text: Ok(text) }) if *text == self.made.text => {
                self.made.file =
                    Some(FileTie { name: name.clone(), version: version.clone(), is_changed: false });
                self.made.is_trusted = true;
            }
            _ => {}
        }
    }

    /// A change on disk arrives, unless the text has changed here too.
    pub(super) fn follow_file(&mut self) {
        let Some(OpenFile { name, version, text: Ok(text) }) = self.disk().cloned() else { return };
        let Some(tie) = self.made.file.as_ref().filter(|tie| tie.name == name && tie.version != version)
        else {
            return;
        };
        if text != self.made.text && !tie.is_changed && self.tools.writing.is_none() {
            let old = self.text_in_editor().to_owned();
            self.made.text = text;
            self.start_lesson();
            let edits = vec![difference(&old, self.text_in_editor())];
            self.effects.push(Effect::Edit { editor: EditorId::Test, edits, is_undoable: true });
            self.work_changed();
            self.say(Toast::info(format!("{name} has changed on disk, and so has this text.")));
        }
        self.tie_to_file();
    }

    pub(super) fn open_file_anew(&mut self) {
        let Some(file) = self.file_as_work() else { return };
        let has_changes = self.made.file.take().is_some_and(|tie| tie.is_changed);
        if has_changes {
            self.drafts.changed();
        }
        self.open_in_new_entry(file);
        if has_changes {
            self.say(Toast::info("Your version is under Drafts."));
        }
    }

    pub(super) fn write_file(&mut self) {
        let may_write = matches!(self.file_status(), Some((_, FileStatus::Same | FileStatus::Changed)));
        match &self.made.file {
            _ if self.tools.writing.is_some() => self.say(Toast::info("The last save is not done yet.")),
            Some(tie) if may_write => {
                self.tools.writing = Some(self.made.text.clone());
                self.scheduler.ask(Query::WriteFile(Replacement {
                    text: self.made.text.clone(),
                    version: tie.version.clone(),
                }));
            }
            _ => self.say(Toast::problem(
                "The file has changed on disk too. Choose one of the two versions first.",
            )),
        }
    }

    pub(super) fn overwrite_file(&mut self) {
        let (Some(disk), Some(tie)) = (self.disk().cloned(), &mut self.made.file) else { return };
        tie.version = disk.version;
        if let Ok(text) = disk.text {
            self.save_as_new_draft(&format!("{}, as it was on disk", disk.name), text);
        }
        self.write_file();
    }

    pub(crate) fn on_file_written(&mut self, written: Result<Written, String>) {
        let (Some(text), Some(disk)) = (self.tools.writing.take(), self.disk().cloned()) else { return };
        let now_on_disk = match written {
            Ok(Written::Done(version)) => {
                if let Some(tie) = self.made.file.as_mut().filter(|tie| tie.name == disk.name) {
                    (tie.version, tie.is_changed) = (version.clone(), text != self.made.text);
                }
                self.say(Toast::info(format!("{} is saved.", disk.name)));
                // The draft must know that it is the file's version.
                if self.drafts.open_id().is_some() {
                    self.drafts.changed();
                    self.save();
                }
                OpenFile { version, text: Ok(text), ..disk }
            }
            Ok(Written::Conflict(other)) => other,
            Err(cause) => return self.say(Toast::problem(format!("{} was not saved: {cause}.", disk.name))),
        };
        // The server says the same, but perhaps later.
        self.tools
            .session
            .iter_mut()
            .for_each(|session| Rc::make_mut(session).file = Some(now_on_disk.clone()));
    }
}
