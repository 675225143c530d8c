//! The menus that open other work.

use gloo::utils::window;
use irpad_protocol::drafts::Draft;
use irpad_state::examples::{EXAMPLES, Example};
use irpad_state::{DraftsEvent, Event, State};
use js_sys::Date;
use yew::prelude::*;

use super::handlers::{on, on_submit, when};
use super::widgets::{hint, icon, one_node};

fn item(title: &str, about: &str, event: Event) -> Html {
    html! { <button class="item" onclick={on(event)}><strong>{ title }</strong><small>{ about }</small></button> }
}

pub fn examples(_: &State) -> Html {
    let example =
        |(index, example): (usize, &Example)| item(example.title, example.summary, Event::OpenExample(index));
    EXAMPLES.iter().enumerate().map(example).collect()
}

pub fn drafts(state: &State) -> Html {
    let row = |(draft, has_failed): (&Draft, bool)| {
        let about = match state.drafts.open_id() == Some(&draft.id) {
            _ if has_failed => "Not saved: only this tab has it".into(),
            true => "Open now".into(),
            false => age(draft.saved),
        };
        let (id, question) = (draft.id.clone(), format!("Delete the draft {}?", draft.label()));
        let delete = when(move |_| {
            window()
                .confirm_with_message(&question)
                .ok()?
                .then(|| Event::Drafts(DraftsEvent::Delete(id.clone())))
        });
        html! {
            <div class="row">
                { item(draft.label(), &about, Event::Drafts(DraftsEvent::Open(draft.id.clone()))) }
                <button class="quiet" aria-label={format!("Delete {}", draft.label())} onclick={delete}>{ icon("cross") }</button>
            </div>
        }
    };
    html! {
        <>
            <form class="row" onsubmit={on_submit(|name| Event::Drafts(DraftsEvent::Name(name.trim().into())))}>
                <input aria-label="Name of this draft" placeholder="Name this test" maxlength="80" ~defaultValue={state.drafts.open_name().to_owned()} />
                <button>{ "Save" }</button>
            </form>
            { item("New empty test", "", Event::Open(String::new())) }
            <hr />
            { one_node(state.drafts.list().into_iter().map(row)) }
            { hint("Each test that you edit is kept here, in this browser only.") }
        </>
    }
}

fn age(saved: u64) -> String {
    match (Date::now() as u64).saturating_sub(saved) / 60_000 {
        0 => "Just now".into(),
        minutes @ 1..120 => format!("{minutes} min ago"),
        minutes @ 120..2880 => format!("{} hours ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    }
}
