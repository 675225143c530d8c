//! The current history entry.

use gloo::utils::{history, window};
use irpad_state::Address;
use wasm_bindgen::JsValue;
use web_sys::{Storage, UrlSearchParams};

/// The parameter of a page that stands in another's frame.
const EMBED: &str = "embed";

/// The parameter with the secret of `irpad serve --tools`, and its key in the tab's storage.
const TOOLS: &str = "tools";

fn parameter(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn is_embedded() -> bool {
    parameter(EMBED).is_some()
}

/// Moves the secret out of the address, which people share, to where only this tab finds it.
pub fn take_secret() {
    if let Some(secret) = parameter(TOOLS) {
        _ = tab_storage().map(|storage| storage.set_item(TOOLS, &secret));
        _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&full_page(&current().fragment)));
    }
}

/// A frame never gets it, as the page around could lead the user to agree unawares.
pub fn secret() -> Option<String> {
    tab_storage().filter(|_| window().top().ok().flatten() == Some(window()))?.get_item(TOOLS).ok()?
}

fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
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
