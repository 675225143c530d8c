//! Errors, warnings and lints, each with its place and perhaps a fix.

use irpad_protocol::place::{Edit, Place};
use irpad_protocol::report::{Problem, Report};
use irpad_state::Event;
use yew::prelude::*;

use super::handlers::on;
use super::widgets::{button, hint, icon, sentence};
use crate::tones::severity_class;

/// More than this help nobody, and slow the page.
const MAX_LISTED: usize = 100;

pub fn problems(Report { problems, runs, .. }: &Report) -> Html {
    if problems.is_empty() {
        return hint(if runs.is_empty() {
            "Nothing has run."
        } else {
            "No errors, and no suspicious directives."
        });
    }
    html! {
        <ul class="problems">
            { for problems.iter().take(MAX_LISTED).map(row) }
            if problems.len() > MAX_LISTED {
                <li class="hint">{ format!("and {} more", problems.len() - MAX_LISTED) }</li>
            }
        </ul>
    }
}

fn row(problem: &Problem) -> Html {
    let note = |(at, note): &(Option<Place>, String)| html! { <p class="note">{ sentence(note) }{ " " }{ place(*at) }</p> };
    html! {
        <li class={severity_class(problem.severity)}>
            { icon("sign") }
            <span class="place">{ place(problem.place) }</span>
            <div>
                <p>{ sentence(&problem.message) }{ for problem.fix.clone().map(fix) }</p>
                { for problem.notes.iter().map(note) }
            </div>
        </li>
    }
}

fn place(place: Option<Place>) -> Html {
    let Some(Place { range, line, column }) = place else { return Html::default() };
    button("link", &format!("{line}:{column}"), Event::GoTo(range.from))
}

fn fix(edit: Edit) -> Html {
    let title = match edit.insert.as_str() {
        "" => "Delete it".into(),
        text if edit.range.from == edit.range.to => format!("Insert {text}"),
        text => format!("Replace it with {text}"),
    };
    html! { <button class="fix" {title} onclick={on(Event::Fix(edit))}>{ "Fix" }</button> }
}
