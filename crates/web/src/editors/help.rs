//! The editors' questions, as promises. The other side is `www/src/editing/service.ts`.

use std::cell::{Cell, RefCell};

use irpad_protocol::editing::{EditorId, Help};
use irpad_state::Event;
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use super::get;
use crate::{scripts, store};

struct Promised {
    ticket: u32,
    resolve: Function,
    reject: Function,
}

thread_local! {
    static PROMISED: RefCell<Vec<Promised>> = RefCell::default();
    static LAST_TICKET: Cell<u32> = Cell::default();
}

/// Loads hover, completion and the like.
pub fn start() {
    let ask = Closure::<dyn Fn(String) -> Promise>::new(ask).into_js_value();
    scripts::assist_editors(
        ask,
        &get(EditorId::Test),
        &get(EditorId::Output),
        &get(EditorId::OwnAfter),
        [EditorId::Step, EditorId::Compared].map(get).into(),
    );
}

fn ask(consultation: String) -> Promise {
    let ticket = LAST_TICKET.get() + 1;
    LAST_TICKET.set(ticket);
    let promise = Promise::new(&mut |resolve, reject| {
        PROMISED.with_borrow_mut(|all| all.push(Promised { ticket, resolve, reject }))
    });
    let consultation = irpad_protocol::decode(&consultation).expect("the script is of this build");
    store::send(Event::Consult { ticket, consultation });
    promise
}

pub fn deliver(ticket: u32, help: Option<Result<Help, String>>) {
    let promised =
        PROMISED.with_borrow_mut(|all| Some(all.remove(all.iter().position(|one| one.ticket == ticket)?)));
    let Some(Promised { resolve, reject, .. }) = promised else { return };
    _ = match help {
        Some(Ok(help)) => resolve.call1(&JsValue::NULL, &irpad_protocol::encode(&help).into()),
        Some(Err(sentence)) => reject.call1(&JsValue::NULL, &sentence.into()),
        None => resolve.call0(&JsValue::NULL),
    };
}
