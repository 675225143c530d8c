//! The one state, and the loop around it: an event in, its effects out, and then a drawing.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use irpad_state::{Effect, Event, Setup, State, Worker};
use js_sys::{Date, Math};
use yew::html::Scope;
use yew::prelude::*;

use crate::browser::{self, address, preferences, storage, timers, workers};
use crate::{components, editors};

thread_local! {
    static STATE: RefCell<State> = RefCell::new(State::new(setup()));
    /// An effect may cause an event, which must wait for the other effects.
    static WAITING: RefCell<VecDeque<Event>> = RefCell::default();
    static IS_UPDATING: Cell<bool> = Cell::default();
    static ONCE_DRAWN: RefCell<Vec<Effect>> = RefCell::default();
    static APP: RefCell<Option<Scope<App>>> = RefCell::default();
    static REDRAW_VERDICT: RefCell<Callback<()>> = RefCell::default();
}

fn setup() -> Setup {
    Setup {
        tab: (Math::random() * 2f64.powi(53)) as u64,
        is_embedded: address::is_embedded(),
        is_served: address::secret().is_some(),
        is_llvm_kept: preferences::is_downloaded(Worker::Llvm),
        is_solver_kept: preferences::is_downloaded(Worker::Solver),
    }
}

pub fn read<Value>(reader: impl FnOnce(&State) -> Value) -> Value {
    STATE.with_borrow(reader)
}

/// The event has been handled when this returns, unless an effect sent it.
pub fn send(event: Event) {
    WAITING.with_borrow_mut(|waiting| waiting.push_back(event));
    if IS_UPDATING.replace(true) {
        return;
    }
    let mut is_only_typing = true;
    while let Some(event) = WAITING.with_borrow_mut(VecDeque::pop_front) {
        is_only_typing &= matches!(event, Event::Editor(..));
        let effects = STATE.with_borrow_mut(|state| state.update(event, Date::now() as u64));
        effects.into_iter().for_each(carry_out);
    }
    IS_UPDATING.set(false);
    // The rest of the page follows with the report, which is a moment away.
    if is_only_typing && read(State::is_working) {
        REDRAW_VERDICT.with_borrow(|redraw| redraw.emit(()));
    } else {
        redraw();
    }
}

/// Names the one part of the page that a keystroke draws at once.
pub fn on_keystroke(redraw: Callback<()>) {
    REDRAW_VERDICT.set(redraw);
}

/// Several calls in one task make one drawing.
pub fn redraw() {
    APP.with_borrow(|app| app.iter().for_each(|app| app.send_message(())));
}

fn carry_out(effect: Effect) {
    match effect {
        Effect::Post(worker, request) => workers::post(worker, &request),
        Effect::EndWorker(worker) => workers::end(worker),
        Effect::StartTimer(timer, ms) => timers::start(timer, ms),
        Effect::StopTimer(timer) => timers::stop(timer),
        Effect::ListDrafts => storage::list(),
        Effect::Save(save) => storage::save(save),
        Effect::DeleteDraft(id) => storage::delete(&id),
        Effect::Rescue { key, save, replaces } => storage::rescue(&key, &save, replaces.as_deref()),
        Effect::DropRescued(key) => storage::drop_rescued(&key),
        Effect::RememberSolved(title) => preferences::remember_solved(&title),
        Effect::RememberDownload(worker) => preferences::remember_download(worker),
        Effect::PushAddress => address::push(),
        Effect::SetAddress(new) => address::set(&new),
        Effect::Help { ticket, help } => editors::help::deliver(ticket, help),
        Effect::OpenText(editor, text) => editors::get(editor).open(&text),
        Effect::Edit { editor, edits, is_undoable } => {
            editors::get(editor).edit(&irpad_protocol::encode(&edits), is_undoable)
        }
        Effect::Undo(editor) => editors::get(editor).undo(),
        Effect::Redo(editor) => editors::get(editor).redo(),
        Effect::SelectLines(..) | Effect::Reveal(..) | Effect::PutCursor(..) | Effect::FocusPane(_) => {
            ONCE_DRAWN.with_borrow_mut(|effects| effects.push(effect))
        }
    }
}

fn carry_out_once_drawn(effect: Effect) {
    match effect {
        Effect::SelectLines(editor, lines) => editors::get(editor).select_lines(lines.first, lines.last),
        Effect::Reveal(editor, spot) => editors::get(editor).reveal_spot(spot),
        Effect::PutCursor(editor, spot) => editors::get(editor).put_cursor(spot),
        Effect::FocusPane(pane) => browser::focus::pane(pane),
        _ => unreachable!("all others are carried out at once"),
    }
}

#[derive(Default)]
pub struct App {
    painted: editors::Painted,
    was_presenting: bool,
}

impl Component for App {
    type Message = ();
    type Properties = ();

    fn create(ctx: &Context<Self>) -> Self {
        APP.set(Some(ctx.link().clone()));
        Self::default()
    }

    fn view(&self, _: &Context<Self>) -> Html {
        read(components::page)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let is_presenting = read(State::is_presenting);
        if std::mem::replace(&mut self.was_presenting, is_presenting) != is_presenting {
            browser::present(is_presenting);
        }
        read(|state| self.painted.update(state));
        ONCE_DRAWN.take().into_iter().for_each(carry_out_once_drawn);
    }
}
