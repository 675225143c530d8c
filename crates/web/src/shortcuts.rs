//! Keys, spelt as CodeMirror spells them: "Mod-Shift-s", "F8".

use gloo::utils::window;
use yew::prelude::*;

/// `None` for a key that types something, or moves the cursor.
pub fn pressed(event: &KeyboardEvent) -> Option<String> {
    let has_mod = if is_apple() { event.meta_key() } else { event.ctrl_key() };
    let key = event.key();
    let is_function_key = key.len() > 1 && key.starts_with('F');
    let key = if key.len() == 1 { key.to_ascii_lowercase() } else { key };
    let held = [(has_mod, "Mod-"), (event.shift_key(), "Shift-"), (event.alt_key(), "Alt-")];
    let held: String = held.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).collect();
    (has_mod || is_function_key).then(|| held + &key)
}

/// What this keyboard has printed on each of the keys.
pub fn key_caps(keys: &str) -> impl Iterator<Item = String> {
    keys.split_terminator('-').map(|key| match (key, is_apple()) {
        ("Mod", true) => "⌘".into(),
        ("Mod", false) => "Ctrl".into(),
        ("Alt", true) => "⌥".into(),
        _ if key.len() == 1 => key.to_ascii_uppercase(),
        _ => key.into(),
    })
}

fn is_apple() -> bool {
    window().navigator().platform().is_ok_and(|name| name.starts_with("Mac") || name.starts_with("iP"))
}
