//! Questions beside the verdict: what a word means, where a line came from, what a graph looks like.
//! They share a worker of their own, so they never delay the checks.

use std::collections::VecDeque;

use irpad_protocol::message::{Answer, Query, Request};
use irpad_protocol::permalink::Work;
use yew::Callback;

use crate::worker::{Signal, Worker};

pub struct Question {
    /// A newer question on a topic takes the place of one that still waits.
    pub topic: String,
    pub query: Query,
    /// Gets `None` if the question was replaced, or if the work changed before the answer came.
    pub reply: Callback<Option<Answer>>,
}

pub struct Assistant {
    worker: Worker,
    waiting: VecDeque<Question>,
    /// Absent while the worker is busy with a question that no longer matters.
    asked: Option<Callback<Option<Answer>>>,
}

impl Assistant {
    pub fn new(signals: Callback<Signal>) -> Self {
        Self { worker: Worker::new(signals), waiting: VecDeque::new(), asked: None }
    }

    pub fn want(&mut self, question: Question) {
        if let Some(at) = self.waiting.iter().position(|old| old.topic == question.topic) {
            self.waiting.remove(at).into_iter().for_each(|old| old.reply.emit(None));
        }
        self.waiting.push_back(question);
    }

    /// A question may name a place in the text, so none outlives an edit.
    pub fn work_changed(&mut self) {
        let waiting = self.waiting.drain(..).map(|question| question.reply);
        self.asked.take().into_iter().chain(waiting).for_each(|reply| reply.emit(None));
    }

    pub fn hear(&mut self, signal: Signal) {
        if let Some(answer) = self.worker.hear(signal)
            && let Some(reply) = self.asked.take()
        {
            reply.emit(Some(answer));
        }
    }

    pub fn ask_next(&mut self, work: impl FnOnce() -> Work) {
        if (self.worker.is_idle() || (self.asked.is_none() && self.worker.is_slow()))
            && let Some(Question { query, reply, .. }) = self.waiting.pop_front()
        {
            self.worker.ask(&Request { work: work(), query });
            self.asked = Some(reply);
        }
    }
}
