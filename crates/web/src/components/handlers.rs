//! From the browser's events to the state's.

use irpad_state::Event;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::{Callback, SubmitEvent, TargetCast};

use crate::store;

/// Always sends this event.
pub fn on<Happening>(event: Event) -> Callback<Happening> {
    Callback::from(move |_| store::send(event.clone()))
}

/// Sends only for what means something.
pub fn when<Happening>(meaning: impl Fn(Happening) -> Option<Event> + 'static) -> Callback<Happening> {
    Callback::from(move |happening| meaning(happening).into_iter().for_each(store::send))
}

/// For a `select`, with the chosen option's value.
pub fn on_choice(meaning: fn(String) -> Event) -> Callback<yew::Event> {
    when(move |event: yew::Event| Some(meaning(event.target_unchecked_into::<HtmlSelectElement>().value())))
}

/// For a form of one field, with that field's value.
pub fn on_submit(meaning: fn(String) -> Event) -> Callback<SubmitEvent> {
    when(move |event: SubmitEvent| {
        event.prevent_default();
        let field = event.target_unchecked_into::<web_sys::Element>().first_element_child()?;
        Some(meaning(wasm_bindgen::JsCast::unchecked_into::<HtmlInputElement>(field).value()))
    })
}
