//! Keeps the work: in the address, in a draft, and across a reload.
//!
//! A test becomes a draft of its own when it is first edited, so opening a link or an example overwrites
//! nothing. The history entry remembers its draft, which is never older than its address.

pub mod address;
pub mod drafts;

use std::cell::Cell;

use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::{LinkError, Work};
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use self::drafts::{Draft, Slot};
use crate::examples::EXAMPLES;
use crate::worker::{Signal, Worker};

/// Work, and where it came from.
pub struct Opened {
    pub work: Work,
    pub draft: Option<Slot>,
    /// Why this is not the work that the address names.
    pub bad_link: Option<LinkError>,
}

impl Opened {
    pub fn new(work: Work) -> Self {
        Self { work, draft: None, bad_link: None }
    }

    /// What the current history entry stands for.
    pub async fn from_address() -> Self {
        if let Some(id) = address::draft_id()
            && let Some(own) =
                drafts::list().await.iter().find(|draft| draft.id() == id).and_then(Draft::open)
        {
            return own;
        }
        let bad_link = match address::fragment().map(|fragment| Work::from_fragment(&fragment)) {
            Some(Ok(work)) => return Self::new(work),
            Some(Err(error)) => Some(error),
            None => None,
        };
        let newest = drafts::list().await.first().and_then(Draft::open);
        Self { bad_link, ..newest.unwrap_or_else(|| Self::new(EXAMPLES[0].work())) }
    }
}

pub enum KeeperEvent {
    Worker(Signal),
    /// Another tab has changed the draft with this id.
    Conflict(String),
    /// Whether the browser stored the draft.
    Saved(bool),
}

#[derive(Clone, PartialEq)]
pub enum Link {
    Pending,
    /// With the fragment.
    Ready(String),
    /// With the reason.
    Unavailable(String),
}

pub struct Keeper {
    events: Callback<KeeperEvent>,
    /// Compression has a worker of its own, so that it neither delays a verdict nor waits for one.
    worker: Worker,
    draft: Option<Slot>,
    /// A cell, because a closing page saves at once, without waiting for its turn to change the state.
    unsaved: Cell<bool>,
    compressing: bool,
    pub link: Link,
    pub cannot_save: bool,
}

impl Keeper {
    pub fn new(events: Callback<KeeperEvent>) -> Self {
        let worker = Worker::new(events.reform(KeeperEvent::Worker));
        Self {
            events,
            worker,
            draft: None,
            unsaved: Cell::new(false),
            compressing: false,
            link: Link::Pending,
            cannot_save: false,
        }
    }

    pub fn draft_id(&self) -> Option<&str> {
        self.draft.as_ref().map(|slot| slot.id.as_str())
    }

    /// Begins a history entry, so that Back returns to the work that is open now.
    pub fn turn_page(&self) {
        address::push();
    }

    pub fn opened(&mut self, draft: Option<Slot>) {
        self.draft = draft;
        self.unsaved.set(false);
        address::set_draft_id(self.draft_id());
        self.link_changed();
    }

    /// The user has put something of their own into the work.
    pub fn edited(&mut self) {
        if self.draft.is_none() && !address::is_embedded() {
            self.opened(Some(Slot::new(String::new())));
        }
        self.changed();
    }

    pub fn draft_name(&self) -> &str {
        self.draft.as_ref().map_or("", |slot| &slot.name)
    }

    pub fn name_draft(&mut self, name: String) {
        self.edited();
        self.draft.iter_mut().for_each(|slot| slot.name.clone_from(&name));
    }

    /// The work differs, if only in what is selected.
    pub fn changed(&mut self) {
        self.unsaved.set(self.draft.is_some());
        self.link_changed();
    }

    fn link_changed(&mut self) {
        self.compressing = false;
        if !matches!(self.link, Link::Unavailable(_)) {
            self.link = Link::Pending;
        }
    }

    pub fn update_link(&mut self, work: Work) {
        self.worker.ask(&Request { work, query: Query::Link });
        self.compressing = true;
    }

    pub fn save(&self, work: impl FnOnce() -> Work) {
        let Some(slot) = self.draft.as_ref().filter(|_| self.unsaved.take()) else { return };
        let (saving, id, events) = (slot.save(&work()), slot.id.clone(), self.events.clone());
        spawn_local(async move {
            events.emit(match saving.await {
                Some(false) => KeeperEvent::Conflict(id),
                stored => KeeperEvent::Saved(stored.is_some()),
            })
        });
    }

    pub fn hear(&mut self, event: KeeperEvent, work: impl FnOnce() -> Work) {
        match event {
            KeeperEvent::Worker(signal) => match self.worker.hear(signal) {
                Some(Answer::Link(fragment)) if self.compressing => self.set_link(fragment),
                Some(Answer::Failed(cause)) if self.compressing => self.set_link(Err(cause)),
                _ => {}
            },
            KeeperEvent::Conflict(id) if self.draft_id() == Some(&id) => {
                let name = self.draft_name();
                let name = if name.is_empty() { String::new() } else { format!("{name} (copy)") };
                self.draft = Some(Slot::new(name));
                self.unsaved.set(true);
                address::set_draft_id(self.draft_id());
                self.save(work);
            }
            KeeperEvent::Conflict(_) => {}
            KeeperEvent::Saved(stored) => self.cannot_save = !stored,
        }
    }

    fn set_link(&mut self, fragment: Result<String, String>) {
        self.compressing = false;
        address::set_fragment(fragment.as_deref().unwrap_or(""));
        self.link = fragment.map_or_else(Link::Unavailable, Link::Ready);
    }
}
