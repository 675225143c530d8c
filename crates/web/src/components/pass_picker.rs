//! Edits the `-passes=` of the selected `RUN:` line. The line itself is the only copy of the choice.

use std::rc::Rc;

use irpad_protocol::message::{Answer, Pass, Query, Rewrite};
use irpad_protocol::permalink::Work;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Toast;
use super::widgets::{Icon, Menu, one_node, when};
use crate::app::{Msg, Sender};
use crate::assistant::Question;
use crate::keep::Opened;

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
                <button class="item example" aria-label={format!("Open an example of {}", pass.name)} onclick={open_example(&pass.name, send)}>
                    { "Example" }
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
                <input ref={input} aria-label="Pipeline" placeholder="pass,pass,…" spellcheck="false" ~defaultValue={pipeline.to_owned()} />
                <button>{ "Set" }</button>
            </form>
            { one_node(passes.iter().map(row)) }
        </Menu>
    }
}

/// The examples are in the full engine, which hands one over as a link.
fn open_example(pass: &str, send: &Sender) -> Callback<MouseEvent> {
    let reply = when(send, |answer| match answer? {
        Answer::Link(Ok(fragment)) => Some(Msg::Open(Opened::new(Work::from_fragment(&fragment).ok()?))),
        Answer::Link(Err(cause)) | Answer::Failed(cause) => {
            Some(Msg::Toast(Some(Toast::problem(format!("The example did not open: {cause}.")))))
        }
        _ => None,
    });
    let query = Query::Example(pass.into());
    send.reform(move |_| {
        Msg::Consult(Question { topic: "example".into(), query: query.clone(), reply: reply.clone() })
    })
}
