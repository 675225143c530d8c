//! Why the selected directive has the result that it has.

use irpad_protocol::place::Lines;
use irpad_protocol::report::{Binding, Check, Explanation, Nearest, Piece, Status};
use irpad_state::{Event, Side};
use yew::prelude::*;

use super::checks::phrase;
use super::widgets::{button, icon, sentence};
use crate::tones::status_class;

/// `None` when the result needs no explaining.
pub fn explanation(check: &Check) -> Option<Html> {
    let provisional = matches!(check.status, Status::WouldMatch | Status::WouldFail);
    if check.explanation.is_none() && !provisional {
        return None;
    }
    let subject = check.line.map_or_else(|| check.kind.clone(), |line| format!("Line {line}"));
    Some(html! {
        <div class={classes!("explanation", status_class(check.status))} role="group" aria-label="Explanation" tabindex="0">
            <h3>{ icon("sign") }{ format!("{subject} {}", phrase(check.status)) }</h3>
            { for check.explanation.as_deref().map(details) }
            if provisional {
                <p class="hint">{ "FileCheck stops at the failure above. irpad went on, to show what else would break." }</p>
            }
        </div>
    })
}

fn details(explanation: &Explanation) -> Html {
    html! {
        <>
            <p>{ sentence(&explanation.cause) }</p>
            <dl>
                { for explanation.nearest.as_ref().map(comparison) }
                { for explanation.searched.map(searched) }
                if !explanation.bindings.is_empty() {
                    <dt>{ "Variables" }</dt>
                    { for explanation.bindings.iter().map(variable) }
                }
            </dl>
        </>
    }
}

fn comparison(nearest: &Nearest) -> Html {
    let piece = |piece: &Piece| {
        if piece.differs {
            html! { <mark>{ &piece.text }</mark> }
        } else {
            html! { &piece.text }
        }
    };
    html! {
        <>
            <dt>{ "Expected" }</dt>
            <dd><pre>{ for nearest.expected.iter().map(piece) }</pre></dd>
            <dt>{ "Nearest, on " }{ link(format!("line {}", nearest.line), Side::After, nearest.line) }{ " of the output" }</dt>
            <dd><pre>{ for nearest.found.iter().map(piece) }</pre></dd>
        </>
    }
}

fn searched(Lines { first, last }: Lines) -> Html {
    let text = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
    html! { <><dt>{ "Searched" }</dt><dd>{ link(text, Side::After, first) }{ " of the output" }</dd></> }
}

fn variable(binding: &Binding) -> Html {
    html! {
        <dd>
            <code class="t-variable">{ &binding.name }</code>
            { " is " }<code>{ &binding.value }</code>
            if let Some(line) = binding.line {
                { ", bound on " }{ link(format!("line {line}"), Side::Before, line) }
            }
        </dd>
    }
}

fn link(text: String, side: Side, line: u32) -> Html {
    button("link", &text, Event::RevealLine(side, line))
}
