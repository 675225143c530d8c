//! The page's state, and what each message does to it.

mod answers;
mod browser;
mod commands;
mod lessons;
mod meaning;
mod pane;
mod results;
mod view;
mod work;

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use irpad_protocol::message::{Pass, Query, Rewrite};
use irpad_protocol::permalink::{LinkError, Viewpoint, Work};
use irpad_protocol::report::Edit;
use yew::html::Scope;
use yew::prelude::*;

use self::meaning::Meaning;
pub use self::meaning::MeaningMsg;
pub use self::pane::Pane;
use self::results::Results;
use crate::assistant::{Assistant, Question};
use crate::components::{PanelPage, Toast, files};
use crate::editor::{Editor, EditorEvent};
use crate::engine::Engine;
use crate::keep::{Keeper, KeeperEvent, Link, Opened, address};
use crate::marks::{self, Side};
use crate::worker::Signal;
use crate::workspace::Workspace;

/// A longer text takes over a frame to hand to the worker, so that too waits for a pause.
const LONG_TEXT: u32 = 2_000_000;

pub enum Msg {
    /// The address names other work.
    Navigated,
    /// Opens work in the current history entry.
    Arrived(Opened),
    /// Opens work in a new history entry.
    Open(Opened),
    Editor(Side, EditorEvent),
    Engine(Signal),
    Keeper(KeeperEvent),
    Consult(Question),
    Assistant(Signal),
    Look(Viewpoint),
    Paused,
    Retry,
    SelectRun(u32),
    SelectCheck(usize),
    /// Puts the cursor at an offset of the test.
    GoTo(u32),
    RevealLine(Side, u32),
    ShowPane(Pane),
    Focus(Pane),
    ShowDialog(Option<Dialog>),
    ShowPanel(Option<PanelPage>),
    /// Opens a lesson's tab, unless the link names one.
    SuggestPanel(Option<PanelPage>),
    /// A request to the lessons' script, such as "present".
    Lessons(&'static str),
    Step {
        forwards: bool,
    },
    Meaning(MeaningMsg),
    Ask(Query),
    Fix(Edit),
    Undo,
    /// Sets or removes the recording for the selected run.
    Record(Option<String>),
    NameDraft(String),
    Download,
    Toast(Option<Toast>),
    DismissBadLink,
}

/// What components tell the app with.
pub type Sender = Callback<Msg>;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Share,
    Palette,
}

pub struct App {
    send: Sender,
    /// The text lives in this editor alone; `attachments` is the rest of the work.
    test: Editor,
    attachments: Work,
    results: Results,
    engine: Engine,
    assistant: Assistant,
    /// As in [`Workspace`], and whether it has yet to count the latest change.
    revision: u32,
    unsettled: bool,
    keeper: Keeper,
    passes: Rc<Vec<Pass>>,
    is_lesson: bool,
    panel: Option<PanelPage>,
    meaning: Meaning,
    toast: Option<Toast>,
    bad_link: Option<LinkError>,
    dialog: Option<Dialog>,
    is_embedded: bool,
    /// Runs out when typing pauses.
    pause: Option<Timeout>,
    _listeners: [EventListener; 4],
}

impl Component for App {
    type Message = Msg;
    type Properties = ();

    fn create(ctx: &Context<Self>) -> Self {
        let link = ctx.link();
        link.send_message(Msg::Navigated);
        let (test, is_embedded) = (editor(link, Side::Test, "Before"), address::is_embedded());
        Self {
            send: link.callback(|message| message),
            results: Results::new(test.clone(), editor(link, Side::Output, "Output")),
            test,
            attachments: Work::default(),
            engine: Engine::new(link.callback(Msg::Engine)),
            assistant: Assistant::new(link.callback(Msg::Assistant)),
            revision: 0,
            unsettled: false,
            keeper: Keeper::new(link.callback(Msg::Keeper)),
            passes: Rc::default(),
            is_lesson: false,
            panel: Some(PanelPage::Problems).filter(|_| !is_embedded),
            meaning: Meaning::new(link),
            toast: None,
            bad_link: None,
            dialog: None,
            is_embedded,
            pause: None,
            _listeners: browser::listen(link),
        }
    }

    fn update(&mut self, ctx: &Context<Self>, message: Msg) -> bool {
        match message {
            Msg::Navigated => {
                self.keeper.save(|| self.work());
                ctx.link().send_future(async { Msg::Arrived(Opened::from_address().await) });
            }
            Msg::Arrived(opened) => self.open(opened),
            Msg::Open(opened) => {
                self.keeper.save(|| self.work());
                self.keeper.turn_page();
                self.open(opened);
            }
            Msg::Editor(side, EditorEvent::Hovered(offset)) => {
                self.results.hover(side, offset);
                return false;
            }
            Msg::Editor(_, EditorEvent::Edited { wholly }) => self.edited(wholly),
            Msg::Editor(_, EditorEvent::CursorOnLine(line)) => self.cursor_moved(line),
            Msg::Editor(_, EditorEvent::PickedLine(line)) => self.picked_output(line),
            Msg::Engine(signal) => self.engine.hear(signal).into_iter().for_each(|heard| self.heard(heard)),
            Msg::Keeper(event) => self.keeper.hear(event, || work(&self.test, &self.attachments)),
            Msg::Consult(question) => {
                self.assistant.want(question);
                self.assistant.ask_next(|| work(&self.test, &self.attachments));
                return false;
            }
            Msg::Assistant(signal) => {
                self.assistant.hear(signal);
                self.assistant.ask_next(|| work(&self.test, &self.attachments));
                return false;
            }
            Msg::Look(view) => self.look(view),
            Msg::Paused => self.keep(),
            Msg::Retry => self.rerun(),
            Msg::SelectRun(run) => self.select_run(run),
            Msg::SelectCheck(index) => self.results.select_check(index),
            Msg::GoTo(offset) => {
                self.show_pane(Pane::Before);
                self.once_drawn(move |test, _| test.focus_at(offset));
            }
            Msg::RevealLine(side, line) => {
                self.show_pane(if side == Side::Test { Pane::Before } else { Pane::After });
                self.once_drawn(move |test, output| {
                    if side == Side::Test { test } else { output }.reveal(line)
                });
            }
            Msg::ShowPane(pane) => self.show_pane(pane),
            Msg::Focus(pane) => {
                self.show_pane(pane);
                self.once_drawn(move |_, _| pane.focus());
            }
            Msg::ShowDialog(dialog) => self.show_dialog(dialog),
            Msg::ShowPanel(page) => self.show_panel(page),
            Msg::SuggestPanel(page) if self.attachments.view.panel.is_none() => self.show_panel(page),
            Msg::SuggestPanel(_) => {}
            Msg::Lessons(request) => self.call_lessons(request),
            Msg::Step { forwards } => self.step(forwards),
            Msg::Meaning(message) => self.update_meaning(message),
            Msg::Ask(query) => self.engine.want(query),
            Msg::Fix(edit) if self.results.current => self.test.apply(&[edit]),
            Msg::Fix(_) => {}
            Msg::Undo => self.test.undo(),
            Msg::Record(output) => self.record(output),
            Msg::NameDraft(name) => {
                self.keeper.name_draft(name);
                self.keep();
            }
            Msg::Download => files::download(irpad_protocol::TEST_FILE, &self.test.text()),
            Msg::Toast(toast) => self.toast = toast,
            Msg::DismissBadLink => self.bad_link = None,
        }
        // Until the first verdict, saving waits and the pause goes on.
        if self.pause.is_none() || self.revision == 0 || self.test.length() < LONG_TEXT {
            self.engine.ask_next(|| work(&self.test, &self.attachments));
        }
        self.ask_runner();
        self.settle();
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        self.page()
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if self.is_lesson {
            self.call_lessons("show");
        }
    }
}

impl App {
    fn work(&self) -> Work {
        work(&self.test, &self.attachments)
    }

    fn workspace(&self) -> Workspace {
        Workspace {
            test: self.test.clone(),
            output: self.results.output.clone(),
            report: self.results.report.clone(),
            revision: self.revision,
            view: self.attachments.view.clone(),
            send: self.send.clone(),
        }
    }

    fn picked_output(&mut self, line: u32) {
        match self.results.check_on_output_line(line) {
            Some(index) => self.results.select_check(index),
            None if self.results.stale => {}
            None => self.engine.want(Query::Rewrite(Rewrite::AddCheck { output_line: line })),
        }
    }

    fn show_dialog(&mut self, dialog: Option<Dialog>) {
        self.dialog = dialog;
        match dialog {
            Some(Dialog::Share) if self.pause.is_some() || self.keeper.link == Link::Pending => {
                self.keeper.link = Link::Pending;
                self.keep();
            }
            Some(Dialog::Palette) => self.engine.want(Query::Passes),
            _ => {}
        }
    }
}

fn work(test: &Editor, attachments: &Work) -> Work {
    Work { text: test.text(), ..attachments.clone() }
}

fn editor(link: &Scope<App>, side: Side, label: &str) -> Editor {
    let (listener, describer) = (link.clone(), link.clone());
    let describe = move |offset| {
        let app = describer.get_component()?;
        marks::describe(&app.results.report, side, offset).filter(|_| app.results.current)
    };
    Editor::new(
        label,
        side == Side::Test,
        move |event| listener.send_message(Msg::Editor(side, event)),
        describe,
    )
}
