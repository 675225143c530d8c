//! What this browser remembers apart from drafts: how the visitor likes the page, and which lessons they have solved.
//! Without storage, a choice lasts until the page is closed.

use gloo::utils::{document_element, window};
use irpad_state::Worker;

use super::storage::local;
use crate::store;

/// Each is an attribute of the root element, for the CSS and the scripts.
pub struct Preference {
    attribute: &'static str,
    key: &'static str,
}

const THEME: Preference = Preference { attribute: "data-theme", key: "irpad-data-theme" };
pub const WRAP: Preference = Preference { attribute: "data-wrap", key: "irpad-data-wrap" };
pub const SCROLL_TOGETHER: Preference = Preference { attribute: "data-sync", key: "irpad-sync" };

impl Preference {
    pub fn is_on(&self) -> bool {
        self.value().is_none_or(|value| value != "off")
    }

    pub fn toggle(&self) {
        self.set(if self.is_on() { "off" } else { "on" });
    }

    fn value(&self) -> Option<String> {
        document_element().get_attribute(self.attribute)
    }

    fn set(&self, value: &str) {
        _ = document_element().set_attribute(self.attribute, value);
        keep(self.key, value);
        store::redraw();
    }
}

pub fn apply() {
    for Preference { attribute, key } in [THEME, WRAP, SCROLL_TOGETHER] {
        _ = kept(key).map(|value| document_element().set_attribute(attribute, &value));
    }
}

pub fn toggle_theme() {
    let is_system_dark = || {
        window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches())
    };
    let is_dark = THEME.value().map_or_else(is_system_dark, |theme| theme == "dark");
    THEME.set(if is_dark { "light" } else { "dark" });
}

pub fn remember_download(worker: Worker) {
    keep(&download_key(worker), "kept");
}

pub fn is_downloaded(worker: Worker) -> bool {
    kept(&download_key(worker)).is_some()
}

fn download_key(worker: Worker) -> String {
    format!("irpad-{worker:?}")
}

pub fn remember_solved(title: &str) {
    keep(&solved_key(title), "1");
}

pub fn is_solved(title: &str) -> bool {
    kept(&solved_key(title)).is_some()
}

fn solved_key(title: &str) -> String {
    format!("irpad.solved.{title}")
}

fn keep(key: &str, value: &str) {
    _ = local().map(|local| local.set_item(key, value));
}

fn kept(key: &str) -> Option<String> {
    local()?.get_item(key).ok()?
}
