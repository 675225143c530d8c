//! The keys that work all over the page.

use irpad_state::{Event, GraphEvent, Popup, PresentationEvent, State};
use web_sys::Element;
use yew::prelude::*;

use crate::components::on;
use crate::{commands, shortcuts, store};

const USES_ARROWS: &str = "input, textarea, select, [contenteditable], [role=separator], [role=tab]";

/// A clicker sends the page keys, so those move a presentation on wherever the focus is.
pub fn before_the_target(event: &KeyboardEvent) {
    // A key that is meant for a dialog which has yet to be drawn must not change the test.
    if store::read(|state| state.popup.is_some_and(Popup::is_dialog)) && is_within(event, ".editor") {
        event.prevent_default();
        return event.stop_propagation();
    }
    let is_modified = event.alt_key() || event.ctrl_key() || event.meta_key() || event.shift_key();
    if is_modified || store::read(|state| !state.is_presenting() || state.popup.is_some()) {
        return;
    }
    let step = match event.key().as_str() {
        "PageDown" => PresentationEvent::Forward,
        "PageUp" => PresentationEvent::Back,
        "ArrowRight" if !is_within(event, USES_ARROWS) => PresentationEvent::Forward,
        "ArrowLeft" if !is_within(event, USES_ARROWS) => PresentationEvent::Back,
        _ => return,
    };
    event.prevent_default();
    event.stop_propagation();
    super::slides::send(step);
}

/// A dialog keeps its keys, and so does whatever has used one.
pub fn after_the_target(event: &KeyboardEvent) {
    if event.default_prevented() || store::read(|state| state.popup.is_some_and(Popup::is_dialog)) {
        return;
    }
    if event.key() == "Escape" {
        return store::read(escape).into_iter().for_each(store::send);
    }
    let Some(keys) = shortcuts::pressed(event) else { return };
    // A field has a history of its own.
    let is_in_field = is_within(event, "textarea, input:not([type=range], [type=file])");
    let command = match keys.as_str() {
        "Mod-z" if !is_in_field => Some(on(Event::Undo)),
        "Mod-Shift-z" | "Mod-y" if !is_in_field => Some(on(Event::Redo)),
        _ => store::read(|state| commands::with_keys(state, &keys)),
    };
    if let Some(command) = command {
        event.prevent_default();
        command.emit(());
    }
}

/// It closes the innermost thing that is open.
fn escape(state: &State) -> Option<Event> {
    if state.popup.is_some() {
        Some(Event::ShowPopup(None))
    } else if state.is_graph_enlarged() {
        Some(Event::Graph(GraphEvent::Enlarge(false)))
    } else {
        state.is_presenting().then_some(Event::Presentation(PresentationEvent::Leave))
    }
}

fn is_within(event: &KeyboardEvent, selector: &str) -> bool {
    event.target_dyn_into::<Element>().is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}
