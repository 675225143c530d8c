//! Texts from and to the user's files.

use gloo::file::futures::read_as_text;
use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use irpad_protocol::MAX_TEXT_BYTES;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlAnchorElement, HtmlInputElement};
use yew::prelude::*;

use super::Toast;
use crate::app::{Msg, Sender};

/// What to do with a file's text.
pub type Use = fn(String) -> Msg;

pub fn read(file: web_sys::File, purpose: Use, send: &Sender) {
    let (file, send) = (File::from(file), send.clone());
    spawn_local(async move {
        let text = if file.size() > MAX_TEXT_BYTES as u64 {
            Err(format!("it is larger than {} MiB", MAX_TEXT_BYTES >> 20))
        } else {
            read_as_text(&file).await.map_err(|error| error.to_string())
        };
        let refusal =
            |cause| Msg::Toast(Some(Toast::problem(format!("Could not read {}: {cause}.", file.name()))));
        send.emit(text.map_or_else(refusal, purpose));
    });
}

/// Handles a drop of a file, and leaves any other drop alone.
pub fn on_drop(purpose: Use, send: &Sender) -> Callback<DragEvent> {
    let send = send.clone();
    Callback::from(move |event: DragEvent| {
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            read(file, purpose, &send);
        }
    })
}

/// A button that asks for a file.
pub fn chooser(title: &'static str, class: &'static str, purpose: Use, send: &Sender) -> Html {
    let send = send.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            read(file, purpose, &send);
        }
        // So that choosing the same file again is a change.
        input.set_value("");
    };
    html! { <label class={classes!("button", class)}>{ title }<input type="file" class="unseen" {onchange} /></label> }
}

pub fn download(name: &str, text: &str) {
    let Ok(anchor) = document().create_element("a") else { return };
    let anchor: HtmlAnchorElement = anchor.unchecked_into();
    let url = ObjectUrl::from(Blob::new(text));
    anchor.set_href(&url);
    anchor.set_download(name);
    anchor.click();
    // The browser reads the blob some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
