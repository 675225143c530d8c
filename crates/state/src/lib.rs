//! The page as one state machine: [`State::update`] takes an [`Event`] and gives [`Effect`]s. It uses no browser API.
//!
//! What the user made ([`Made`]) is apart from what is on show ([`Shown`]). Only a change to the first saves a draft,
//! and a link holds both. All else here is an answer about those two, or is on its way to a worker or to storage.

mod address;
mod asking;
mod attachments;
mod drafts;
mod effect;
mod event;
pub mod examples;
mod graph;
mod lanes;
mod lesson;
mod link;
mod pasted;
mod presentation;
mod reduction;
mod results;
mod scheduler;
mod shown;
mod steps;
mod toast;
mod tools;
mod work;

use std::rc::Rc;

use irpad_protocol::editing::{EditorEvent, EditorId};
use irpad_protocol::graph::Divergence;
use irpad_protocol::lesson::Chapter;
use irpad_protocol::message::{Example, Pass, Query};
use irpad_protocol::outline::Definition;
use irpad_protocol::permalink::{LinkError, Work};
use irpad_protocol::reading::{After, Reading, Steps};
use irpad_protocol::reduction::Reduction;
use irpad_protocol::report::Variable;
use irpad_protocol::toolchain::Comparison;

pub use crate::address::Address;
use crate::address::Awaited;
pub use crate::attachments::AttachmentEvent;
pub use crate::drafts::{Drafts, DraftsEvent, Listing};
pub use crate::effect::{Effect, Spot, Timer};
pub use crate::event::Event;
pub use crate::graph::{Drawn, Figure, Graph, GraphEvent};
pub use crate::lanes::{LanesEvent, Meaning};
pub use crate::lesson::{LessonEvent, LessonPane, Progress};
pub use crate::link::{Link, Share};
pub use crate::pasted::{Pasted, PastedEvent};
use crate::presentation::Presentation;
pub use crate::presentation::{PresentationEvent, Stage};
pub use crate::results::Results;
use crate::scheduler::Scheduler;
pub use crate::scheduler::Worker;
pub use crate::shown::{Pane, Popup, Shown, Side, Tab};
pub use crate::steps::StepChoice;
pub use crate::toast::{Toast, ToastKind};
pub use crate::tools::{FileStatus, Solver, Tools, ToolsEvent};
pub use crate::work::Made;
use crate::work::{Opened, Undo};

#[derive(Default)]
pub struct State {
    /// The page stands in another's frame, and keeps no drafts.
    pub is_embedded: bool,
    pub made: Made,
    pub shown: Shown,

    pub results: Results,
    /// The marks of the output in `results`, which follow it when typing pauses.
    pub after: Option<Rc<After>>,
    /// What the test and a hand-written After hide, while metadata is hidden.
    pub hidden: Option<Rc<[Reading; 2]>>,
    pub outline: Option<Rc<[Definition]>>,
    pub pasted: Pasted,
    pub reduction: Option<Rc<Reduction>>,
    pub divergence: Rc<[Option<Divergence>; 2]>,
    /// Empty while they are out of date.
    pub variables: Rc<[Variable]>,
    pub comparison: Option<Result<Rc<Comparison>, String>>,
    pub meaning: Meaning,
    pub graph: Graph,
    pub steps: Option<Result<Rc<Steps>, String>>,
    pub lesson: Option<LessonPane>,
    pub passes: Rc<[Pass]>,
    pub course: Rc<[Chapter]>,

    presentation: Option<Presentation>,
    /// What is in the box of the Passes menu, until it is the line's pipeline.
    pub typed_passes: Option<String>,
    pub popup: Option<Popup>,
    pub toast: Option<Toast>,
    /// Why the address did not open.
    pub bad_link: Option<LinkError>,

    pub tools: Tools,
    pub drafts: Drafts,
    pub share: Share,
    /// The current history entry.
    address: Address,
    awaited: Option<Awaited>,

    scheduler: Scheduler,
    /// Until the first verdict on work that has been opened, and whether a directive failed in that. An edit ends both.
    is_just_opened: bool,
    has_opened_on_failure: bool,
    /// From an edit until typing pauses.
    is_typing: bool,
    /// Whether this version of the text has been looked through for the name of a GPU.
    is_gpu_checked: bool,
    undo: Undo,
    /// Milliseconds since 1970, at this event.
    now: u64,
    effects: Vec<Effect>,
}

/// What the page knows when it starts.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    /// A random number, which tells this tab's saves from those of any other.
    pub tab: u64,
    pub is_embedded: bool,
    /// As in [`Tools`].
    pub is_served: bool,
    pub is_llvm_kept: bool,
    pub is_solver_kept: bool,
}

impl State {
    pub fn new(setup: Setup) -> Self {
        Self {
            is_embedded: setup.is_embedded,
            drafts: Drafts::new(setup.tab),
            tools: Tools::new(setup),
            ..Self::default()
        }
    }

    /// The effects must be carried out in their order, before the next event.
    pub fn update(&mut self, event: Event, now: u64) -> Vec<Effect> {
        self.now = now;
        self.handle(event);
        self.follow_with_link();
        self.run_jobs();
        self.ask_what_is_missing();
        self.post_requests();
        self.follow_with_address();
        self.effects.append(&mut self.drafts.effects);
        self.effects.append(&mut self.scheduler.effects);
        std::mem::take(&mut self.effects)
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Arrived(address) => self.arrive(address),
            Event::Leaving => self.leave(),
            Event::Timer(timer) => self.on_timer(timer),
            Event::Worker(worker, reply) => self.on_reply(worker, reply),
            Event::Editor(editor, event) => self.on_editor(editor, event),
            Event::Consult { ticket, consultation } => self.consult(ticket, consultation),

            Event::Open(text) => {
                self.open_in_new_entry(Opened::own(Work::new(text)));
                self.recognise_text();
            }
            Event::OpenExample(index) => {
                self.open_in_new_entry(Opened::own(examples::EXAMPLES[index].work()))
            }
            Event::OpenPassExample(pass) => self.scheduler.ask(Query::Example(Example::Pass(pass))),
            Event::Rewrite(rewrite) => self.scheduler.ask(Query::Rewrite(rewrite)),
            Event::TypePasses(typed) => self.typed_passes = Some(typed),
            Event::Fix(edit) => self.fix(edit),
            Event::Undo => self.undo(),
            Event::Redo => self.redo(),
            Event::Retry => self.retry(),
            Event::StopReduction => self.stop_reduction(),

            Event::SelectRun(run) => self.select_run(run),
            Event::SelectCheck(index) => self.select_check(index),
            Event::SelectStep(choice) => self.select_step(choice),
            Event::GoTo(offset) => self.put_cursor(Side::Before, Spot::Offset(offset)),
            Event::GoToFunction(lines) => self.go_to_function(lines),
            Event::RevealLine(side, line) => self.reveal_line(side, line),
            Event::ShowPane(pane) => self.show_pane(pane),
            Event::FocusPane(pane) => self.focus_pane(pane),
            Event::ShowTab(tab) => self.show_tab(tab),
            Event::ToggleDiff => self.shown.view.diff ^= true,
            Event::ToggleTerse => self.toggle_terse(),
            Event::ShowPopup(popup) => self.show_popup(popup),
            Event::ShareOnly(function) => self.share.only = function,
            Event::Say(toast) => self.say(toast),

            Event::Attachment(event) => self.on_attachment(event),
            Event::Tools(event) => self.on_tools(event),
            Event::Drafts(event) => self.on_drafts(event),
            Event::Graph(event) => self.on_graph(event),
            Event::Lanes(event) => self.on_lanes(event),
            Event::Lesson(event) => self.on_lesson(event),
            Event::Pasted(event) => self.on_pasted(event),
            Event::Presentation(event) => self.on_presentation(event),
        }
    }

    fn on_timer(&mut self, timer: Timer) {
        match timer {
            Timer::Typing => {
                self.is_typing = false;
                self.save();
            }
            Timer::Link => self.share.is_due = true,
            Timer::Toast => self.toast = None,
            Timer::Watchdog(worker) => self.on_watchdog(worker),
        }
    }

    fn on_editor(&mut self, editor: EditorId, event: EditorEvent) {
        match (editor, event) {
            (EditorId::Test, EditorEvent::Edited { edit, is_whole }) => self.on_test_edited(edit, is_whole),
            (EditorId::OwnAfter, EditorEvent::Edited { edit, .. }) => self.on_after_edited(edit),
            (EditorId::Test, EditorEvent::Moved { line, selected }) => {
                self.shown.view.lines = selected.map(|lines| [lines.first, lines.last]);
                self.select_line(line);
                self.follow_cursor_in_graph(Side::Before, line);
            }
            (EditorId::Output, EditorEvent::Moved { line, .. }) => {
                self.follow_cursor_in_graph(Side::After, line)
            }
            (EditorId::Output, EditorEvent::Picked { line, range }) => self.pick_output(line, range),
            _ => {}
        }
    }

    fn show_popup(&mut self, popup: Option<Popup>) {
        self.popup = popup;
        self.forget_reduction();
        match popup {
            Some(Popup::Share) => self.start_sharing(),
            Some(Popup::Drafts) => self.list_drafts(),
            Some(Popup::Palette | Popup::Passes) if self.passes.is_empty() => {
                self.scheduler.ask(Query::Passes)
            }
            Some(Popup::Lessons) if self.course.is_empty() => self.scheduler.ask(Query::Course),
            _ => {}
        }
    }
}
