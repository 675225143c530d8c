//! A browser in which the test decides when each timer, worker and storage request takes its turn.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use irpad_engine::Engine;
use irpad_protocol::drafts::{Draft, Outcome, Save};
use irpad_protocol::editing::{EditorEvent, EditorId, Help};
use irpad_protocol::graph::Layout;
use irpad_protocol::message::{Answer, Query, Reply, Request};
use irpad_protocol::permalink::Work;
use irpad_protocol::place::{Edit, Range};
use irpad_protocol::{decode, encode};
use irpad_state::{Address, DraftsEvent, Effect, Event, Listing, Setup, State, Timer, Worker};

/// The others stand for toolchains, whose part the test plays.
pub const OWN_WORKERS: [Worker; 4] = [Worker::Verdicts, Worker::Views, Worker::Meaning, Worker::Layout];

/// What the tabs of one browser share.
#[derive(Default)]
pub struct Storage {
    pub drafts: BTreeMap<String, Draft>,
    pub rescued: BTreeMap<String, Save>,
    pub solved: Vec<String>,
    pub downloads: Vec<Worker>,
    pub is_full: bool,
    pub is_local_full: bool,
    /// How many saves it has been asked for.
    pub saves: usize,
    clock: u64,
}

#[derive(Clone, Default)]
pub struct Browser(pub Rc<RefCell<Storage>>);

#[derive(Default)]
struct Editor {
    text: String,
    history: Vec<String>,
}

pub struct Page {
    pub state: State,
    pub browser: Browser,
    pub history: Vec<Address>,
    pub entry: usize,
    pub timers: Vec<Timer>,
    pub requests: [Option<Request>; Worker::ALL.len()],
    pub ended_workers: usize,
    pub help: Vec<(u32, Option<Result<Help, String>>)>,
    editors: [Editor; 5],
    for_storage: VecDeque<Effect>,
    from_storage: VecDeque<DraftsEvent>,
    has_failed_rescue: bool,
    engine: Engine,
}

impl Browser {
    /// A new tab, in which nothing has happened but its arrival.
    pub fn load(&self, address: Address, is_embedded: bool) -> Page {
        self.load_with(address, Setup { is_embedded, ..Setup::default() })
    }

    pub fn load_with(&self, address: Address, setup: Setup) -> Page {
        let [is_llvm_kept, is_solver_kept] =
            [Worker::Llvm, Worker::Solver].map(|worker| self.0.borrow().downloads.contains(&worker));
        let mut page = Page {
            state: State::new(Setup { tab: self.tick(), is_llvm_kept, is_solver_kept, ..setup }),
            browser: self.clone(),
            history: vec![address.clone()],
            entry: 0,
            timers: Vec::new(),
            requests: Default::default(),
            ended_workers: 0,
            help: Vec::new(),
            editors: Default::default(),
            for_storage: VecDeque::new(),
            from_storage: VecDeque::new(),
            has_failed_rescue: false,
            engine: Engine::full(),
        };
        page.send(Event::Arrived(address));
        page
    }

    /// An empty fragment is the bare address.
    pub fn visit(&self, fragment: &str) -> Page {
        let mut page = self.load(Address { fragment: fragment.into(), draft: String::new() }, false);
        page.settle();
        page
    }

    pub fn open(&self, text: &str) -> Page {
        self.visit(&Work::new(text).to_fragment().unwrap())
    }

    /// The text of each draft, the newest first.
    pub fn drafts(&self) -> Vec<String> {
        let mut drafts = Vec::from_iter(self.0.borrow().drafts.values().cloned());
        drafts.sort_by_key(|draft| std::cmp::Reverse(draft.saved));
        drafts.iter().map(|draft| decode::<Work>(&draft.work).unwrap().text).collect()
    }

    pub fn saves(&self) -> usize {
        self.0.borrow().saves
    }

    pub fn set_full(&self, is_full: bool) {
        let mut storage = self.0.borrow_mut();
        (storage.is_full, storage.is_local_full) = (is_full, is_full);
    }

    fn tick(&self) -> u64 {
        let mut storage = self.0.borrow_mut();
        storage.clock += 10;
        1_800_000_000_000 + storage.clock
    }
}

/// In a new browser.
pub fn open(text: &str) -> Page {
    Browser::default().open(text)
}

impl Page {
    pub fn send(&mut self, event: Event) {
        let effects = self.state.update(event, self.browser.tick());
        let caused: Vec<_> = effects.into_iter().filter_map(|effect| self.carry_out(effect)).collect();
        caused.into_iter().for_each(|event| self.send(event));
        assert_eq!(self.text_in(EditorId::Test), self.state.text_in_editor());
        if let Some(after) = &self.state.made.after {
            assert_eq!(self.text_in(EditorId::OwnAfter), after);
        }
    }

    /// Sends an event, and lets all that follows from it happen.
    pub fn act(&mut self, event: Event) {
        self.send(event);
        self.settle();
    }

    fn carry_out(&mut self, effect: Effect) -> Option<Event> {
        let mut storage = self.browser.0.borrow_mut();
        match effect {
            Effect::Post(worker, request) => {
                assert!(
                    self.requests[worker as usize].replace(decode(&request).unwrap()).is_none(),
                    "{worker:?} is busy"
                )
            }
            Effect::EndWorker(worker) => {
                (self.requests[worker as usize], self.ended_workers) = (None, self.ended_workers + 1)
            }
            Effect::Help { ticket, help } => self.help.push((ticket, help)),
            Effect::StartTimer(timer, _) if !self.timers.contains(&timer) => self.timers.push(timer),
            Effect::StopTimer(timer) => self.timers.retain(|other| *other != timer),
            Effect::ListDrafts | Effect::Save(_) | Effect::DeleteDraft(_) => {
                self.for_storage.push_back(effect)
            }
            Effect::Rescue { .. } if storage.is_local_full => self.has_failed_rescue = true,
            Effect::Rescue { key, save, replaces } => {
                storage.rescued.insert(key, decode(&encode(&save)).unwrap());
                replaces.map(|key| storage.rescued.remove(&key));
            }
            Effect::DropRescued(key) => _ = storage.rescued.remove(&key),
            Effect::RememberSolved(title) => storage.solved.push(title),
            Effect::RememberDownload(worker) => storage.downloads.push(worker),
            Effect::PushAddress => {
                self.entry += 1;
                self.history.splice(self.entry.., [Address::default()]);
            }
            Effect::SetAddress(address) => self.history[self.entry] = address,
            Effect::OpenText(editor, text) => {
                self.editors[editor as usize] = Editor { text, history: Vec::new() }
            }
            Effect::Edit { editor, edits, is_undoable } => {
                let editor = &mut self.editors[editor as usize];
                editor.history.extend(is_undoable.then(|| editor.text.clone()));
                editor.text = Edit::apply_all(&edits, &editor.text);
            }
            Effect::Undo(id) => {
                let editor = &mut self.editors[id as usize];
                let earlier = editor.history.pop()?;
                return Some(replacement(id, editor, earlier, false));
            }
            _ => {}
        }
        None
    }

    pub fn text_in(&self, editor: EditorId) -> &str {
        &self.editors[editor as usize].text
    }

    /// The user makes an editor hold this text. Nothing else takes its turn.
    pub fn edit(&mut self, id: EditorId, text: String, is_whole: bool) {
        let editor = &mut self.editors[id as usize];
        editor.history.push(editor.text.clone());
        let event = replacement(id, editor, text, is_whole);
        self.send(event);
    }

    pub fn append(&mut self, text: &str) {
        self.edit(EditorId::Test, [self.text_in(EditorId::Test), text].concat(), false);
    }

    pub fn replace(&mut self, old: &str, new: &str) {
        assert!(self.text_in(EditorId::Test).contains(old), "the test lacks {old}");
        self.edit(EditorId::Test, self.text_in(EditorId::Test).replacen(old, new, 1), false);
        self.settle();
    }

    pub fn paste_over(&mut self, text: &str) {
        self.edit(EditorId::Test, text.into(), true);
        self.settle();
    }

    pub fn fire(&mut self, timer: Timer) {
        if let Some(at) = self.timers.iter().position(|other| *other == timer) {
            self.timers.remove(at);
            self.send(Event::Timer(timer));
        }
    }

    /// Says whether the worker had been asked anything.
    pub fn answer(&mut self, worker: Worker) -> bool {
        let Some(request) = self.requests[worker as usize].take() else { return false };
        let answer = match &request.query {
            Query::Layouts(drawings) => {
                Answer::Layouts(drawings.clone().map(|drawing| drawing.map(|_| Layout::default().into())))
            }
            _ => self.engine.answer(&request).unwrap(),
        };
        self.send(Event::Worker(worker, decode(&encode(&Reply::Answer(answer))).unwrap()));
        true
    }

    /// What a toolchain's worker has been asked.
    pub fn asked(&self, worker: Worker) -> Option<&Query> {
        self.requests[worker as usize].as_ref().map(|request| &request.query)
    }

    pub fn reply(&mut self, worker: Worker, answer: Answer) {
        assert!(self.requests[worker as usize].take().is_some(), "{worker:?} was not asked");
        self.act(Event::Worker(worker, Reply::Answer(answer)));
    }

    pub fn crash(&mut self, worker: Worker) {
        if self.requests[worker as usize].take().is_some() {
            self.send(Event::Worker(worker, Reply::Answer(Answer::Failed("unreachable".into()))));
        }
    }

    /// Storage does its next request. The page does not hear of that yet.
    pub fn run_storage(&mut self) -> bool {
        let Some(request) = self.for_storage.pop_front() else { return false };
        let mut storage = self.browser.0.borrow_mut();
        match request {
            Effect::Save(save) => {
                let stored = storage.drafts.get(&save.draft.id);
                let outcome =
                    match stored.map_or(Outcome::Written, |stored| save.over(stored.saved, &stored.writer)) {
                        Outcome::Written if storage.is_full => Outcome::Failed,
                        outcome => outcome,
                    };
                if outcome == Outcome::Written {
                    storage.drafts.insert(save.draft.id.clone(), decode(&encode(&save.draft)).unwrap());
                }
                storage.saves += 1;
                self.from_storage.push_back(DraftsEvent::Saved(save, outcome));
            }
            Effect::DeleteDraft(id) => _ = storage.drafts.remove(&id),
            _ => {
                let (stored, rescued) = (
                    storage.drafts.values().cloned().collect(),
                    storage.rescued.clone().into_iter().collect(),
                );
                self.from_storage.push_back(DraftsEvent::Listed(Listing { stored, rescued }));
            }
        }
        true
    }

    pub fn hear_storage(&mut self) -> bool {
        self.from_storage.pop_front().map(|event| self.send(Event::Drafts(event))).is_some()
    }

    /// Everything takes its turn until nothing is left to happen. A toast stays.
    pub fn settle(&mut self) {
        for _ in 0..1000 {
            if self.hear_storage()
                || self.run_storage()
                || OWN_WORKERS.into_iter().any(|worker| self.answer(worker))
            {
                continue;
            }
            match self.timers.iter().find(|timer| {
                matches!(timer, Timer::Typing | Timer::Link)
                    || OWN_WORKERS.map(Timer::Watchdog).contains(timer)
            }) {
                Some(&timer) => self.fire(timer),
                None => return,
            }
        }
        panic!("the page never comes to rest");
    }

    /// Back, or forward.
    pub fn go(&mut self, distance: isize) {
        if let Some(entry) =
            self.entry.checked_add_signed(distance).filter(|&entry| entry < self.history.len())
        {
            self.entry = entry;
            self.send(Event::Arrived(self.history[entry].clone()));
        }
    }

    /// Says whether the page went. A user who is asked to stay does so. What storage had not done yet is lost.
    pub fn reload(&mut self) -> bool {
        self.has_failed_rescue = false;
        self.send(Event::Leaving);
        if self.has_failed_rescue {
            return false;
        }
        self.kill_and_reload();
        true
    }

    pub fn kill_and_reload(&mut self) {
        let setup = Setup {
            is_embedded: self.state.is_embedded,
            is_served: self.state.tools.is_served,
            ..Setup::default()
        };
        let mut page = self.browser.load_with(self.history[self.entry].clone(), setup);
        self.history[self.entry] = page.history[0].clone();
        (page.history, page.entry) = (std::mem::take(&mut self.history), self.entry);
        *self = page;
    }

    pub fn fragment(&self) -> &str {
        &self.history[self.entry].fragment
    }

    pub fn linked(&self) -> Work {
        Work::from_fragment(self.fragment()).unwrap()
    }

    pub fn summary(&self) -> String {
        self.state.verdict().1
    }

    pub fn toast(&self) -> &str {
        self.state.toast.as_ref().map_or("", |toast| &toast.text)
    }
}

/// A text that shares neither end with the one before has replaced all of it.
fn replacement(id: EditorId, editor: &mut Editor, text: String, is_whole: bool) -> Event {
    let old = std::mem::replace(&mut editor.text, text.clone());
    let is_whole =
        is_whole || (old.lines().next() != text.lines().next() && old.lines().last() != text.lines().last());
    let edit = Edit { range: Range { from: 0, to: old.encode_utf16().count() as u32 }, insert: text };
    Event::Editor(id, EditorEvent::Edited { edit, is_whole })
}
