//! The history: each entry has a link to its work, and names that work's draft.

use irpad_protocol::message::{Example, Query};
use irpad_protocol::permalink::{LinkError, Work};

use crate::drafts::id_of_copy;
use crate::examples::EXAMPLES;
use crate::work::{Opened, Undo};
use crate::{Effect, State, Toast};

/// A history entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Address {
    /// From `#` on, or empty.
    pub fragment: String,
    /// The entry's own state, or empty: the draft's id and writer, and [`AHEAD`] if that applies, separated by spaces.
    pub draft: String,
}

/// Says that storage had not taken the version in the link.
const AHEAD: &str = "ahead";

/// What opens once the drafts have been listed.
pub(crate) enum Awaited {
    Address,
    /// The newest attempt at the course's lesson of this title, or else its start.
    Lesson(String),
}

impl State {
    pub(crate) fn arrive(&mut self, address: Address) {
        self.address = address;
        self.awaited = Some(Awaited::Address);
        if self.awaits_session() {
            return;
        }
        let is_plain_link = self.address.draft.is_empty() && self.address.fragment.starts_with("#v1:");
        if self.is_embedded || is_plain_link {
            self.save();
            self.open_awaited();
        } else {
            self.list_drafts();
        }
    }

    /// Whether what is open is not yet the work of the current history entry.
    pub(crate) fn is_arriving(&self) -> bool {
        matches!(self.awaited, Some(Awaited::Address))
    }

    pub(crate) fn open_awaited(&mut self) {
        match self.awaited.take() {
            Some(Awaited::Address) => self.open_address(),
            Some(Awaited::Lesson(title)) => {
                self.save();
                match self.drafts.newest(&|draft| draft.lesson.as_ref() == Some(&title)) {
                    Some(attempt) => self.open_course_lesson(attempt),
                    None => self.scheduler.ask(Query::Example(Example::Lesson(title))),
                }
            }
            None => {}
        }
    }

    fn open_address(&mut self) {
        let was_typed_into = self.drafts.is_changed();
        let Address { fragment, draft } = self.address.clone();
        let mut words = draft.split(' ');
        let [id, writer, ahead] = [(); 3].map(|()| words.next().unwrap_or_default());
        // A bare address asks for the draft that was newest before anything was typed.
        let newest =
            self.drafts.list().first().filter(|_| fragment.is_empty()).map(|(draft, _)| draft.id.clone());
        self.save();
        let file = self.file_as_work().filter(|_| fragment.is_empty());
        let wanted = [Some(id_of_copy(id, writer)), Some(id.into()), newest.filter(|_| file.is_none())];
        let own = wanted.iter().flatten().find_map(|id| self.drafts.newest(&|draft| draft.id == *id));
        let linked = (!fragment.is_empty()).then(|| Work::from_fragment(&fragment));
        let is_link_ahead = ahead == AHEAD && !self.drafts.has_unsaved(writer);
        match (own, linked) {
            (Some(own), Some(Ok(linked))) if is_same_work(&own.work, &linked) => {
                // Looking saves nothing, so the link has the later view.
                self.open(Opened { work: Work { run: linked.run, view: linked.view, ..own.work }, ..own })
            }
            (_, Some(Ok(linked))) if is_link_ahead => {
                self.open(linked.into());
                self.edited(Undo::default());
            }
            (Some(own), _) => self.open(own),
            (None, Some(Ok(linked))) => self.open(linked.into()),
            (None, Some(Err(error))) => self.refuse_link(error),
            (None, None) => self.open(file.unwrap_or_else(|| Opened::own(EXAMPLES[0].work()))),
        }
        if was_typed_into {
            self.say(Toast::info("What you typed while this was loading is under Drafts."));
        }
    }

    /// Nothing is shown in its place, as a visitor would take any verdict for the link's.
    fn refuse_link(&mut self, error: LinkError) {
        self.open(Opened::default());
        self.bad_link = Some(error);
        if !self.is_embedded {
            self.list_drafts();
        }
    }

    pub(crate) fn push_address(&mut self) {
        self.address = Address::default();
        self.effects.push(Effect::PushAddress);
    }

    pub(crate) fn follow_with_address(&mut self) {
        if self.is_arriving() {
            return;
        }
        let draft = self.drafts.slot.as_ref().map_or_else(String::new, |slot| {
            let is_ahead = self.share.linked_version == slot.saved && self.drafts.has_unsaved(&slot.writer);
            let was_ahead = self.address.draft.ends_with(AHEAD) && self.drafts.has_unsaved(&slot.writer);
            format!("{} {} {}", slot.id, slot.writer, if is_ahead || was_ahead { AHEAD } else { "" })
        });
        let fragment = self.share.new_fragment.take().filter(|new| *new != self.address.fragment);
        if fragment.is_some() || draft != self.address.draft {
            self.address =
                Address { fragment: fragment.unwrap_or_else(|| self.address.fragment.clone()), draft };
            self.effects.push(Effect::SetAddress(self.address.clone()));
        }
    }
}

/// Whether a draft has all that a link holds, but for what a toolchain makes again.
fn is_same_work(draft: &Work, linked: &Work) -> bool {
    (&draft.text, &draft.after, draft.is_printout) == (&linked.text, &linked.after, linked.is_printout)
        && (linked.lanes.is_none() || linked.lanes == draft.lanes)
        && linked
            .recordings
            .iter()
            .all(|recording| recording.maker.is_some() || draft.recordings.contains(recording))
}
