//! The pane that holds the test.

use irpad_protocol::editing::EditorId;
use irpad_state::{Event, FileStatus, Popup, State, ToolsEvent};
use yew::prelude::*;

use super::widgets::{button, file_chooser, flag};
use crate::browser::files;
use crate::browser::preferences::WRAP;
use crate::editors;

pub fn before(state: &State) -> Html {
    html! {
        <section class="pane before">
            <div class="pane-head">
                <h2>{ "Before" }</h2>
                { subject(state) }
                if !state.is_printout() {
                    { button("quiet", "Functions", Event::ShowPopup(Some(Popup::Outline))) }
                }
                <button class="quiet wrap" aria-pressed={flag(WRAP.is_on())} title="Wrap long lines" onclick={|_| WRAP.toggle()}>{ "Wrap" }</button>
                { file_chooser("Open", "quiet", files::open) }
                <button class="quiet" onclick={|_| files::download_test()}>{ "Download" }</button>
            </div>
            <div class="editor">{ editors::get(EditorId::Test).html() }</div>
        </section>
    }
}

/// What the text is, and the way to or from the file of `irpad serve`.
fn subject(state: &State) -> Html {
    let save = || button("quiet", "Save", Event::Tools(ToolsEvent::WriteFile));
    let (about, action) = match state.file_status() {
        None if state.is_printout() => {
            (if state.is_dump() { "the dump" } else { "the log" }.into(), Html::default())
        }
        None => ("the test".into(), Html::default()),
        Some((name, FileStatus::NotOpen)) => (
            "the test".into(),
            button("quiet", &format!("Open {}", base_name(name)), Event::Tools(ToolsEvent::OpenFile)),
        ),
        Some((name, FileStatus::Same)) => (base_name(name).into(), save()),
        Some((name, _)) => (format!("{}, not saved", base_name(name)), save()),
    };
    html! { <><span class="about">{ about }</span>{ action }</> }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
