//! The pane that holds the test.

use irpad_protocol::permalink::Work;
use yew::prelude::*;

use super::files;
use super::widgets::flag;
use crate::app::{Msg, Sender};
use crate::editor::Editor;
use crate::keep::Opened;
use crate::preferences;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub editor: Editor,
    pub send: Sender,
}

#[function_component]
pub fn Before(Props { editor, send }: &Props) -> Html {
    let redraw = use_force_update();
    let toggle_wrap = move |_| {
        preferences::toggle_wrap();
        redraw.force_update();
    };
    let open = |text| Msg::Open(Opened::new(Work::new(text)));
    html! {
        <section class="pane before" ondrop={files::on_drop(open, send)}>
            <div class="pane-head">
                <h2>{ "Before" }</h2>
                <span class="about">{ "the test" }</span>
                <button class="quiet wrap" aria-pressed={flag(preferences::wraps())} title="Wrap long lines" onclick={toggle_wrap}>{ "Wrap" }</button>
                { files::chooser("Open", "quiet", open, send) }
                <button class="quiet" onclick={send.reform(|_| Msg::Download)}>{ "Download" }</button>
            </div>
            <div class="editor">{ editor.html() }</div>
        </section>
    }
}
