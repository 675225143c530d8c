//! Edits the `-passes=` of the selected `RUN:` line. The line itself is the only copy of the choice.

use std::rc::Rc;

use irpad_protocol::message::{Pass, PassRunner, Rewrite};
use irpad_state::{Event, Popup, State};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::handlers::{on, on_submit, when};
use super::widgets::{hint, icon, menu, one_node};

/// LLVM has hundreds, which the search brings in.
const MAX_LISTED: usize = 60;

pub fn pass_picker(state: &State) -> Html {
    let items = |state: &State| html! { <Passes passes={state.passes.clone()} pipeline={state.typed_passes.as_deref().unwrap_or(pipeline(state)).to_owned()} /> };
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

#[derive(PartialEq, Properties)]
struct Props {
    passes: Rc<[Pass]>,
    pipeline: String,
}

#[function_component]
fn Passes(Props { passes, pipeline }: &Props) -> Html {
    let sought = use_state(String::new);
    let found = Vec::from_iter(passes.iter().filter(|pass| pass.name.contains(&*sought)));
    let seek = sought.setter();
    let oninput = move |event: InputEvent| {
        seek.set(event.target_unchecked_into::<HtmlInputElement>().value().trim().to_ascii_lowercase())
    };
    let typed = when(|event: InputEvent| {
        Some(Event::TypePasses(event.target_unchecked_into::<HtmlInputElement>().value()))
    });
    html! {
        <>
            <form class="row" onsubmit={on_submit(set)}>
                <input aria-label="Pipeline" placeholder="pass,pass,…" spellcheck="false" ~defaultValue={pipeline.clone()} oninput={typed} />
                <button>{ "Set" }</button>
            </form>
            <div class="row search"><input type="search" aria-label="Search the passes" placeholder="Search irpad's and LLVM's passes" spellcheck="false" {oninput} /></div>
            { one_node(found.iter().take(MAX_LISTED).map(|pass| row(pass, pipeline))) }
            { match found.len() {
                0 if passes.is_empty() => hint("Loading the passes…"),
                0 => hint("No pass has that in its name."),
                count if count > MAX_LISTED => hint(&format!("Search to find {} more.", count - MAX_LISTED)),
                _ => Html::default(),
            } }
        </>
    }
}

fn row(Pass { name, summary, runner }: &Pass, pipeline: &str) -> Html {
    let appended = if pipeline.is_empty() { name.clone() } else { format!("{pipeline},{name}") };
    let append = format!("Add {name} to the pipeline");
    let (tag, has_example) = match runner {
        PassRunner::IrpadAsLlvm => ("as LLVM 22", true),
        PassRunner::IrpadOnly => ("irpad only", true),
        PassRunner::Llvm => ("LLVM in the page", false),
        PassRunner::LlvmEstimate => ("LLVM in the page, as an estimate", false),
    };
    html! {
        <div class="row">
            <button class="item" onclick={on(set(name.clone()))}>
                <strong><code>{ name }</code>{ " " }<span class="tag">{ tag }</span></strong>
                <small>{ summary }</small>
            </button>
            if has_example {
                <button class="item example" aria-label={format!("Open an example of {name}")} onclick={on(Event::OpenPassExample(name.clone()))}>
                    { "Example" }
                </button>
            }
            <button class="quiet" aria-label={append.clone()} title={append} onclick={on(set(appended))}>{ icon("plus") }</button>
        </div>
    }
}
