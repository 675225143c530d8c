//! The Lanes view: a function's inputs, and its run before and after, lane by lane.

mod execution;
mod inputs;

use std::rc::Rc;

use irpad_protocol::meaning::{Finding, Lanes, Refinement};
use irpad_protocol::permalink::LaneInputs;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use super::Icon;
use crate::app::{MeaningMsg, Msg, Sender};
use crate::marks::Side;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub lanes: Option<Result<Rc<Lanes>, String>>,
    pub chosen: Option<LaneInputs>,
    pub steps: [Option<usize>; 2],
    pub refinement: Option<Rc<Refinement>>,
    pub send: Sender,
}

#[function_component]
pub fn LanesView(Props { lanes, chosen, steps, refinement, send }: &Props) -> Html {
    let lanes = match lanes {
        Some(Ok(lanes)) => lanes,
        Some(Err(reason)) => return html! { <p class="hint">{ reason }</p> },
        None => return html! { <p class="hint">{ "Running…" }</p> },
    };
    let send = send.reform(Msg::Meaning);
    let entries = chosen
        .as_ref()
        .filter(|chosen| chosen.function == lanes.function)
        .map_or("", |chosen| &chosen.inputs);
    let function = lanes.function.clone();
    let set_entries =
        send.reform(move |inputs| MeaningMsg::SetInputs(LaneInputs { function: function.clone(), inputs }));
    let pick = send.reform(|event: Event| {
        let function = event.target_unchecked_into::<HtmlSelectElement>().value();
        MeaningMsg::SetInputs(LaneInputs { function, inputs: String::new() })
    });
    let option = |name: &String| html! { <option value={name.clone()} selected={*name == lanes.function}>{ "@" }{ name }</option> };
    let about_this = |line: &&String| line.starts_with(&format!("@{}:", lanes.function));
    let finding = refinement.as_ref().and_then(|refinement| refinement.details.iter().find(about_this));
    html! {
        <div class="lanes">
            <section class="lane-inputs" aria-label="Inputs">
                <div class="lane-head">
                    <select key={lanes.function.clone()} aria-label="Function" onchange={pick}>{ for lanes.functions.iter().map(option) }</select>
                    <button key="reset" class="quiet" disabled={entries.is_empty()} onclick={set_entries.reform(|_| String::new())}>{ "Reset inputs" }</button>
                </div>
                if let Some(problem) = &lanes.bad_inputs {
                    <p class="lane-stop is-error" role="alert">{ problem }{ ". These are the defaults." }</p>
                }
                { inputs::inputs(&lanes.inputs, entries, &set_entries) }
                { execution::legend() }
                if let Some(finding) = finding {
                    <p class="hint">{ finding }</p>
                }
            </section>
            <div class="lane-runs">
                { execution::execution(Side::Test, Ok(&lanes.before), steps[0], &send) }
                { execution::execution(Side::Output, lanes.after.as_ref(), steps[1], &send) }
            </div>
        </div>
    }
}

/// What the refinement check found. A click opens the Lanes view.
pub fn badge(refinement: Option<&Refinement>, send: &Sender) -> Html {
    let (class, summary) = match refinement {
        None => ("is-not-reached", "comparing…"),
        Some(refinement) => match refinement.finding {
            Finding::Proved | Finding::NoCounterexample => ("is-pass", &*refinement.summary),
            Finding::Unknown => ("is-gave-up", &*refinement.summary),
            Finding::Refuted => ("is-fail", &*refinement.summary),
        },
    };
    let details =
        refinement.map(|refinement| refinement.details[..refinement.details.len().min(12)].join("\n"));
    let onclick = send.reform(|_| Msg::Meaning(MeaningMsg::ShowFinding));
    html! {
        <button class={classes!("refinement", "tag", class)} title={details} {onclick}>
            { "Same meaning? " }<b>{ summary }</b><Icon name="sign" />
        </button>
    }
}
