//! The current history entry: its fragment is a permalink, and its state is the id of a draft.
//! Browsers may refuse a burst of history changes; the next pause in typing tries again.

use gloo::utils::{history, window};
use wasm_bindgen::JsValue;

/// From `#` on.
pub fn fragment() -> Option<String> {
    window().location().hash().ok().filter(|hash| !hash.is_empty())
}

/// Returns the whole address.
pub fn set_fragment(fragment: &str) -> String {
    let url = base() + fragment;
    _ = history().replace_state_with_url(&history().state().unwrap_or(JsValue::NULL), "", Some(&url));
    url
}

pub fn draft_id() -> Option<String> {
    history().state().ok()?.as_string()
}

pub fn set_draft_id(id: Option<&str>) {
    _ = history().replace_state(&id.map_or(JsValue::NULL, JsValue::from), "");
}

pub fn push() {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(&base()));
}

fn base() -> String {
    let href = window().location().href().unwrap_or_default();
    href.split('#').next().unwrap_or_default().into()
}
