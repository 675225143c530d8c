//! How this visitor likes the page to look. Each choice is an attribute of the root element, for the CSS.

use gloo::utils::{document_element, window};
use web_sys::Storage;

const THEME: &str = "data-theme";
const WRAP: &str = "data-wrap";

pub fn apply() {
    for name in [THEME, WRAP] {
        if let Some(value) = storage().and_then(|storage| storage.get_item(&key(name)).ok()?) {
            _ = document_element().set_attribute(name, &value);
        }
    }
}

pub fn toggle_theme() {
    let system_is_dark = || {
        window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches())
    };
    let is_dark =
        document_element().get_attribute(THEME).map_or_else(system_is_dark, |theme| theme == "dark");
    set(THEME, if is_dark { "light" } else { "dark" });
}

pub fn wraps() -> bool {
    document_element().get_attribute(WRAP).is_none_or(|wrap| wrap != "off")
}

pub fn toggle_wrap() {
    set(WRAP, if wraps() { "off" } else { "on" });
}

/// Without storage, a choice lasts until the page is closed.
fn set(name: &str, value: &str) {
    _ = document_element().set_attribute(name, value);
    _ = storage().map(|storage| storage.set_item(&key(name), value));
}

fn key(name: &str) -> String {
    format!("irpad-{name}")
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
