//! The three panes, of which a narrow screen shows one.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Before,
    After,
    Checks,
}

impl Pane {
    pub const ALL: [Self; 3] = [Self::Before, Self::After, Self::Checks];

    /// Its CSS class, and what a link calls it.
    pub fn name(self) -> &'static str {
        ["before", "after", "checks"][self as usize]
    }

    pub fn named(name: Option<&str>) -> Self {
        Self::ALL.into_iter().find(|pane| Some(pane.name()) == name).unwrap_or(Self::Before)
    }

    pub fn focused() -> Option<Self> {
        Self::ALL.into_iter().find(|pane| pane.find(":focus").is_some())
    }

    /// Its text or list takes the focus or, if it has none, its first button.
    pub fn focus(self) {
        let target = self
            .find(":is(.editor:not([hidden]) .cm-content, [role=listbox])")
            .or_else(|| self.find("button"));
        _ = target.map(|target| target.focus());
    }

    fn find(self, selector: &str) -> Option<HtmlElement> {
        document().query_selector(&format!(".pane.{} {selector}", self.name())).ok()??.dyn_into().ok()
    }
}
