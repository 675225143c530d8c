//! Edits the `-passes=` of the selected `RUN:` line. The line itself is the only copy of the choice.

use std::rc::Rc;

use irpad_protocol::message::{Pass, Query, Rewrite};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::widgets::{Icon, Menu, when};
use crate::app::{Msg, Sender};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// `None` if the line does not run `opt`.
    pub pipeline: Option<String>,
    pub passes: Rc<Vec<Pass>>,
    pub send: Sender,
}

#[function_component]
pub fn PassPicker(Props { pipeline, passes, send }: &Props) -> Html {
    let input = use_node_ref();
    let pipeline = pipeline.as_deref().unwrap_or_default();
    let set = send.reform(|pipeline| Msg::Ask(Query::Rewrite(Rewrite::SetPasses(pipeline))));
    let onsubmit = {
        let input = input.clone();
        when(&set, move |event: SubmitEvent| {
            event.prevent_default();
            Some(input.cast::<HtmlInputElement>()?.value())
        })
    };
    let row = |pass: &Pass| {
        let alone = pass.name.clone();
        let appended = if pipeline.is_empty() { alone.clone() } else { format!("{pipeline},{alone}") };
        let append = format!("Add {} to the pipeline", pass.name);
        html! {
            <div class="row">
                <button class="item" onclick={set.reform(move |_| alone.clone())}>
                    <strong>
                        <code>{ &pass.name }</code>{ " " }
                        <span class="tag">{ if pass.in_llvm { "as LLVM 22" } else { "irpad only" } }</span>
                    </strong>
                    <small>{ &pass.summary }</small>
                </button>
                <button class="quiet" aria-label={append.clone()} title={append} onclick={set.reform(move |_| appended.clone())}>
                    <Icon name="plus" />
                </button>
            </div>
        }
    };
    let title = html! { <>{ "Passes" }<code class="pipeline">{ pipeline }</code></> };
    html! {
        <Menu {title} onopen={send.reform(|()| Msg::Ask(Query::Passes))}>
            <form class="row" {onsubmit}>
                <input ref={input} aria-label="Pipeline" placeholder="pass,pass,…" spellcheck="false" value={pipeline.to_owned()} />
                <button>{ "Set" }</button>
            </form>
            { for passes.iter().map(row) }
        </Menu>
    }
}
