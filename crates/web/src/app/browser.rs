//! Events of the whole page: keys, the history, and leaving.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use yew::html::Scope;
use yew::prelude::*;

use super::{App, Msg};
use crate::keep::drafts;

pub(super) fn listen(link: &Scope<App>) -> [EventListener; 4] {
    let (navigating, leaving, typing) = (link.clone(), link.clone(), link.clone());
    let on_key = move |event: &Event| {
        let command = event.dyn_ref().and_then(|event| typing.get_component()?.shortcut(event));
        if let Some(command) = command {
            event.prevent_default();
            command.emit(());
        }
    };
    // A message might be handled too late. Cancelling the event asks the user to stay.
    let on_leave = move |event: &Event| {
        if let Some(app) = leaving.get_component() {
            app.keeper.save(|| app.work());
        }
        if drafts::rescue().is_err() {
            event.prevent_default();
        }
    };
    let cancellable = EventListenerOptions::enable_prevent_default();
    [
        EventListener::new_with_options(&document(), "keydown", cancellable, on_key),
        EventListener::new(&window(), "popstate", move |_| navigating.send_message(Msg::Navigated)),
        EventListener::new_with_options(&window(), "beforeunload", cancellable, on_leave.clone()),
        EventListener::new_with_options(&document(), "visibilitychange", cancellable, on_leave),
    ]
}
