//! A Web Worker that can be ended at any time, and that is started again when it is next needed.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use irpad_protocol::message::{Answer, Request, VERSION_MISMATCH};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, MessageEvent};
use yew::Callback;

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
    Slow,
}

pub struct Worker {
    signals: Callback<Signal>,
    generation: u32,
    thread: Option<Thread>,
    state: State,
}

enum State {
    Idle,
    /// Holds the request that waits for the worker to load.
    Starting(Vec<u8>),
    Busy {
        slow: bool,
        _timers: [Timeout; 2],
    },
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
        Self { signals, generation: 0, thread: None, state: State::Idle }
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.state, State::Idle)
    }

    pub fn is_slow(&self) -> bool {
        matches!(self.state, State::Busy { slow: true, .. })
    }

    /// Asks, in place of any request that is still unanswered.
    pub fn ask(&mut self, request: &Request) {
        let bytes = request.to_bytes();
        match self.state {
            State::Starting(_) => self.state = State::Starting(bytes),
            State::Idle if self.thread.is_some() => self.post(&bytes),
            State::Idle | State::Busy { .. } => {
                self.end();
                self.state = State::Starting(bytes);
                self.start();
            }
        }
    }

    pub fn end(&mut self) {
        self.generation += 1;
        self.thread = None;
        self.state = State::Idle;
    }

    /// The answer to the last request, if this signal brings it. After `Answer::Failed` the worker is gone.
    pub fn hear(&mut self, signal: Signal) -> Option<Answer> {
        if signal.generation != self.generation {
            return None;
        }
        match (signal.kind, &mut self.state) {
            (SignalKind::Slow, State::Busy { slow, .. }) => *slow = true,
            (SignalKind::Answer(Answer::Ready), State::Starting(bytes)) => {
                let bytes = std::mem::take(bytes);
                self.post(&bytes);
            }
            (SignalKind::Answer(failure @ Answer::Failed(_)), state) => {
                let was_asked = !matches!(state, State::Idle);
                self.end();
                return was_asked.then_some(failure);
            }
            (SignalKind::Answer(answer), State::Busy { .. }) => {
                self.state = State::Idle;
                return Some(answer);
            }
            _ => {}
        }
        None
    }

    fn start(&mut self) {
        let Ok(worker) = web_sys::Worker::new("worker.js") else {
            return self.signaller().emit(failed("the browser refused to start a worker"));
        };
        let signal = self.signaller();
        let on_message = EventListener::new(&worker, "message", move |event| {
            let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
            let unreadable = || failed(VERSION_MISMATCH);
            signal.emit(Answer::from_bytes(&bytes).map_or_else(unreadable, SignalKind::Answer));
        });
        let signal = self.signaller();
        let on_error = EventListener::new(&worker, "error", move |event| {
            let cause = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            signal.emit(failed(cause.as_deref().unwrap_or("it could not be loaded")));
        });
        self.thread = Some(Thread { worker, _listeners: [on_message, on_error] });
    }

    fn post(&mut self, bytes: &[u8]) {
        let Some(thread) = &self.thread else { return };
        let buffer = Uint8Array::from(bytes).buffer();
        // Were this to fail, the watchdog would notice.
        _ = thread.worker.post_message_with_transfer(&buffer, &Array::of1(&buffer));
        let after = |delay, kind| {
            let signal = self.signaller();
            Timeout::new(delay, move || signal.emit(kind))
        };
        let patience = STUCK_MS + (bytes.len() / 1000) as u32;
        let stuck = failed(&format!("it gave no answer in {} seconds", patience / 1000));
        self.state =
            State::Busy { slow: false, _timers: [after(SLOW_MS, SignalKind::Slow), after(patience, stuck)] };
    }

    fn signaller(&self) -> Callback<SignalKind> {
        let generation = self.generation;
        self.signals.reform(move |kind| Signal { generation, kind })
    }
}

fn failed(cause: &str) -> SignalKind {
    SignalKind::Answer(Answer::Failed(cause.into()))
}
