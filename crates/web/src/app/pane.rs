//! The panes, of which a narrow screen shows one.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Lesson,
    Before,
    After,
    Checks,
}

impl Pane {
    pub fn all(has_lesson: bool) -> &'static [Self] {
        &[Self::Lesson, Self::Before, Self::After, Self::Checks][usize::from(!has_lesson)..]
    }

    pub fn title(self) -> &'static str {
        ["Lesson", "Before", "After", "Checks"][self as usize]
    }

    /// Its CSS class, and what a link calls it.
    pub fn name(self) -> &'static str {
        ["lesson", "before", "after", "checks"][self as usize]
    }

    pub fn named(name: Option<&str>, has_lesson: bool) -> Self {
        let all = Self::all(has_lesson);
        *all.iter().find(|pane| Some(pane.name()) == name).unwrap_or(&all[0])
    }

    pub fn after_focused(has_lesson: bool) -> Self {
        let all = Self::all(has_lesson);
        let focused = all.iter().position(|pane| pane.find(":focus").is_some());
        all[focused.map_or(0, |at| (at + 1) % all.len())]
    }

    /// Its text or list takes the focus or, if it has none, its first button.
    pub fn focus(self) {
        let target = self
            .find(":is(.editor:not([hidden]) .cm-content, [role=listbox], .lesson-body)")
            .or_else(|| self.find("button"));
        _ = target.map(|target| target.focus());
    }

    fn find(self, selector: &str) -> Option<HtmlElement> {
        document().query_selector(&format!(".pane.{} {selector}", self.name())).ok()??.dyn_into().ok()
    }
}
