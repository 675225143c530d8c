//! A passing message at the foot of the page. The next edit ends it.

use crate::{Effect, State, Timer};

#[derive(Clone, Debug, PartialEq)]
pub struct Toast {
    pub text: String,
    pub kind: ToastKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToastKind {
    Info,
    Problem,
    /// It is about the last change, and offers to take that back.
    Undoable,
}

impl Toast {
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: ToastKind::Info }
    }

    pub fn problem(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: ToastKind::Problem }
    }

    pub(crate) fn undoable(text: impl Into<String>) -> Self {
        Self { text: text.into(), kind: ToastKind::Undoable }
    }
}

impl State {
    pub(crate) fn say(&mut self, toast: Toast) {
        let shown_ms = if toast.kind == ToastKind::Info { 5_000 } else { 12_000 };
        self.toast = Some(toast);
        self.effects.push(Effect::StartTimer(Timer::Toast, shown_ms));
    }
}
