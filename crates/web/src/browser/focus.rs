//! Moving the focus, and finding it.

use gloo::utils::document;
use irpad_state::Pane;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Says whether there was such an element.
pub fn first(selector: &str) -> bool {
    find(selector).is_some_and(|element| element.focus().is_ok())
}

/// Its text or list takes the focus or, if it has none, its first button.
pub fn pane(pane: Pane) {
    let first_inside = |selector| first(&format!(".pane.{} {selector}", pane.name()));
    if !first_inside(":is(.editor:not([hidden]) .cm-content, [role=listbox], .lesson-body)") {
        first_inside("button");
    }
}

pub fn pane_after_focused(panes: &[Pane]) -> Pane {
    let focused = panes.iter().position(|pane| find(&format!(".pane.{} :focus", pane.name())).is_some());
    panes[focused.map_or(0, |at| (at + 1) % panes.len())]
}
