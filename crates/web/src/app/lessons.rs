//! The app's side of lessons and the presentation. All else about them is in `www/src/lessons`, loaded on demand.

use irpad_protocol::is_lesson_title;
use irpad_protocol::message::Query;
use irpad_protocol::permalink::{Viewpoint, Work};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::{App, Msg, Pane};
use crate::components::{Icon, Menu, PanelPage, Splitter, Toast};
use crate::editor::Editor;
use crate::keep::Opened;
use crate::marks::Side;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    fn lessons(request: &str, editor: &Editor, ask: JsValue, tell: JsValue, verdict: Option<&str>);
}

impl App {
    /// The requests are listed in `www/src/lessons/index.ts`.
    pub(super) fn call_lessons(&self, request: &str) {
        let send = self.send.clone();
        let tell = Closure::<dyn Fn(String, String)>::new(move |order: String, text: String| {
            send.emit(match order.as_str() {
                "open" => Msg::Open(Opened::new(Work::new(text))),
                "problem" => Msg::Toast(Some(Toast::problem(text))),
                "undoable" => Msg::Toast(Some(Toast::undoable(text))),
                "line" => Msg::RevealLine(Side::Test, text.parse().unwrap_or(1)),
                "tab" => Msg::SuggestPanel(PanelPage::named(&text)),
                _ => Msg::Step { forwards: order == "next" },
            })
        });
        let verdict = (!self.unsettled).then(|| self.results.report.verdict().name());
        lessons(
            request,
            &self.test,
            self.workspace().for_script(Query::Lesson),
            tell.into_js_value(),
            verdict,
        );
    }

    /// A lesson that did not arrive whole is being written, so its source stays in sight.
    pub(super) fn notice_lesson(&mut self, text: &str, is_new_text: bool) {
        let was_lesson = std::mem::replace(&mut self.is_lesson, text.lines().any(is_lesson_title));
        if self.is_lesson && !was_lesson && !is_new_text {
            self.show_pane(Pane::Before);
            self.call_lessons("write");
        }
    }

    /// A presentation without a lesson goes through the Steps view, which stops at its last step, or the directives.
    pub(super) fn step(&mut self, forwards: bool) {
        let next = |at: usize| if forwards { at + 1 } else { at.saturating_sub(1) };
        if self.panel == Some(PanelPage::Steps) {
            let view = self.attachments.view.clone();
            self.look(Viewpoint { step: Some(next(view.step.unwrap_or(0) as usize) as u32), ..view });
        } else if let Some(last) = self.results.report.view.checks.len().checked_sub(1) {
            self.results.select_check(self.results.selected.map_or(0, next).min(last));
        }
    }

    pub(super) fn lessons_menu(&self) -> Html {
        html! {
            <Menu title="Lessons" class="lessons" onopen={self.send.reform(|()| Msg::Lessons("list"))}><div id="lesson-list" /></Menu>
        }
    }

    pub(super) fn present_button(&self) -> Html {
        html! {
            <button class="quiet present" onclick={self.send.reform(|_| Msg::Lessons("present"))}>
                <Icon name="screen" />{ "Present" }
            </button>
        }
    }

    pub(super) fn lesson_pane(&self) -> Html {
        let shown = (self.pane() == Pane::Lesson).then_some("shown");
        html! {
            if self.is_lesson {
                <section id="lesson" class={classes!("pane", "lesson", shown)} aria-label="Lesson" />
                <Splitter label="Width of the lesson" />
            }
        }
    }
}
