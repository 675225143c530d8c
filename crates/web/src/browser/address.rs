//! The current history entry.

use gloo::utils::{history, window};
use irpad_state::Address;
use wasm_bindgen::JsValue;

/// The parameter of a page that stands in another's frame.
const EMBED: &str = "embed";

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|parameter| parameter.split('=').next() == Some(EMBED))
}

pub fn full_page(fragment: &str) -> String {
    up_to(&['?', '#']) + fragment
}

pub fn embedded(fragment: &str) -> String {
    full_page(&format!("?{EMBED}{fragment}"))
}

pub fn current() -> Address {
    let draft = history().state().ok().and_then(|state| state.as_string());
    Address { fragment: window().location().hash().unwrap_or_default(), draft: draft.unwrap_or_default() }
}

pub fn set(Address { fragment, draft }: &Address) {
    _ = history().replace_state_with_url(&draft.into(), "", Some(&(up_to(&['#']) + fragment)));
}

pub fn push() {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(&up_to(&['#'])));
}

fn up_to(ends: &[char]) -> String {
    let href = window().location().href().unwrap_or_default();
    href.split(ends).next().unwrap_or_default().into()
}
