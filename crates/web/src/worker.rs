//! A Web Worker that can be ended at any time, and that is started again when it is next needed.
//! Its other side is `www/src/worker.ts`.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use irpad_protocol::message::{Answer, Query, Request};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent, WorkerOptions};
use yew::Callback;

use crate::site;

/// After this long, an answer is not worth waiting for if a newer question is ready.
const SLOW_MS: u32 = 1_000;

/// After this long, and a millisecond more for each kilobyte of the request, the worker counts as stuck.
const STUCK_MS: u32 = 10_000;

/// Something that happened to a worker. Its owner hands it back to [`Worker::hear`].
pub struct Signal {
    /// Tells a signal of the present worker from a late one of its predecessor.
    generation: u32,
    kind: SignalKind,
}

enum SignalKind {
    Answer(Answer),
    /// The worker is downloading, which may take any time, or has just finished.
    Loading(bool),
    Slow,
}

pub struct Worker {
    signals: Callback<Signal>,
    generation: u32,
    thread: Option<Thread>,
    pending: Option<Pending>,
}

/// A request that has not been answered.
struct Pending {
    patience_ms: u32,
    slow: bool,
    timers: Option<[Timeout; 2]>,
}

struct Thread {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Worker {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self { signals, generation: 0, thread: None, pending: None }
    }

    pub fn is_idle(&self) -> bool {
        self.pending.is_none()
    }

    pub fn is_slow(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.slow)
    }

    /// Asks, in place of any request that is still unanswered.
    pub fn ask(&mut self, request: &Request) {
        if self.pending.is_some() || self.thread.is_none() {
            self.end();
            self.thread = self.start(request.query == Query::Report);
        }
        let bytes = request.to_bytes();
        let buffer = Uint8Array::from(&bytes[..]).buffer();
        let post =
            |thread: &Thread| thread.worker.post_message_with_transfer(&buffer, &Array::of1(&buffer)).ok();
        if self.thread.as_ref().and_then(post).is_none() {
            self.signaller().emit(failed("the browser refused to start a worker"));
        }
        self.pending =
            Some(Pending { patience_ms: STUCK_MS + (bytes.len() / 1000) as u32, slow: false, timers: None });
        self.set_watchdog(true);
    }

    pub fn end(&mut self) {
        self.generation += 1;
        (self.thread, self.pending) = (None, None);
    }

    /// The answer to the last request, if this signal brings it. After `Answer::Failed` the worker is gone.
    pub fn hear(&mut self, signal: Signal) -> Option<Answer> {
        if signal.generation != self.generation {
            return None;
        }
        match signal.kind {
            SignalKind::Slow => self.pending.as_mut()?.slow = true,
            SignalKind::Loading(loading) => self.set_watchdog(!loading),
            SignalKind::Answer(answer) => {
                let pending = self.pending.take();
                if let Answer::Failed(_) = answer {
                    self.end();
                }
                return pending.and(Some(answer));
            }
        }
        None
    }

    fn start(&self, is_for_verdicts: bool) -> Option<Thread> {
        let options = WorkerOptions::new();
        options.set_name(if is_for_verdicts { "small-engine" } else { "full-engine" });
        let worker = web_sys::Worker::new_with_options(&site::file("worker.js"), &options).ok()?;
        let signal = self.signaller();
        let on_message = EventListener::new(&worker, "message", move |event| {
            let data = event.unchecked_ref::<MessageEvent>().data();
            signal.emit(match (data.as_bool(), data.as_string()) {
                (Some(loading), _) => SignalKind::Loading(loading),
                (_, Some(cause)) => failed(&cause),
                _ => SignalKind::Answer(Answer::from_bytes(&Uint8Array::new(&data).to_vec())),
            });
        });
        let signal = self.signaller();
        let on_error = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            signal.emit(failed(cause.as_deref().unwrap_or("it could not be loaded")));
        });
        Some(Thread { worker, _listeners: [on_message, on_error] })
    }

    fn set_watchdog(&mut self, on: bool) {
        let signal = self.signaller();
        let Some(pending) = &mut self.pending else { return };
        let after = |delay, kind| {
            let signal = signal.clone();
            Timeout::new(delay, move || signal.emit(kind))
        };
        let stuck = failed(&format!("it gave no answer in {} seconds", pending.patience_ms / 1000));
        pending.timers = on.then(|| [after(SLOW_MS, SignalKind::Slow), after(pending.patience_ms, stuck)]);
    }

    fn signaller(&self) -> Callback<SignalKind> {
        let generation = self.generation;
        self.signals.reform(move |kind| Signal { generation, kind })
    }
}

fn failed(cause: &str) -> SignalKind {
    SignalKind::Answer(Answer::Failed(cause.into()))
}
