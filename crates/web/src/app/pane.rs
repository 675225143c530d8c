//! The panes, of which a narrow screen shows one.

use gloo::timers::callback::Timeout;
use gloo::utils::document;
use irpad_protocol::permalink::Viewpoint;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::App;
use crate::editor::Editor;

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

impl App {
    pub(super) fn pane(&self) -> Pane {
        Pane::named(self.attachments.view.pane.as_deref(), self.is_lesson)
    }

    pub(super) fn show_pane(&mut self, pane: Pane) {
        if pane != self.pane() {
            let pane = (pane != Pane::named(None, self.is_lesson)).then(|| pane.name().into());
            self.look(Viewpoint { pane, ..self.attachments.view.clone() });
        }
    }

    /// An editor can take the focus and scroll only when its pane is in sight.
    pub(super) fn once_drawn(&self, act: impl FnOnce(&Editor, &Editor) + 'static) {
        let (test, output) = (self.test.clone(), self.results.output.clone());
        Timeout::new(0, move || act(&test, &output)).forget();
    }
}
