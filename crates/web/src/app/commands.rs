//! What the palette lists and the shortcuts run.

use gloo::utils::document;
use irpad_protocol::message::{Query, Rewrite};
use irpad_protocol::permalink::{Viewpoint, Work};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::{App, Dialog, Msg, Pane, Sender};
use crate::components::{PANEL_PAGES, PanelPage};
use crate::examples::EXAMPLES;
use crate::keep::Opened;
use crate::preferences;
use crate::shortcuts::{self, Command};

pub const PALETTE_KEYS: &str = "Mod-k";

struct List<'a> {
    send: &'a Sender,
    commands: Vec<Command>,
}

impl List<'_> {
    fn add(&mut self, title: &str, keys: &str, run: Callback<()>) {
        self.commands.push(Command { title: title.into(), keys: keys.into(), run });
    }

    fn sends(&mut self, title: &str, keys: &str, message: Box<dyn Fn() -> Msg>) {
        self.add(title, keys, self.send.reform(move |()| message()));
    }

    /// For what a control of the page does already.
    fn clicks(&mut self, title: &str, keys: &str, selector: &'static str) {
        let control = move || document().query_selector(selector).ok()??.dyn_into::<HtmlElement>().ok();
        self.add(title, keys, Callback::from(move |()| control().iter().for_each(HtmlElement::click)));
    }
}

/// One closure type for every message keeps the page small.
macro_rules! message {
    ($message:expr) => {
        Box::new(move || $message)
    };
}

impl App {
    pub(super) fn commands(&self) -> Vec<Command> {
        let mut list = self.page_commands();
        list.commands.extend(self.test.commands());
        for pass in self.passes.iter() {
            let query = Query::Rewrite(Rewrite::SetPasses(pass.name.clone()));
            list.sends(&format!("Pass: {}", pass.name), "", message!(Msg::Ask(query.clone())));
        }
        for example in EXAMPLES {
            list.sends(
                &format!("Example: {}", example.title),
                "",
                message!(Msg::Open(Opened::new(example.work()))),
            );
        }
        list.commands
    }

    /// The command that a key press stands for. A dialog keeps its keys, and so does an editor that used one.
    pub(super) fn shortcut(&self, event: &KeyboardEvent) -> Option<Callback<()>> {
        let keys =
            shortcuts::pressed(event).filter(|_| self.dialog.is_none() && !event.default_prevented())?;
        self.page_commands()
            .commands
            .into_iter()
            .find(|command| command.keys == keys)
            .map(|command| command.run)
    }

    fn page_commands(&self) -> List<'_> {
        let mut list = List { send: &self.send, commands: Vec::new() };
        self.work_commands(&mut list);
        self.check_commands(&mut list);
        self.view_commands(&mut list);
        list
    }

    fn work_commands(&self, list: &mut List) {
        list.sends(
            "Share, or copy a command for LLVM",
            "Mod-s",
            message!(Msg::ShowDialog(Some(Dialog::Share))),
        );
        list.clicks("Open a file", "Mod-o", ".before [type=file]");
        list.sends("Download the test", "Mod-Shift-s", message!(Msg::Download));
        list.sends("New empty test", "", message!(Msg::Open(Opened::new(Work::default()))));
        list.clicks("Open a lesson", "", ".lessons > button");
        list.clicks("Name this draft, or open another", "", ".drafts > button");
    }

    fn check_commands(&self, list: &mut List) {
        let report = &self.results.report;
        list.sends("Update checks", "Mod-Shift-Enter", message!(Msg::Ask(Query::UpdateChecks)));
        if let Some(next) = report.view.failure_after(self.results.selected) {
            list.sends("Go to the next failure", "F8", message!(Msg::SelectCheck(next)));
        }
        if report.runs.len() > 1 {
            let next = (report.selected + 1) % report.runs.len() as u32;
            list.sends("Select the next RUN line", "F9", message!(Msg::SelectRun(next)));
        }
    }

    fn view_commands(&self, list: &mut List) {
        let next = Pane::after_focused(self.is_lesson);
        list.sends("Move the focus to the next pane", "F6", message!(Msg::Focus(next)));
        let toggled = if self.panel.is_some() { None } else { Some(PanelPage::Problems) };
        list.sends("Fold or unfold the bottom panel", "Mod-j", message!(Msg::ShowPanel(toggled)));
        for page in PANEL_PAGES {
            list.sends(&format!("Show the {} view", page.name()), "", message!(Msg::ShowPanel(Some(page))));
        }
        let view = &self.attachments.view;
        for (title, view) in [
            ("Switch After's diff mode", Viewpoint { diff: !view.diff, ..view.clone() }),
            ("Hide or show metadata and attributes", Viewpoint { terse: !view.terse, ..view.clone() }),
        ] {
            list.sends(title, "", message!(Msg::Look(view.clone())));
        }
        list.sends("Start a presentation", "", message!(Msg::Lessons("present")));
        list.clicks("Switch wrapping of long lines", "", ".before .wrap");
        list.add("Switch between light and dark", "", Callback::from(|()| preferences::toggle_theme()));
        list.sends("Show all commands", PALETTE_KEYS, message!(Msg::ShowDialog(Some(Dialog::Palette))));
    }
}
