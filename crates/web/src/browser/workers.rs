//! The Web Workers. Each starts with its first request. Their other sides are in `www/src/workers`.

use std::cell::RefCell;

use gloo::events::EventListener;
use irpad_protocol::message::{Answer, Reply};
use irpad_state::{Event, Worker};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, WorkerOptions};

use crate::{scripts, store};

struct Thread {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

thread_local! {
    static THREADS: RefCell<[Option<Thread>; Worker::ALL.len()]> = RefCell::default();
}

/// As bytes, a long request is handed over and not copied.
pub fn post(worker: Worker, request: &str) {
    let buffer = Uint8Array::from(request.as_bytes()).buffer();
    let posted = THREADS.with_borrow_mut(|threads| {
        let thread = &mut threads[worker as usize];
        *thread = thread.take().or_else(|| start(worker));
        thread.as_ref()?.worker.post_message_with_transfer(&buffer, &Array::of1(&buffer)).ok()
    });
    if posted.is_none() {
        store::send(Event::Worker(worker, failed("the browser refused to start a worker".into())));
    }
}

pub fn end(worker: Worker) {
    if let Some(thread) = THREADS.with_borrow_mut(|threads| threads[worker as usize].take()) {
        thread.worker.terminate();
    }
}

fn start(kind: Worker) -> Option<Thread> {
    let secret = super::address::secret().unwrap_or_default();
    let (script, name) = match kind {
        Worker::Verdicts => ("engine-worker.js", "small-engine"),
        Worker::Views | Worker::Meaning => ("engine-worker.js", "full-engine"),
        Worker::Layout => ("layout-worker.js", ""),
        Worker::Llvm => ("llvm-worker.js", ""),
        Worker::Solver => ("solver-worker.js", ""),
        Worker::Explorer => ("explorer-worker.js", ""),
        Worker::Served | Worker::Files | Worker::Session => ("served-worker.js", &*secret),
    };
    let options = WorkerOptions::new();
    options.set_name(name);
    let worker = web_sys::Worker::new_with_options(&scripts::site_file(script), &options).ok()?;
    let on_message = EventListener::new(&worker, "message", move |event| {
        let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
        let reply = str::from_utf8(&bytes).ok().and_then(irpad_protocol::decode);
        store::send(Event::Worker(
            kind,
            reply.unwrap_or_else(|| failed("its answer could not be read".into())),
        ));
    });
    // A script that does not arrive gives a plain event, and one that throws gives an `ErrorEvent`.
    let on_error = EventListener::new(&worker, "error", move |event| {
        let thrown = event.dyn_ref::<ErrorEvent>().map(|error| failed(error.message()));
        store::send(Event::Worker(
            kind,
            thrown.unwrap_or_else(|| Reply::NotDownloaded(format!("{script} did not arrive"))),
        ));
    });
    Some(Thread { worker, _listeners: [on_message, on_error] })
}

fn failed(cause: String) -> Reply {
    Reply::Answer(Answer::Failed(cause))
}
