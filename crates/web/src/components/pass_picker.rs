//! Edits the `-passes=` of the selected `RUN:` line. The line itself is the only copy of the choice.

use irpad_protocol::message::{Pass, Rewrite};
use irpad_state::{Event, Popup, State};
use yew::prelude::*;

use super::handlers::{on, on_submit};
use super::widgets::{icon, menu, one_node};

pub fn pass_picker(state: &State) -> Html {
    menu(
        state,
        Popup::Passes,
        html! { <>{ "Passes" }<code class="pipeline">{ pipeline(state) }</code></> },
        items,
    )
}

fn pipeline(state: &State) -> &str {
    state.results.report.view.passes.as_deref().unwrap_or_default()
}

fn set(pipeline: String) -> Event {
    Event::Rewrite(Rewrite::SetPasses(pipeline))
}

fn items(state: &State) -> Html {
    html! {
        <>
            <form class="row" onsubmit={on_submit(set)}>
                <input aria-label="Pipeline" placeholder="pass,pass,…" spellcheck="false" ~defaultValue={pipeline(state).to_owned()} />
                <button>{ "Set" }</button>
            </form>
            { one_node(state.passes.iter().map(|pass| row(pass, pipeline(state)))) }
        </>
    }
}

fn row(Pass { name, summary, in_llvm }: &Pass, pipeline: &str) -> Html {
    let appended = if pipeline.is_empty() { name.clone() } else { format!("{pipeline},{name}") };
    let append = format!("Add {name} to the pipeline");
    html! {
        <div class="row">
            <button class="item" onclick={on(set(name.clone()))}>
                <strong>
                    <code>{ name }</code>{ " " }
                    <span class="tag">{ if *in_llvm { "as LLVM 22" } else { "irpad only" } }</span>
                </strong>
                <small>{ summary }</small>
            </button>
            <button class="item example" aria-label={format!("Open an example of {name}")} onclick={on(Event::OpenPassExample(name.clone()))}>
                { "Example" }
            </button>
            <button class="quiet" aria-label={append.clone()} title={append} onclick={on(set(appended))}>{ icon("plus") }</button>
        </div>
    }
}
