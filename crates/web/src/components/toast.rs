//! A passing message at the foot of the page.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::app::{Msg, Sender};

#[derive(Clone, PartialEq)]
pub struct Toast {
    text: AttrValue,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Info,
    Problem,
    /// `announced` is set once the edit that it offers to undo has been heard of.
    Undoable {
        announced: bool,
    },
}

impl Toast {
    pub fn info(text: impl Into<AttrValue>) -> Self {
        Self { text: text.into(), kind: Kind::Info }
    }

    pub fn problem(text: impl Into<AttrValue>) -> Self {
        Self { text: text.into(), kind: Kind::Problem }
    }

    pub fn undoable(text: impl Into<AttrValue>) -> Self {
        Self { text: text.into(), kind: Kind::Undoable { announced: false } }
    }

    /// An edit ends a toast, unless it is the edit that the toast is about.
    pub fn after_edit(self) -> Option<Self> {
        (self.kind == Kind::Undoable { announced: false })
            .then_some(Self { kind: Kind::Undoable { announced: true }, ..self })
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub toast: Option<Toast>,
    pub send: Sender,
}

#[function_component]
pub fn ToastView(Props { toast, send }: &Props) -> Html {
    let dismiss = send.clone();
    use_effect_with(toast.clone(), |toast| {
        let shown_ms = |toast: &Toast| if toast.kind == Kind::Problem { 12_000 } else { 5_000 };
        let timer =
            toast.as_ref().map(|toast| Timeout::new(shown_ms(toast), move || dismiss.emit(Msg::Toast(None))));
        || drop(timer)
    });
    html! {
        <div class="toasts" aria-live="polite">
            if let Some(toast) = toast {
                <div class="toast">
                    { &toast.text }
                    if let Kind::Undoable { .. } = toast.kind {
                        <button onclick={send.reform(|_| Msg::Undo)}>{ "Undo" }</button>
                    }
                </div>
            }
        </div>
    }
}
