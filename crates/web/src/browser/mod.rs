//! The page's ties to the browser. Each turns effects into calls, and what comes of those into events.

pub mod address;
pub mod clipboard;
pub mod files;
pub mod focus;
mod keys;
pub mod preferences;
pub mod slides;
pub mod storage;
pub mod timers;
pub mod workers;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::{document, document_element, window};
use irpad_state::{Event, Toast};
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

use crate::{scripts, store};

/// Listens to the whole page for as long as it lives.
pub fn listen() {
    let listen = |target: &EventTarget, name: &'static str, phase, listener: fn(&web_sys::Event)| {
        EventListener::new_with_options(
            target,
            name,
            EventListenerOptions { phase, passive: false },
            listener,
        )
        .forget()
    };
    use EventListenerPhase::{Bubble, Capture};
    listen(&window(), "keydown", Capture, |event| {
        event.dyn_ref().into_iter().for_each(keys::before_the_target)
    });
    listen(&window(), "keydown", Bubble, |event| {
        event.dyn_ref().into_iter().for_each(keys::after_the_target)
    });
    listen(&window(), "popstate", Bubble, |_| store::send(Event::Arrived(address::current())));
    listen(&window(), "beforeunload", Bubble, on_leaving);
    listen(&document(), "visibilitychange", Bubble, on_leaving);
    // Or the browser would leave the page, to show a dropped file.
    listen(&window(), "dragover", Bubble, |event| event.dyn_ref().into_iter().for_each(files::accept_drag));
    listen(&window(), "drop", Bubble, |event| {
        event.dyn_ref().into_iter().for_each(|event| files::take_drop(event, files::open))
    });

    let say_so = || {
        store::send(Event::Say(Toast::problem(
            "A part of the page could not be downloaded. Reload it to try again.",
        )))
    };
    scripts::on_failed_download(Closure::<dyn Fn()>::new(say_so).into_js_value());
}

/// Cancelling the event asks the user to stay.
fn on_leaving(event: &web_sys::Event) {
    store::send(Event::Leaving);
    if storage::take_failed_rescue() {
        event.prevent_default();
    }
}

/// Switches to large type, or back.
pub fn present(is_presenting: bool) {
    _ = document_element().toggle_attribute_with_force("data-presenting", is_presenting);
    focus::first(if is_presenting { ".presenter .forward" } else { "button.present" });
}
