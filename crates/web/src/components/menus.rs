//! The menus that open other work.

use irpad_protocol::permalink::Work;
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::widgets::{Icon, Menu, one_node, when};
use crate::app::{Msg, Sender};
use crate::examples::{EXAMPLES, Example};
use crate::keep::Opened;
use crate::keep::drafts::{self, Draft};

#[derive(PartialEq, Properties)]
pub struct ExamplesProps {
    pub send: Sender,
}

#[function_component]
pub fn ExamplesMenu(ExamplesProps { send }: &ExamplesProps) -> Html {
    let item = |example: &'static Example| {
        html! {
            <button class="item" onclick={send.reform(|_| Msg::Open(Opened::new(example.work())))}>
                <strong>{ example.title }</strong><small>{ example.summary }</small>
            </button>
        }
    };
    html! { <Menu title="Examples">{ for EXAMPLES.iter().map(item) }</Menu> }
}

#[derive(PartialEq, Properties)]
pub struct DraftsProps {
    /// The id of the draft that is open.
    pub current: Option<String>,
    pub name: String,
    pub send: Sender,
}

#[function_component]
pub fn DraftsMenu(DraftsProps { current, name, send }: &DraftsProps) -> Html {
    let listed = use_state(Vec::new);
    let refresh = {
        let listed = listed.clone();
        Callback::from(move |doomed: Option<Draft>| {
            let listed = listed.clone();
            spawn_local(async move {
                if let Some(draft) = doomed {
                    draft.delete().await;
                }
                listed.set(drafts::list().await);
            });
        })
    };
    let row = |draft: &Draft| {
        let is_open = current.as_ref() == Some(&draft.id());
        let (opened, doomed) = (draft.clone(), draft.clone());
        let open = when(send, move |_| opened.open().filter(|_| !is_open).map(Msg::Open));
        let delete = when(&refresh, move |_| {
            let question = format!("Delete the draft {}?", doomed.label());
            gloo::utils::window().confirm_with_message(&question).ok()?.then(|| Some(doomed.clone()))
        });
        html! {
            <div class="row">
                <button class="item" onclick={open}>
                    <strong>{ draft.label() }</strong>
                    <small>{ if is_open { "Open now".into() } else { age(draft.saved()) } }</small>
                </button>
                if !is_open {
                    <button class="quiet" aria-label={format!("Delete {}", draft.label())} onclick={delete}><Icon name="cross" /></button>
                }
            </div>
        }
    };
    let input = use_node_ref();
    let onsubmit = when(send, {
        let input = input.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            Some(Msg::NameDraft(input.cast::<HtmlInputElement>()?.value().trim().into()))
        }
    });
    html! {
        <Menu title="Drafts" class="drafts" onopen={refresh.reform(|()| None)}>
            <form class="row" {onsubmit}>
                <input ref={input} aria-label="Name of this draft" placeholder="Name this test" maxlength="80" ~defaultValue={name.clone()} />
                <button>{ "Save" }</button>
            </form>
            <button class="item" onclick={send.reform(|_| Msg::Open(Opened::new(Work::default())))}>
                <strong>{ "New empty test" }</strong>
            </button>
            <hr />
            { one_node(listed.iter().map(row)) }
            <p class="hint">{ "Each test that you edit is kept here, in this browser only." }</p>
        </Menu>
    }
}

fn age(saved: f64) -> String {
    match ((Date::now() - saved) / 60_000.0) as u32 {
        0 => "Just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
