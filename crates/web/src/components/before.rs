//! The pane that holds the test.

use irpad_protocol::editing::EditorId;
use irpad_state::Event;
use yew::prelude::*;

use super::widgets::{file_chooser, flag};
use crate::browser::files;
use crate::browser::preferences::WRAP;
use crate::editors;

pub fn before() -> Html {
    html! {
        <section class="pane before">
            <div class="pane-head">
                <h2>{ "Before" }</h2>
                <span class="about">{ "the test" }</span>
                <button class="quiet wrap" aria-pressed={flag(WRAP.is_on())} title="Wrap long lines" onclick={|_| WRAP.toggle()}>{ "Wrap" }</button>
                { file_chooser("Open", "quiet", Event::Open) }
                <button class="quiet" onclick={|_| files::download_test()}>{ "Download" }</button>
            </div>
            <div class="editor">{ editors::get(EditorId::Test).html() }</div>
        </section>
    }
}
