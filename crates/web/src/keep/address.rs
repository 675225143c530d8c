//! The current history entry: its fragment is a permalink, and its state is the id of a draft.
//! Browsers may refuse a burst of history changes; the next pause in typing tries again.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

/// The query of a page that stands in another's frame.
const EMBED: &str = "?embed";

pub fn is_embedded() -> bool {
    window().location().search().is_ok_and(|query| query == EMBED)
}

pub fn full_page(fragment: &str) -> String {
    up_to(&['?', '#']) + fragment
}

pub fn embedded(fragment: &str) -> String {
    full_page(EMBED) + fragment
}

/// From `#` on.
pub(super) fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|hash| !hash.is_empty())
}

pub(super) fn set_fragment(fragment: &str) {
    let url = up_to(&['#']) + fragment;
    _ = history().replace_state_with_url(&history().state().unwrap_or(JsValue::NULL), "", Some(&url));
}

pub(super) fn draft_id() -> Option<String> {
    history().state().ok()?.as_string()
}

pub(super) fn set_draft_id(id: Option<&str>) {
    _ = history().replace_state(&id.map_or(JsValue::NULL, JsValue::from), "");
}

pub(super) fn push() {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(&up_to(&['#'])));
}

fn up_to(ends: &[char]) -> String {
    let href = window().location().href().unwrap_or_default();
    href.split(ends).next().unwrap_or_default().into()
}
