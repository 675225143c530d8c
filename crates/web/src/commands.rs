//! What the palette lists and the shortcuts run.

use irpad_protocol::editing::EditorId;
use irpad_protocol::message::Rewrite;
use irpad_protocol::outline::Definition;
use irpad_state::examples::EXAMPLES;
use irpad_state::{Event, FileStatus, Popup, PresentationEvent, State, Tab, ToolsEvent};
use web_sys::HtmlElement;
use yew::Callback;

use crate::browser::{files, focus, preferences};
use crate::components::{on, phrase};
use crate::editors;
use crate::tones::status_class;

pub const PALETTE_KEYS: &str = "Mod-k";

#[derive(Default, PartialEq)]
pub struct Command {
    pub title: String,
    /// Another name to find it by.
    pub detail: String,
    /// Each with its class.
    pub tags: Vec<(&'static str, &'static str)>,
    /// Empty if it has no shortcut.
    pub keys: String,
    pub run: Callback<()>,
}

#[derive(Default)]
struct List(Vec<Command>);

impl List {
    fn sends(&mut self, title: &str, keys: &str, event: Event) {
        self.0.push(Command { title: title.into(), keys: keys.into(), run: on(event), ..Command::default() });
    }

    fn calls(&mut self, title: &str, keys: &str, act: fn()) {
        self.0.push(Command {
            title: title.into(),
            keys: keys.into(),
            run: (move |()| act()).into(),
            ..Command::default()
        });
    }
}

pub fn all(state: &State) -> Vec<Command> {
    let mut list = of_the_page(state);
    list.0.extend(editors::get(EditorId::Test).commands());
    for pass in state.passes.iter() {
        list.sends(
            &format!("Pass: {}", pass.name),
            "",
            Event::Rewrite(Rewrite::SetPasses(pass.name.clone())),
        );
    }
    for (index, example) in EXAMPLES.iter().enumerate() {
        list.sends(&format!("Example: {}", example.title), "", Event::OpenExample(index));
    }
    list.0
}

/// The outline: a way to each function.
pub fn functions(state: &State) -> Vec<Command> {
    let command = |Definition { name, demangled, lines, status, is_changed }: &Definition| {
        let change = match lines {
            [None, _] => "new",
            [_, None] => "removed",
            _ => "changed",
        };
        let verdict = status.map(|status| (status_class(status), phrase(status)));
        Command {
            title: demangled.as_ref().unwrap_or(name).clone(),
            detail: demangled.as_ref().map(|_| name.clone()).unwrap_or_default(),
            tags: is_changed.then_some(("", change)).into_iter().chain(verdict).collect(),
            run: on(Event::GoToFunction(*lines)),
            ..Command::default()
        }
    };
    state.outline.iter().flat_map(|outline| outline.iter()).map(command).collect()
}

pub fn with_keys(state: &State, keys: &str) -> Option<Callback<()>> {
    of_the_page(state).0.into_iter().find(|command| command.keys == keys).map(|command| command.run)
}

fn of_the_page(state: &State) -> List {
    let mut list = List::default();
    add_work_commands(&mut list, state);
    add_check_commands(&mut list, state);
    add_view_commands(&mut list, state);
    list
}

fn add_work_commands(list: &mut List, state: &State) {
    let is_file_open = state.file_status().is_some_and(|(_, status)| status != FileStatus::NotOpen);
    if is_file_open {
        list.sends("Save the file", "Mod-s", Event::Tools(ToolsEvent::WriteFile));
    }
    list.sends("Choose or compare toolchains", "", Event::ShowPopup(Some(Popup::Tools)));
    list.sends(
        "Share, or copy a command for LLVM",
        if is_file_open { "" } else { "Mod-s" },
        Event::ShowPopup(Some(Popup::Share)),
    );
    list.calls("Open a file", "Mod-o", || {
        focus::find(".before [type=file]").iter().for_each(HtmlElement::click)
    });
    list.calls("Download the test", "Mod-Shift-s", files::download_test);
    list.sends("New empty test", "", Event::Open(String::new()));
    list.sends("Open a lesson", "", Event::ShowPopup(Some(Popup::Lessons)));
    list.sends("Name this draft, or open another", "", Event::ShowPopup(Some(Popup::Drafts)));
}

fn add_check_commands(list: &mut List, state: &State) {
    let report = &state.results.report;
    list.sends("Update checks", "Mod-Shift-Enter", Event::Rewrite(Rewrite::UpdateChecks));
    list.sends("Reduce the test", "", Event::ShowPopup(Some(Popup::Reduce)));
    if let Some(next) = report.view.failure_after(state.results.selected) {
        list.sends("Go to the next failure", "F8", Event::SelectCheck(next));
    }
    if report.runs.len() > 1 {
        list.sends(
            "Select the next RUN line",
            "F9",
            Event::SelectRun((report.selected + 1) % report.runs.len() as u32),
        );
    }
}

fn add_view_commands(list: &mut List, state: &State) {
    list.sends(
        "Move the focus to the next pane",
        "F6",
        Event::FocusPane(focus::pane_after_focused(state.panes())),
    );
    if !state.is_printout() {
        list.sends("Go to a function", "Mod-Shift-o", Event::ShowPopup(Some(Popup::Outline)));
    }
    let toggled = if state.tab().is_some() { None } else { Some(Tab::Problems) };
    list.sends("Fold or unfold the bottom panel", "Mod-j", Event::ShowTab(toggled));
    for &tab in state.tabs() {
        list.sends(&format!("Show the {} view", tab.name()), "", Event::ShowTab(Some(tab)));
    }
    list.sends("Switch After's diff mode", "", Event::ToggleDiff);
    list.sends("Hide or show metadata and attributes", "", Event::ToggleTerse);
    list.sends("Start a presentation", "", Event::Presentation(PresentationEvent::Start));
    list.calls("Switch wrapping of long lines", "", || preferences::WRAP.toggle());
    list.calls("Switch between light and dark", "", preferences::toggle_theme);
    list.sends("Show all commands", PALETTE_KEYS, Event::ShowPopup(Some(Popup::Palette)));
}
