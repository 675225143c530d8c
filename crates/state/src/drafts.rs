//! Keeps each version of the user's work until storage has it, whatever is open by then.
//!
//! Work becomes a draft of its own when it is first edited, so opening a link or an example overwrites nothing.
//! A save that meets another tab's version goes to a copy, and one that fails is tried again with the next.

use std::rc::Rc;

use irpad_protocol::drafts::{Draft, Outcome, Save};
use irpad_protocol::permalink::Work;
use irpad_protocol::{decode, encode};

use crate::work::Opened;
use crate::{Effect, State, Toast};

#[derive(Clone, Debug)]
pub enum DraftsEvent {
    Listed(Listing),
    Saved(Rc<Save>, Outcome),
    Name(String),
    OpenNewest,
    /// These two take an id.
    Open(String),
    Delete(String),
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub stored: Vec<Draft>,
    /// The saves that closing pages could not finish, with their keys.
    pub rescued: Vec<(String, Save)>,
}

/// The draft that the open work is saved to.
#[derive(Clone, Default)]
pub(crate) struct Slot {
    pub id: String,
    pub writer: String,
    name: String,
    last_seen: u64,
    /// When the newest version was saved, whether or not storage has it.
    pub saved: u64,
}

/// The newest version of one writer's, which storage is not known to have.
struct Unsaved {
    save: Rc<Save>,
    has_failed: bool,
    rescued_as: Option<String>,
    /// It comes from a page that closed.
    is_foreign: bool,
}

#[derive(Default)]
pub struct Drafts {
    tab: u64,
    writers: u32,
    pub(crate) slot: Option<Slot>,
    /// The open work has changed since its last version was made.
    is_changed: bool,
    /// As last listed, with this tab's saves since.
    stored: Vec<Draft>,
    unsaved: Vec<Unsaved>,
    pub(crate) effects: Vec<Effect>,
}

/// Where a writer's versions go once another has changed the draft.
pub(crate) fn id_of_copy(id: &str, writer: &str) -> String {
    format!("{id}-{writer}")
}

fn name_of_copy(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!("{name} (copy)") }
}

fn is_same_line_of_versions(one: &Draft, other: &Draft) -> bool {
    one.id == other.id && one.writer == other.writer
}

impl Drafts {
    pub(crate) fn new(tab: u64) -> Self {
        Self { tab, ..Self::default() }
    }

    /// The newest comes first. With each: whether storage has refused it.
    pub fn list(&self) -> Vec<(&Draft, bool)> {
        let unsaved = self.unsaved.iter().rev().map(|unsaved| (&unsaved.save.draft, unsaved.has_failed));
        let mut listed: Vec<(&Draft, bool)> = Vec::new();
        for (draft, has_failed) in unsaved.chain(self.stored.iter().map(|draft| (draft, false))) {
            if listed.iter().all(|(other, _)| other.id != draft.id) {
                let at = listed.partition_point(|(other, _)| other.saved >= draft.saved);
                listed.insert(at, (draft, has_failed));
            }
        }
        listed
    }

    pub fn open_id(&self) -> Option<&str> {
        self.slot.as_ref().map(|slot| &*slot.id)
    }

    pub fn open_name(&self) -> &str {
        self.slot.as_ref().map_or("", |slot| &slot.name)
    }

    pub fn cannot_save(&self) -> bool {
        self.unsaved.iter().any(|unsaved| unsaved.has_failed)
    }

    /// Whether a version of this writer's waits for storage.
    pub(crate) fn has_unsaved(&self, writer: &str) -> bool {
        self.unsaved.iter().any(|unsaved| unsaved.save.draft.writer == writer)
    }

    /// The newest draft that is meant, ready to be opened.
    pub(crate) fn newest(&mut self, is_meant: &dyn Fn(&Draft) -> bool) -> Option<Opened> {
        let new_writer = self.new_writer();
        let (draft, _) = self.list().into_iter().find(|(draft, _)| is_meant(draft))?;
        let own = self
            .unsaved
            .iter()
            .find(|own| !own.is_foreign && is_same_line_of_versions(&own.save.draft, draft));
        let (writer, last_seen) =
            own.map_or((new_writer, draft.saved), |own| (draft.writer.clone(), own.save.last_seen));
        let slot =
            Slot { id: draft.id.clone(), writer, name: draft.name.clone(), last_seen, saved: draft.saved };
        Some(Opened {
            work: decode(&draft.work)?,
            aside: draft.aside.clone(),
            lesson: draft.lesson.clone(),
            is_trusted: draft.is_trusted,
            file: draft.file.clone(),
            slot: Some(slot),
        })
    }

    pub(crate) fn open(&mut self, slot: Option<Slot>) {
        (self.slot, self.is_changed) = (slot, false);
    }

    pub(crate) fn changed(&mut self) {
        if self.slot.is_none() {
            let writer = self.new_writer();
            self.slot = Some(Slot { id: writer.clone(), writer, ..Slot::default() });
        }
        self.is_changed = true;
    }

    pub(crate) fn is_changed(&self) -> bool {
        self.is_changed
    }

    fn new_writer(&mut self) -> String {
        self.writers += 1;
        format!("{:x}.{}", self.tab, self.writers)
    }

    /// The slot gives `draft` its id, name and time.
    fn save(&mut self, draft: Draft, now: u64) {
        let Some(slot) = &mut self.slot else { return };
        slot.saved = now.max(slot.saved + 1);
        let Slot { id, writer, name, last_seen, saved } = slot.clone();
        self.is_changed = false;
        self.send(Save { draft: Draft { id, name, saved, writer, ..draft }, last_seen }, None, false);
        self.retry();
    }

    fn send(&mut self, save: Save, rescued_as: Option<String>, is_foreign: bool) {
        let mut unsaved = Unsaved { save: Rc::new(save), has_failed: false, rescued_as, is_foreign };
        if let Some(older) = self.take_unsaved(&|older| is_same_line_of_versions(older, &unsaved.save.draft))
        {
            // The warning stays until a save succeeds.
            unsaved.has_failed = older.has_failed;
            unsaved.rescued_as = unsaved.rescued_as.or(older.rescued_as);
        }
        self.effects.push(Effect::Save(unsaved.save.clone()));
        self.unsaved.push(unsaved);
    }

    /// Sends again what failed, but for the open work's, which has just been sent or is about to be.
    fn retry(&mut self) {
        let open_writer = self.slot.as_ref().map(|slot| &slot.writer);
        let failed = self
            .unsaved
            .iter()
            .filter(|unsaved| unsaved.has_failed && Some(&unsaved.save.draft.writer) != open_writer);
        self.effects.extend(failed.map(|unsaved| Effect::Save(unsaved.save.clone())));
    }

    fn take_unsaved(&mut self, is_meant: &dyn Fn(&Draft) -> bool) -> Option<Unsaved> {
        let at = self.unsaved.iter().position(|unsaved| is_meant(&unsaved.save.draft))?;
        Some(self.unsaved.remove(at))
    }

    fn on_saved(&mut self, save: &Save, outcome: Outcome) {
        let draft = &save.draft;
        if outcome == Outcome::Written {
            self.stored.retain(|old| old.id != draft.id);
            self.stored.push(draft.clone());
        }
        // An older version's outcome says nothing about the one that has taken its place.
        let is_this = |other: &Draft| is_same_line_of_versions(other, draft) && other.saved == draft.saved;
        let Some(unsaved) = self.take_unsaved(&is_this) else { return };
        match outcome {
            Outcome::Written | Outcome::Overtaken => {
                self.effects.extend(unsaved.rescued_as.map(Effect::DropRescued))
            }
            Outcome::Failed => self.unsaved.push(Unsaved { has_failed: true, ..unsaved }),
            Outcome::Conflict => {
                let (id, name) = (id_of_copy(&draft.id, &draft.writer), name_of_copy(&draft.name));
                let continues_it = |slot: &&mut Slot| {
                    slot.id == draft.id && (slot.writer == draft.writer || slot.last_seen == draft.saved)
                };
                if let Some(slot) = self.slot.as_mut().filter(continues_it) {
                    (slot.id, slot.name) = (id.clone(), name_of_copy(&slot.name));
                }
                let copy = Save { draft: Draft { id, name, ..draft.clone() }, last_seen: save.last_seen };
                self.send(copy, unsaved.rescued_as, unsaved.is_foreign);
            }
        }
    }

    fn on_listed(&mut self, Listing { stored, rescued }: Listing) {
        self.stored = stored;
        for (key, mut save) in rescued {
            // The first release named no writers.
            if save.draft.writer.is_empty() {
                save.draft.writer = save.draft.saved.to_string();
            }
            let is_known = |known: &Unsaved| {
                known.save.draft.writer == save.draft.writer && known.save.draft.saved >= save.draft.saved
            };
            if !self.unsaved.iter().any(is_known) {
                self.send(save, Some(key), true);
            }
        }
        self.part_rivals();
    }

    /// Full storage decides no conflict, and the list must still show both sides of one.
    fn part_rivals(&mut self) {
        let mut known: Vec<_> =
            self.stored.iter().map(|draft| (draft.id.clone(), draft.saved, draft.writer.clone())).collect();
        for save in Vec::from_iter(self.unsaved.iter().map(|unsaved| unsaved.save.clone())) {
            let Draft { id, saved, writer, .. } = &save.draft;
            match known
                .iter()
                .rfind(|other| other.0 == *id)
                .map(|(_, saved, writer)| save.over(*saved, writer))
            {
                Some(Outcome::Conflict) => self.on_saved(&save, Outcome::Conflict),
                Some(Outcome::Overtaken) => self.on_saved(&save, Outcome::Overtaken),
                _ => known.push((id.clone(), *saved, writer.clone())),
            }
        }
    }

    fn delete(&mut self, id: String) {
        self.stored.retain(|draft| draft.id != id);
        while let Some(unsaved) = self.take_unsaved(&|draft| draft.id == id) {
            self.effects.extend(unsaved.rescued_as.map(Effect::DropRescued));
        }
        if self.open_id() == Some(&id) {
            self.open(None);
        }
        self.effects.push(Effect::DeleteDraft(id));
        // That may have made room.
        let failed = self.unsaved.iter().filter(|unsaved| unsaved.has_failed);
        self.effects.extend(failed.map(|unsaved| Effect::Save(unsaved.save.clone())));
    }

    fn rescue(&mut self) {
        for unsaved in self.unsaved.iter_mut().filter(|unsaved| !unsaved.is_foreign) {
            let key = format!("{}-{}", unsaved.save.draft.writer, unsaved.save.draft.saved);
            let replaces = unsaved.rescued_as.replace(key.clone()).filter(|old| *old != key);
            self.effects.push(Effect::Rescue { key, save: unsaved.save.clone(), replaces });
        }
    }
}

impl State {
    pub(crate) fn on_drafts(&mut self, event: DraftsEvent) {
        match event {
            DraftsEvent::Listed(listing) => {
                self.drafts.on_listed(listing);
                self.open_awaited();
            }
            DraftsEvent::Saved(save, outcome) => self.drafts.on_saved(&save, outcome),
            DraftsEvent::Name(name) => {
                self.drafts.changed();
                self.drafts.slot.iter_mut().for_each(|slot| slot.name.clone_from(&name));
                self.save();
            }
            DraftsEvent::Open(id) if self.drafts.open_id() == Some(&id) => {}
            DraftsEvent::Open(id) => self.open_draft(&|draft| draft.id == id),
            DraftsEvent::OpenNewest => self.open_draft(&|_| true),
            DraftsEvent::Delete(id) => self.drafts.delete(id),
        }
    }

    fn open_draft(&mut self, is_meant: &dyn Fn(&Draft) -> bool) {
        self.save();
        match self.drafts.newest(is_meant) {
            Some(opened) => self.open_in_new_entry(opened),
            None => self.say(Toast::problem("This draft cannot be read.")),
        }
    }

    pub(crate) fn list_drafts(&mut self) {
        self.save();
        self.drafts.effects.push(Effect::ListDrafts);
    }

    /// Makes a version of the open work, if it has changed.
    pub(crate) fn save(&mut self) {
        if self.drafts.is_changed {
            let draft = Draft {
                title: title(&self.made.text).into(),
                lesson: self.made.lesson.clone(),
                work: encode(&self.work()),
                aside: self.made.aside.clone(),
                is_trusted: self.made.is_trusted,
                file: self.made.file.clone(),
                ..Draft::default()
            };
            self.drafts.save(draft, self.now);
        }
    }

    /// For a text that is not open.
    pub(crate) fn save_as_new_draft(&mut self, name: &str, text: String) {
        let (writer, title) = (self.drafts.new_writer(), title(&text).into());
        let (id, work) = (writer.clone(), encode(&Work::new(text)));
        let draft = Draft { id, title, name: name.into(), saved: self.now, writer, work, ..Draft::default() };
        self.drafts.send(Save { draft, last_seen: 0 }, None, false);
    }

    pub(crate) fn leave(&mut self) {
        self.save();
        self.drafts.rescue();
    }
}

/// The name of the first function or, failing that, the first words.
fn title(text: &str) -> &str {
    let function =
        |line| str::strip_prefix(line, "define ")?.split('(').find_map(|part| Some(&part[part.find('@')?..]));
    let title =
        text.lines().find_map(function).or_else(|| text.trim_start().lines().next()).unwrap_or("Empty");
    &title[..title.floor_char_boundary(60)]
}
