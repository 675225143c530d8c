//! A text that was pasted over the test or opened, and may be something else: a log, a dump, IR with parts missing.
//!
//! A pasted text is in the editor before it is read, and its reading is one more step of the editor's history.

use std::rc::Rc;

use irpad_protocol::jobs::Content;
use irpad_protocol::message::Query;
use irpad_protocol::pasted::{Failure, Interpretation, Recognised};
use irpad_protocol::permalink::Work;

use crate::work::{Opened, Undo, difference};
use crate::{State, Toast};

#[derive(Clone, Debug)]
pub enum PastedEvent {
    /// A file that cannot be a test's text, and the message that says so.
    OpenOther(Rc<Content>, String),
    KeepAsPasted,
    Dismiss,
    /// Opens a dump's selected step as a test, or this test with the output of a log's selected failure.
    Extract(String),
    SelectFailure(usize),
}

#[derive(Default)]
pub struct Pasted {
    /// What was done with it.
    pub note: Option<String>,
    /// Present while its reading can be taken back.
    original: Option<String>,
    /// Whether the work's text waits to be recognised.
    pub(crate) is_unread: bool,
    /// A file that waits, with its refusal.
    file: Option<(Rc<Content>, String)>,
    /// That file is bitcode, and needs a toolchain.
    pub needs_llvm: bool,
}

impl Pasted {
    pub fn can_be_kept(&self) -> bool {
        self.original.is_some()
    }

    /// The question that is still open.
    pub(crate) fn query(&self) -> Option<Query> {
        let file = self.file.as_ref().map(|(content, _)| content.clone());
        (self.is_unread || file.is_some()).then_some(Query::Recognised(file))
    }

    pub(crate) fn on_edit(&mut self) {
        (self.note, self.original, self.is_unread) = (None, None, false);
    }
}

impl State {
    pub fn is_printout(&self) -> bool {
        self.results.report.printout.is_some()
    }

    pub fn is_dump(&self) -> bool {
        self.is_printout() && self.failures().is_none()
    }

    /// Those of a log.
    pub fn failures(&self) -> Option<&[Failure]> {
        self.results.report.printout.as_ref()?.failures.as_deref()
    }

    pub(crate) fn on_pasted(&mut self, event: PastedEvent) {
        match event {
            PastedEvent::OpenOther(content, refusal) => {
                self.pasted = Pasted { file: Some((content, refusal)), ..Pasted::default() }
            }
            PastedEvent::KeepAsPasted => {
                if let Some(original) = self.pasted.original.take() {
                    self.forget_reading();
                    self.edit_test(vec![difference(&self.made.text, &original)]);
                }
            }
            PastedEvent::Dismiss => self.pasted = Pasted::default(),
            PastedEvent::Extract(text) => {
                self.scheduler.ask(Query::Extract(crate::work::with_plain_line_ends(&text)))
            }
            PastedEvent::SelectFailure(index) => self.shown.view.step = Some(index as u32),
        }
    }

    /// A lesson, and the file of `irpad serve`, stay as they are.
    pub(crate) fn recognise_text(&mut self) {
        self.pasted.is_unread =
            self.lesson.is_none() && self.made.file.is_none() && !self.made.text.is_empty();
    }

    /// Whether an edit has brought back the text as it was pasted, which is the editor's own way to keep that.
    pub(crate) fn has_undone_reading(&self, old_text: &str) -> bool {
        self.pasted
            .original
            .as_ref()
            .is_some_and(|original| *original == self.made.text && original != old_text)
    }

    pub(crate) fn forget_reading(&mut self) {
        (self.made.is_printout, self.shown.view.step) = (false, None);
        // It is a diff's new side, and the diff has it.
        if self.made.after.take().is_some() {
            self.open_own_after();
        }
        self.forget_answers();
    }

    pub(crate) fn on_recognised(&mut self, recognised: Recognised) {
        self.pasted.needs_llvm = recognised == Recognised::Bitcode;
        if self.pasted.needs_llvm {
            return;
        }
        let file = self.pasted.file.take();
        self.pasted.is_unread = false;
        let Recognised::As(interpretation) = recognised else {
            return file.into_iter().for_each(|(_, refusal)| self.say(Toast::problem(refusal)));
        };
        let Interpretation { note, work } = *interpretation;
        match (work, file) {
            (Some(work), Some(_)) => self.open_made(Opened::own(work)),
            (Some(work), None) => self.apply_reading(work),
            (None, _) => {}
        }
        self.pasted.note = Some(note);
    }

    fn apply_reading(&mut self, work: Work) {
        let original = self.made.text.clone();
        self.put_own_after_aside();
        (self.made.is_printout, self.made.after, self.shown.view.step) =
            (work.is_printout, work.after, work.view.step);
        self.open_own_after();
        self.forget_answers();
        self.edit_test(Vec::from_iter((work.text != original).then(|| difference(&original, &work.text))));
        // The views need not wait for a pause.
        self.is_typing = false;
        self.pasted.original = Some(original);
    }

    pub(crate) fn on_extract(&mut self, work: Result<Box<Work>, String>) {
        match work {
            // A stranger's log may name any command.
            Ok(work) => self.open_made(Opened { is_trusted: self.made.is_trusted, ..(*work).into() }),
            Err(reason) => self.say(Toast::problem(reason)),
        }
    }

    /// Opens work that the page has made for the user, as a new draft.
    pub(crate) fn open_made(&mut self, opened: Opened) {
        self.open_in_new_entry(opened);
        self.edited(Undo::default());
    }
}
