//! Two tabs of one browser, under random orders of all that can happen to them.
//!
//! Each thing that the user makes holds a word that nothing else has, and nothing that they do here erases one,
//! but for deleting a draft.

use fastrand::Rng;
use irpad_protocol::editing::{EditorEvent, EditorId};
use irpad_protocol::encode;
use irpad_protocol::place::Lines;
use irpad_state::{
    AttachmentEvent, DraftsEvent, Event, GraphEvent, LanesEvent, Pane, Popup, Side, State, StepChoice, Tab,
    Worker,
};

use crate::browser::{Browser, OWN_WORKERS, Page};

const SEEDS: u64 = 100;
const STEPS: usize = 120;

const TEST: &str = "\
; RUN: opt -S -passes=dce < %s | FileCheck %s
; RUN: llc < %s | FileCheck %s
; CHECK-LABEL: @f(
; CHECK: absent
define i2 @f(i2 %x) {
  ret i2 %x
}
";

struct World {
    random: Rng,
    browser: Browser,
    pages: [Page; 2],
    made: usize,
    /// The words that must still be somewhere.
    owed: Vec<String>,
}

impl World {
    fn new(seed: u64) -> Self {
        let browser = Browser::default();
        let mut first = browser.open(TEST);
        first.append("; start\n");
        first.settle();
        let second = browser.visit("");
        Self { random: Rng::with_seed(seed), browser, pages: [first, second], made: 0, owed: Vec::new() }
    }

    fn new_word(&mut self) -> String {
        self.made += 1;
        self.owed.push(format!("<{}>", self.made));
        format!("; <{}>\n", self.made)
    }

    fn step(&mut self) {
        let at = self.random.usize(..2);
        match self.random.usize(..100) {
            0..22 => self.make(at),
            22..32 => self.navigate(at),
            32..42 => self.pages[at].send(look(&mut self.random)),
            42..46 => self.disturb(at),
            46 => self.delete_a_draft(at),
            _ => take_a_turn(&mut self.pages[at], &mut self.random),
        }
    }

    fn make(&mut self, at: usize) {
        let state = &self.pages[at].state;
        let (has_own_after, takes_output) =
            (state.made.after.is_some(), state.recordable_command().is_some());
        match self.random.usize(..8) {
            0 => self.pages[at].send(Event::Attachment(AttachmentEvent::WriteAfter(!has_own_after))),
            1 | 2 if has_own_after => {
                let text = self.pages[at].text_in(EditorId::OwnAfter).to_owned() + &self.new_word();
                self.pages[at].edit(EditorId::OwnAfter, text, false);
            }
            3 if takes_output && state.made.recordings.is_empty() => {
                let output = self.new_word();
                self.pages[at].send(Event::Attachment(AttachmentEvent::Record(output)));
            }
            4 if takes_output => {
                let text = state.typed_recording().to_owned() + &self.new_word();
                self.pages[at].send(Event::Attachment(AttachmentEvent::TypeRecording(text)));
            }
            _ => {
                let word = self.new_word();
                self.pages[at].append(&word);
            }
        }
    }

    fn navigate(&mut self, at: usize) {
        let page = &mut self.pages[at];
        let ids: Vec<_> = page.state.drafts.list().iter().map(|(draft, _)| draft.id.clone()).collect();
        match self.random.usize(..8) {
            0 => page.send(Event::Open(TEST.into())),
            1 | 2 => page.go(-1),
            3 => page.go(1),
            4 => _ = page.reload(),
            5 => page.send(Event::ShowPopup(Some(Popup::Drafts))),
            _ => self
                .random
                .choice(ids)
                .into_iter()
                .for_each(|id| page.send(Event::Drafts(DraftsEvent::Open(id)))),
        }
    }

    fn disturb(&mut self, at: usize) {
        match self.random.usize(..4) {
            0 => self.pages[at].crash(self.random.choice(OWN_WORKERS).unwrap()),
            1 => self.pages[at].send(Event::Leaving),
            2 => self.browser.0.borrow_mut().is_local_full ^= true,
            _ => self.browser.0.borrow_mut().is_full ^= true,
        }
    }

    /// The user sees the list as it is, and gives up what that draft holds.
    fn delete_a_draft(&mut self, at: usize) {
        self.pages.iter_mut().for_each(Page::settle);
        let page = &mut self.pages[at];
        page.act(Event::ShowPopup(Some(Popup::Drafts)));
        let Some((draft, _)) = self.random.choice(page.state.drafts.list()) else { return };
        let (id, held) = (draft.id.clone(), encode(draft));
        self.owed.retain(|word| !held.contains(word));
        page.act(Event::Drafts(DraftsEvent::Delete(id)));
    }

    /// Once all has come to rest, a word is on show or in a draft that some tab lists.
    fn assert_nothing_is_lost(&mut self, seed: u64) {
        let mut found = String::new();
        for page in &mut self.pages {
            page.settle();
            page.act(Event::ShowPopup(Some(Popup::Drafts)));
            found += &format!("{:?} {:?}", page.state.made, page.state.drafts.list());
        }
        let lost: Vec<_> = self.owed.iter().filter(|word| !found.contains(*word)).collect();
        assert!(lost.is_empty(), "seed {seed} loses {lost:?}");
    }

    /// With room in storage, the tabs can then be closed.
    fn assert_all_gets_stored(&mut self, seed: u64) {
        self.browser.set_full(false);
        for page in &mut self.pages {
            assert!(page.reload());
        }
        self.browser.visit("");
        let stored = encode(&self.browser.0.borrow().drafts);
        let lost: Vec<_> = self.owed.iter().filter(|word| !stored.contains(*word)).collect();
        assert!(lost.is_empty(), "seed {seed} does not store {lost:?}");
    }
}

fn take_a_turn(page: &mut Page, random: &mut Rng) {
    match random.usize(..5) {
        0 => _ = page.run_storage(),
        1 => _ = page.hear_storage(),
        2 => random.choice(page.timers.clone()).into_iter().for_each(|timer| page.fire(timer)),
        3 => _ = page.answer(Worker::Verdicts),
        _ => _ = page.answer(random.choice(OWN_WORKERS).unwrap()),
    }
}

fn look(random: &mut Rng) -> Event {
    let line = random.u32(1..8);
    let selected = random.bool().then_some(Lines { first: line, last: line + 1 });
    let events = [
        Event::ShowTab(random.choice(Tab::ALL).filter(|_| line > 1)),
        Event::ShowPane(random.choice([Pane::Before, Pane::After, Pane::Checks]).unwrap()),
        Event::SelectRun(random.u32(..2)),
        Event::SelectCheck(random.usize(..2)),
        Event::SelectStep(StepChoice::Next),
        Event::Editor(EditorId::Test, EditorEvent::Moved { line, selected }),
        Event::ToggleDiff,
        Event::ToggleTerse,
        Event::Graph(GraphEvent::Enlarge(random.bool())),
        Event::Lanes(LanesEvent::StopAt(Side::Before, Some(0))),
        Event::Lanes(LanesEvent::Choose("f".into())),
        Event::ShowPopup(random.choice([Popup::Share, Popup::Palette]).filter(|_| line > 4)),
    ];
    random.choice(events).unwrap()
}

fn on_show(state: &State) -> String {
    let (results, view) = (&state.results, &state.shown.view);
    let texts = (state.text_in_editor(), &state.made.after, results.output_text());
    let selections = (results.report.selected, results.selected, view.lines, state.step(), view.stops);
    format!(
        "{texts:?} {:?} {selections:?} {:?}",
        state.verdict(),
        (state.tab(), &state.shown.view.pane, view.diff, view.terse, view.enlarged)
    )
}

fn worlds() -> impl Iterator<Item = (u64, World)> {
    (0..SEEDS).map(|seed| {
        let mut world = World::new(seed);
        (0..STEPS).for_each(|_| world.step());
        (seed, world)
    })
}

#[test]
fn nothing_that_the_user_made_is_lost() {
    for (seed, mut world) in worlds() {
        world.assert_nothing_is_lost(seed);
        world.assert_all_gets_stored(seed);
    }
}

#[test]
fn looking_saves_nothing_and_a_link_restores_what_is_on_show() {
    for (seed, World { mut random, browser, pages: [mut page, _], .. }) in worlds() {
        page.act(Event::Retry);
        let saves = browser.saves();
        for _ in 0..10 {
            page.send(look(&mut random));
            take_a_turn(&mut page, &mut random);
        }
        page.settle();
        page.act(Event::Retry);
        assert_eq!(browser.saves(), saves, "seed {seed}");
        assert_eq!(
            on_show(&Browser::default().visit(page.fragment()).state),
            on_show(&page.state),
            "seed {seed}"
        );
    }
}
