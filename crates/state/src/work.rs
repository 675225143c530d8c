//! What the user made: opening it, changing its text, and taking a change back.

use std::rc::Rc;

use irpad_protocol::drafts::{Aside, FileTie};
use irpad_protocol::editing::EditorId;
use irpad_protocol::message::{Query, Rewrite, Rewritten};
use irpad_protocol::permalink::{LaneInputs, Recording, Work};
use irpad_protocol::place::{Edit, Lines, Range};

use crate::drafts::Slot;
use crate::{Effect, Graph, Meaning, Pasted, Results, Shown, Spot, State, Tab, Timer, Toast};

/// How long typing must pause before the draft, the link and the views follow.
pub(crate) const PAUSE_MS: u32 = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Made {
    /// With a lesson's lines, whether or not the editor shows them.
    pub text: String,
    pub recordings: Vec<Recording>,
    pub lanes: Option<LaneInputs>,
    /// A hand-written After that is in use.
    pub after: Option<String>,
    /// Whether the text is read as a log or a dump.
    pub is_printout: bool,
    pub aside: Aside,
    /// The title of the course's lesson that this is an attempt at.
    pub lesson: Option<String>,
    /// These two are as in a [`Draft`](irpad_protocol::drafts::Draft).
    pub is_trusted: bool,
    pub file: Option<FileTie>,
}

/// Work, and what a draft adds to it.
#[derive(Default)]
pub(crate) struct Opened {
    pub work: Work,
    pub aside: Aside,
    pub lesson: Option<String>,
    pub is_trusted: bool,
    pub file: Option<FileTie>,
    pub slot: Option<Slot>,
}

impl Opened {
    /// Work that the user chose, and that no stranger's link brought.
    pub fn own(work: Work) -> Self {
        Self { is_trusted: true, ..work.into() }
    }
}

impl From<Work> for Opened {
    fn from(work: Work) -> Self {
        Self { work, ..Self::default() }
    }
}

/// What takes the last change back. Texts have their editors' histories.
pub(crate) enum Undo {
    Text(EditorId),
    Recordings(Vec<Recording>),
    Lanes(Option<LaneInputs>),
}

impl Default for Undo {
    fn default() -> Self {
        Self::Text(EditorId::Test)
    }
}

impl State {
    /// All that the engine may read.
    pub fn work(&self) -> Work {
        let Made { text, recordings, lanes, after, .. } = &self.made;
        let Shown { passes, run, mut view } = self.shown.clone();
        // Inputs alone would say that Lanes is open.
        if lanes.is_some() {
            view.panel = Some(Tab::name_of(self.tab()).into());
        }
        Work {
            text: text.clone(),
            recordings: recordings.clone(),
            lanes: lanes.clone(),
            after: after.clone(),
            is_printout: self.made.is_printout,
            passes,
            run,
            view,
        }
    }

    /// Back then returns to the work that is open now. The bottom panel stays as it is, unless the work names a tab.
    pub(crate) fn open_in_new_entry(&mut self, opened: Opened) {
        let kept_tab = if self.is_printout() { Some(Tab::Problems) } else { self.tab() };
        let names_tab = opened.work.view.panel.is_some() || opened.work.lanes.is_some();
        self.push_address();
        self.open(opened);
        if !names_tab {
            self.suggest_tab(kept_tab);
        }
    }

    pub(crate) fn open(&mut self, Opened { work, aside, lesson, is_trusted, file, slot }: Opened) {
        self.save();
        self.drafts.open(slot);
        self.forget_waiting_queries(&|_| true);
        self.pasted = Pasted::default();
        self.scheduler.drop_all(&|query| {
            use Query::*;
            !matches!(
                query,
                Passes | Course | Job(_) | ReadFile(_) | WriteFile(_) | Session { .. } | ExplorerTools
            )
        });
        if !work.recordings.is_empty() {
            self.scheduler.ask(Query::Fingerprints(Box::new(work.clone())));
        }

        let Work { text, passes, run, recordings, lanes, after, is_printout, mut view } = work;
        if lanes.is_some() {
            view.panel.get_or_insert(Tab::Lanes.name().into());
        }
        let after = after.as_deref().map(with_plain_line_ends);
        self.made = Made {
            text: with_plain_line_ends(&text),
            recordings,
            lanes,
            after,
            is_printout,
            aside,
            lesson,
            is_trusted,
            file,
        };
        self.shown = Shown { passes, run, view };
        self.forget_answers();
        (self.toast, self.bad_link, self.awaited) = (None, None, None);
        (self.undo, self.is_typing) = (Undo::default(), false);
        (self.is_just_opened, self.has_opened_on_failure) = (true, false);
        self.start_link();
        self.start_lesson();

        self.effects.push(Effect::OpenText(EditorId::Test, self.text_in_editor().into()));
        self.open_own_after();
        if let Some([first, last]) = self.shown.view.lines {
            self.effects.push(Effect::SelectLines(EditorId::Test, Lines { first, last }));
        }
        self.select_as_shown();
        self.start_tools();
    }

    /// For when another test takes this one's place.
    pub(crate) fn forget_answers(&mut self) {
        self.scheduler.drop_all(&|query| matches!(query, Query::Report | Query::Layouts(_)));
        (self.results, self.meaning, self.graph) = (Results::default(), Meaning::default(), Graph::default());
        (self.after, self.steps, self.comparison, self.divergence) = (None, None, None, Rc::default());
        self.hidden = None;
        self.work_changed();
    }

    pub(crate) fn on_test_edited(&mut self, edit: Edit, is_whole: bool) {
        if is_whole && self.is_another_lesson(&edit.insert) {
            self.open_in_new_entry(Opened {
                is_trusted: self.made.is_trusted,
                ..Work::new(edit.insert).into()
            });
            return self.edited(Undo::Text(EditorId::Test));
        }
        self.before_lesson_edit();
        let is_another_test = is_whole && !self.is_lesson_hidden();
        let text = Edit::apply_all(std::slice::from_ref(&edit), &self.made.text);
        let old = std::mem::replace(&mut self.made.text, text);
        let has_undone_reading = self.has_undone_reading(&old);
        if has_undone_reading {
            self.forget_reading();
        } else if is_another_test {
            (self.shown.run, self.shown.view.check) = (None, None);
            if std::mem::take(&mut self.made.is_printout) {
                self.shown.view.step = None;
            }
            self.forget_answers();
            self.exchange_attachments(&old);
        }
        self.notice_lesson(&edit.insert, &old);
        self.edited(Undo::Text(EditorId::Test));
        if is_another_test && !has_undone_reading {
            self.recognise_text();
        }
    }

    pub(crate) fn fix(&mut self, edit: Edit) {
        if self.results.is_current {
            self.edit_test(vec![edit]);
        }
    }

    pub(crate) fn on_rewritten(&mut self, query: &Query, rewritten: Result<Rewritten, String>) {
        let Rewritten { edits, warnings } = match rewritten {
            Ok(rewritten) => rewritten,
            Err(reason) => return self.say(Toast::problem(reason)),
        };
        let Some(start) = edits.first().map(|first| first.range.from) else {
            return self.say(Toast::info("There is nothing to change."));
        };
        self.edit_test(edits);
        match query {
            Query::Rewrite(Rewrite::UpdateChecks) => {
                let warning =
                    warnings.first().map(|warning| format!(" Note: {warning}.")).unwrap_or_default();
                self.say(Toast::undoable(format!("The checks are updated.{warning}")));
            }
            Query::Rewrite(Rewrite::SetPasses(_)) => self.typed_passes = None,
            Query::Rewrite(Rewrite::AddCheck { .. }) => {
                self.effects.push(Effect::Reveal(EditorId::Test, Spot::Offset(start)));
                self.say(Toast::undoable("A check is added."));
            }
            _ => {}
        }
    }

    /// The page's own change to the test, as one undo step.
    pub(crate) fn edit_test(&mut self, edits: Vec<Edit>) {
        let text = Edit::apply_all(&edits, &self.made.text);
        if self.is_lesson_hidden() {
            self.edit_around_lesson(&text);
        } else {
            self.made.text = text;
            self.effects.push(Effect::Edit { editor: EditorId::Test, edits, is_undoable: true });
        }
        self.edited(Undo::Text(EditorId::Test));
    }

    pub(crate) fn undo(&mut self) {
        match std::mem::take(&mut self.undo) {
            Undo::Text(editor) => {
                self.undo = Undo::Text(editor);
                self.effects.push(Effect::Undo(editor));
            }
            // Taking these back is a change of the same kind, so a second undo redoes it.
            Undo::Recordings(old) => self.set_recordings(old),
            Undo::Lanes(old) => self.set_lanes(old),
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Undo::Text(editor) = self.undo {
            self.effects.push(Effect::Redo(editor));
        }
    }

    /// The user has changed what the engine reads.
    pub(crate) fn edited(&mut self, undo: Undo) {
        if let (Undo::Text(EditorId::Test), Some(file)) = (&undo, &mut self.made.file) {
            file.is_changed = true;
        }
        if let Undo::Text(editor) = undo {
            // A question names places in its text.
            self.scheduler.drop_all(
                &|query| matches!(query, Query::Help { consultation, .. } if consultation.editor == editor),
            );
        }
        (self.undo, self.toast, self.bad_link) = (undo, None, None);
        self.pasted.on_edit();
        (self.is_just_opened, self.has_opened_on_failure) = (false, false);
        self.work_changed();
        self.save_after_pause();
    }

    pub(crate) fn save_after_pause(&mut self) {
        if !self.is_embedded {
            self.drafts.changed();
        }
        self.is_typing = true;
        self.effects.push(Effect::StartTimer(Timer::Typing, PAUSE_MS));
    }

    /// Every answer is now out of date.
    pub(crate) fn work_changed(&mut self) {
        self.scheduler.outdate(&|_| true);
        (self.results.is_current, self.graph.is_current, self.is_gpu_checked) = (false, false, false);
        (self.meaning.refinement, self.variables, self.outline) = (None, Rc::default(), None);
        self.outdate_jobs();
        self.link_changed();
    }
}

/// An editor reads every kind of line end as `\n`, and the state's copy must have the same offsets.
pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// One edit that makes `new` of `old`.
pub(crate) fn difference(old: &str, new: &str) -> Edit {
    let shared = |one: &mut dyn Iterator<Item = char>, other: &mut dyn Iterator<Item = char>| -> usize {
        one.zip(other).take_while(|(one, other)| one == other).map(|(letter, _)| letter.len_utf8()).sum()
    };
    let head = shared(&mut old.chars(), &mut new.chars());
    let tail = shared(&mut old[head..].chars().rev(), &mut new[head..].chars().rev());
    let units = |end: usize| old[..end].encode_utf16().count() as u32;
    Edit {
        range: Range { from: units(head), to: units(old.len() - tail) },
        insert: new[head..new.len() - tail].into(),
    }
}
