//! Decides what the worker is asked next. Questions wait here without the text, which is fetched at the
//! moment of asking: so the newest edit wins, and keystrokes that come faster than answers cost nothing.

use std::collections::VecDeque;

use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use yew::Callback;

use crate::worker::{Signal, Worker};

pub struct Engine {
    worker: Worker,
    waiting: VecDeque<Query>,
    asked: Option<Query>,
    /// Whether the work has changed since the question in `asked` was put.
    outdated: bool,
}

pub struct Heard {
    pub query: Query,
    pub answer: Answer,
    /// Whether the answer is about the work as it is now.
    pub current: bool,
}

impl Engine {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self { worker: Worker::new(signals), waiting: VecDeque::new(), asked: None, outdated: false }
    }

    pub fn work_changed(&mut self) {
        self.outdated = true;
        self.want(Query::Report);
    }

    /// The work has changed, but nothing is asked about it yet.
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    /// As [`Self::ask_next`], with this question and no other waiting.
    pub fn ask_only(&mut self, query: Query, work: impl FnOnce() -> Work) {
        self.waiting = [query].into();
        self.ask_next(work);
    }

    /// Another test is open, so nothing that was asked still matters.
    pub fn forget(&mut self) {
        self.waiting.clear();
        self.asked = None;
    }

    pub fn want(&mut self, query: Query) {
        if !self.waiting.contains(&query) {
            self.waiting.push_back(query);
        }
    }

    /// Asks the next question if the worker is free, or is slow over a text that has since changed.
    pub fn ask_next(&mut self, work: impl FnOnce() -> Work) {
        let superseded = self.outdated && self.worker.is_slow();
        if (self.worker.is_idle() || superseded)
            && let Some(query) = self.waiting.pop_front()
        {
            self.worker.ask(&Request { work: work(), query: query.clone() });
            self.asked = Some(query);
            self.outdated = false;
        }
    }

    pub fn hear(&mut self, signal: Signal) -> Option<Heard> {
        let answer = self.worker.hear(signal)?;
        Some(Heard { query: self.asked.take()?, answer, current: !self.outdated })
    }
}
