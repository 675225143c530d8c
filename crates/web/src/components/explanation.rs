//! Why the selected directive has the result that it has.

use irpad_protocol::report::{Binding, Check, Explanation, Lines, Nearest, Piece, Status};
use yew::prelude::*;

use super::checks::phrase;
use super::widgets::{Icon, prose};
use crate::app::{Msg, Sender};
use crate::marks::{Side, status_class};

/// `None` when the result needs no explaining.
pub fn explanation(check: &Check, send: &Sender) -> Option<Html> {
    let provisional = matches!(check.status, Status::WouldMatch | Status::WouldFail);
    if check.explanation.is_none() && !provisional {
        return None;
    }
    let subject = check.line.map_or_else(|| check.kind.clone(), |line| format!("Line {line}"));
    Some(html! {
        <div class={classes!("explanation", status_class(check.status))} role="group" aria-label="Explanation" tabindex="0">
            <h3><Icon name="sign" />{ format!("{subject} {}", phrase(check.status)) }</h3>
            { for check.explanation.as_deref().map(|explanation| details(explanation, send)) }
            if provisional {
                <p class="hint">{ "FileCheck stops at the failure above. irpad went on, to show what else would break." }</p>
            }
        </div>
    })
}

fn details(explanation: &Explanation, send: &Sender) -> Html {
    html! {
        <>
            <p>{ prose(&explanation.cause) }</p>
            <dl>
                { for explanation.nearest.as_ref().map(|nearest| comparison(nearest, send)) }
                { for explanation.searched.map(|lines| searched(lines, send)) }
                if !explanation.bindings.is_empty() {
                    <dt>{ "Variables" }</dt>
                    { for explanation.bindings.iter().map(|binding| variable(binding, send)) }
                }
            </dl>
        </>
    }
}

fn comparison(nearest: &Nearest, send: &Sender) -> Html {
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
            <dt>{ "Nearest, on " }{ link(format!("line {}", nearest.line), Side::Output, nearest.line, send) }{ " of the output" }</dt>
            <dd><pre>{ for nearest.found.iter().map(piece) }</pre></dd>
        </>
    }
}

fn searched(Lines { first, last }: Lines, send: &Sender) -> Html {
    let text = if first == last { format!("line {first}") } else { format!("lines {first} to {last}") };
    html! { <><dt>{ "Searched" }</dt><dd>{ link(text, Side::Output, first, send) }{ " of the output" }</dd></> }
}

fn variable(binding: &Binding, send: &Sender) -> Html {
    html! {
        <dd>
            <code class="t-variable">{ &binding.name }</code>
            { " is " }<code>{ &binding.value }</code>
            if let Some(line) = binding.line {
                { ", bound on " }{ link(format!("line {line}"), Side::Test, line, send) }
            }
        </dd>
    }
}

fn link(text: String, side: Side, line: u32, send: &Sender) -> Html {
    html! { <button class="link" onclick={send.reform(move |_| Msg::RevealLine(side, line))}>{ text }</button> }
}
