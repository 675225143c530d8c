//! The page's state, and what each message does to it.

mod commands;
mod lessons;
mod meaning;
mod pane;
mod results;
mod view;

use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use irpad_protocol::message::{Answer, Pass, Query, Rewrite, Rewritten};
use irpad_protocol::permalink::{LinkError, Recording, Viewpoint, Work};
use irpad_protocol::report::{Edit, RecordingState};
use wasm_bindgen::JsCast;
use yew::html::Scope;
use yew::prelude::*;

use self::meaning::Meaning;
pub use self::meaning::MeaningMsg;
pub use self::pane::Pane;
use self::results::Results;
use crate::assistant::{Assistant, Question};
use crate::components::{PanelPage, Toast, files};
use crate::editor::{Editor, EditorEvent, assist_editors};
use crate::engine::{Engine, Heard};
use crate::keep::{Keeper, KeeperEvent, Link, Opened, address, drafts};
use crate::marks::{self, Side};
use crate::site;
use crate::worker::Signal;
use crate::workspace::Workspace;

/// How long typing must pause before the draft and the address follow.
const PAUSE_MS: u32 = 300;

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
            _listeners: listen_to_browser(link),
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
        if self.pause.is_none() || self.test.length() < LONG_TEXT {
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

    fn look(&mut self, view: Viewpoint) {
        self.attachments.view = view;
        self.keeper.changed();
        self.keep_after_pause();
    }

    fn settle(&mut self) {
        if self.unsettled && self.results.current && self.pause.is_none() {
            (self.revision, self.unsettled) = (self.revision + 1, false);
            if self.revision == 1 {
                let ask = self.workspace().for_script(Query::Editing);
                assist_editors(ask, &self.test, &self.results.output, &self.meaning.own_after);
            }
            if self.revision == 1 && !self.is_embedded {
                site::keep_for_offline_use();
            }
        }
    }

    fn open(&mut self, Opened { mut work, draft, bad_link }: Opened) {
        self.notice_lesson(&work.text, true);
        self.test.open(&std::mem::take(&mut work.text));
        self.meaning.opened(work.after.as_deref());
        let implied = work.lanes.as_ref().map(|_| PanelPage::Lanes).or(self.panel);
        self.panel = work.view.panel.as_deref().map_or(implied, PanelPage::named);
        self.attachments = work;
        self.bad_link = bad_link;
        self.toast = None;
        self.keeper.opened(draft);
        self.engine.forget();
        self.results.clear();
        if let Some([first, last]) = self.attachments.view.lines {
            self.results.stay_in_place();
            self.test.select_lines(first, last);
        }
        self.rerun();
        // A damaged link stays in the address until there is new work, for the visitor to compare.
        self.pause = None;
        if bad_link.is_none() {
            self.keep_after_pause();
        }
    }

    fn edited(&mut self, wholly: bool) {
        if wholly {
            self.notice_lesson(&self.test.text(), true);
            self.attachments.run = None;
            self.results.start_over();
        }
        // An offer to undo holds only for the edit that it came with.
        self.toast = self.toast.take().and_then(Toast::after_edit);
        self.keeper.edited();
        self.rerun();
        self.keep_after_pause();
    }

    fn rerun(&mut self) {
        self.results.current = false;
        self.engine.work_changed();
        self.meaning.work_changed();
        self.assistant.work_changed();
        self.unsettled = true;
    }

    fn keep_after_pause(&mut self) {
        let send = self.send.clone();
        self.pause = Some(Timeout::new(PAUSE_MS, move || send.emit(Msg::Paused)));
    }

    fn keep(&mut self) {
        self.pause = None;
        let work = self.work();
        self.notice_lesson(&work.text, false);
        self.keeper.save(|| work.clone());
        // A link takes the full engine, whose download must not slow the first verdict's.
        if self.revision > 0 || self.results.current {
            self.keeper.update_link(work);
        } else {
            self.keep_after_pause();
        }
    }

    fn heard(&mut self, Heard { query, answer, current }: Heard) {
        match answer {
            Answer::Report(report) => {
                if current && self.attachments.passes != report.implied_passes {
                    self.attachments.passes = report.implied_passes.clone();
                    self.keeper.changed();
                    self.keep_after_pause();
                }
                self.results.show(*report, current);
            }
            Answer::Passes(passes) => self.passes = Rc::new(passes),
            Answer::Rewritten(_) if !current => self.engine.want(query),
            Answer::Rewritten(Ok(rewritten)) => self.rewritten(&query, rewritten),
            Answer::Rewritten(Err(reason)) => self.toast = Some(Toast::problem(reason)),
            Answer::Failed(cause) if query != Query::Report => {
                self.toast = Some(Toast::problem(format!("The engine stopped: {cause}")));
            }
            Answer::Failed(cause) if current => self.results.fail(cause),
            _ => {}
        }
    }

    fn rewritten(&mut self, query: &Query, Rewritten { edits, warnings }: Rewritten) {
        let Some(first) = edits.first() else {
            return self.toast = Some(Toast::info("There is nothing to change."));
        };
        self.test.apply(&edits);
        self.toast = match query {
            Query::UpdateChecks => {
                let warning =
                    warnings.first().map(|warning| format!(" Note: {warning}.")).unwrap_or_default();
                Some(Toast::undoable(format!("The checks are updated.{warning}")))
            }
            Query::Rewrite(Rewrite::AddCheck { .. }) => {
                self.test.reveal(self.test.line_at(first.range.from));
                Some(Toast::undoable("A check is added."))
            }
            _ => None,
        };
    }

    fn select_run(&mut self, run: u32) {
        self.attachments.run = Some(run);
        self.results.start_over();
        self.keeper.changed();
        self.rerun();
        self.keep_after_pause();
    }

    /// The view follows the cursor to a directive of another run.
    fn cursor_moved(&mut self, line: u32) {
        if let Some(run) = self.results.other_run_at(line) {
            self.select_run(run);
        }
        self.results.select_line(line);
        let lines = self.test.selected_lines();
        if lines != self.attachments.view.lines {
            self.look(Viewpoint { lines, ..self.attachments.view.clone() });
        }
    }

    fn picked_output(&mut self, line: u32) {
        match self.results.check_on_output_line(line) {
            Some(index) => self.results.select_check(index),
            None if self.results.stale => {}
            None => self.engine.want(Query::Rewrite(Rewrite::AddCheck { output_line: line })),
        }
    }

    fn record(&mut self, output: Option<String>) {
        let Some(foreign) = &self.results.report.view.foreign else { return };
        let Some((command, input)) = foreign.key.clone() else { return };
        let recordings = &mut self.attachments.recordings;
        let shown = match foreign.recording {
            RecordingState::Current(index) | RecordingState::OutOfDate(index) if self.results.current => {
                recordings.get(index as usize).map(|recording| recording.command.clone())
            }
            _ => None,
        };
        recordings.retain(|old| old.command != command && Some(&old.command) != shown.as_ref());
        recordings.extend(output.map(|output| Recording { command, input, output, failure: None }));
        self.keeper.edited();
        // The view stays on this run, even if it now passes and another does not.
        self.select_run(self.results.report.selected);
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

    fn pane(&self) -> Pane {
        Pane::named(self.attachments.view.pane.as_deref(), self.is_lesson)
    }

    fn show_pane(&mut self, pane: Pane) {
        if pane != self.pane() {
            let pane = (pane != Pane::named(None, self.is_lesson)).then(|| pane.name().into());
            self.look(Viewpoint { pane, ..self.attachments.view.clone() });
        }
    }

    /// An editor can take the focus and scroll only when its pane is in sight.
    fn once_drawn(&self, act: impl FnOnce(&Editor, &Editor) + 'static) {
        let (test, output) = (self.test.clone(), self.results.output.clone());
        Timeout::new(0, move || act(&test, &output)).forget();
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

fn listen_to_browser(link: &Scope<App>) -> [EventListener; 4] {
    let (navigating, leaving, typing) = (link.clone(), link.clone(), link.clone());
    let on_key = move |event: &Event| {
        let command = event.dyn_ref().and_then(|event| typing.get_component()?.shortcut(event));
        if let Some(command) = command {
            event.prevent_default();
            command.emit(());
        }
    };
    // A message might be handled too late. Cancelling the event asks the user to stay.
    let on_leave = move |event: &Event| {
        if let Some(app) = leaving.get_component() {
            app.keeper.save(|| app.work());
        }
        if drafts::rescue().is_err() {
            event.prevent_default();
        }
    };
    let cancellable = EventListenerOptions::enable_prevent_default();
    [
        EventListener::new_with_options(&document(), "keydown", cancellable, on_key),
        EventListener::new(&window(), "popstate", move |_| navigating.send_message(Msg::Navigated)),
        EventListener::new_with_options(&window(), "beforeunload", cancellable, on_leave.clone()),
        EventListener::new_with_options(&document(), "visibilitychange", cancellable, on_leave),
    ]
}
