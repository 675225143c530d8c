//! Errors, warnings and lints, each with its place and perhaps a fix.

use irpad_protocol::report::{Edit, Place, Problem};
use yew::prelude::*;

use super::widgets::{Icon, prose};
use crate::app::{Msg, Sender};
use crate::marks::severity_class;

/// More than this help nobody, and slow the page.
const MAX_LISTED: usize = 100;

pub fn problems(problems: &[Problem], send: &Sender) -> Html {
    if problems.is_empty() {
        return html! { <p class="hint">{ "No errors, and no suspicious directives." }</p> };
    }
    html! {
        <ul class="problems">
            { for problems.iter().take(MAX_LISTED).map(|problem| row(problem, send)) }
            if problems.len() > MAX_LISTED {
                <li class="hint">{ format!("and {} more", problems.len() - MAX_LISTED) }</li>
            }
        </ul>
    }
}

fn row(problem: &Problem, send: &Sender) -> Html {
    let note = |(at, note): &(Option<Place>, String)| html! { <p class="note">{ prose(note) }{ " " }{ place(*at, send) }</p> };
    html! {
        <li class={severity_class(problem.severity)}>
            <Icon name="sign" />
            <span class="place">{ place(problem.place, send) }</span>
            <div>
                <p>{ prose(&problem.message) }{ for problem.fix.clone().map(|edit| fix(edit, send)) }</p>
                { for problem.notes.iter().map(note) }
            </div>
        </li>
    }
}

fn place(place: Option<Place>, send: &Sender) -> Html {
    let Some(Place { range, line, column }) = place else { return Html::default() };
    html! { <button class="link" onclick={send.reform(move |_| Msg::GoTo(range.from))}>{ format!("{line}:{column}") }</button> }
}

fn fix(edit: Edit, send: &Sender) -> Html {
    let title = match edit.insert.as_str() {
        "" => "Delete it".into(),
        text if edit.range.from == edit.range.to => format!("Insert {text}"),
        text => format!("Replace it with {text}"),
    };
    html! { <button class="fix" {title} onclick={send.reform(move |_| Msg::Fix(edit.clone()))}>{ "Fix" }</button> }
}
