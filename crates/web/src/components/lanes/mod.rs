//! The Lanes view: a function's inputs, and its run before and after, lane by lane.

mod execution;
mod inputs;

use irpad_protocol::meaning::Finding;
use irpad_state::{Event, LanesEvent, Popup, Side, State};
use yew::prelude::*;

use super::handlers::{on, on_choice};
use super::widgets::{button, hint, icon, memo, sentence};

/// How many functions' verdicts the badge's tooltip lists.
const MAX_DETAILS: usize = 12;

pub fn lanes(state: &State) -> Html {
    let meaning = &state.meaning;
    let lanes = match &meaning.lanes {
        Some(Ok(lanes)) => lanes,
        Some(Err(reason)) => return hint(reason),
        None => return hint("Running…"),
    };
    let is_set =
        state.made.lanes.as_ref().is_some_and(|set| set.function == lanes.function && !set.inputs.is_empty());
    let about_this = |line: &&String| line.starts_with(&format!("@{}:", lanes.function));
    let finding =
        meaning.refinement.as_ref().and_then(|refinement| refinement.details.iter().find(about_this));
    html! {
        <div class="lanes">
            <section class="lane-inputs" aria-label="Inputs">
                <div class="lane-head">
                    { memo(lanes.clone(), [0; 2], functions) }
                    <button class="quiet" disabled={!is_set} onclick={on(Event::Lanes(LanesEvent::ResetInputs))}>{ "Reset inputs" }</button>
                </div>
                { memo(lanes.clone(), [meaning.refusals, 0], controls) }
                if let Some(problem) = meaning.refusal.as_ref().or(lanes.bad_inputs.as_ref()) {
                    <p class="lane-stop is-error" role="alert">{ sentence(problem) }</p>
                }
                { execution::legend() }
                if let Some(finding) = finding {
                    { hint(finding) }
                    { super::tools::solver_offer(state) }
                    if state.made.after.is_none() && !state.is_printout() && finding.contains(": counterexample") {
                        { button("", "Reduce", Event::ShowPopup(Some(Popup::Reduce))) }
                    }
                }
            </section>
            { memo(lanes.clone(), state.shown.view.stops.map(|stop| stop.unwrap_or(u32::MAX)), runs) }
        </div>
    }
}

fn functions(state: &State) -> Html {
    let Some(Ok(lanes)) = &state.meaning.lanes else { return Html::default() };
    let option = |name: &String| html! { <option value={name.clone()} selected={*name == lanes.function}>{ "@" }{ name }</option> };
    html! {
        <select key={lanes.function.clone()} aria-label="Function" onchange={on_choice(|name| Event::Lanes(LanesEvent::Choose(name)))}>{ for lanes.functions.iter().map(option) }</select>
    }
}

fn controls(state: &State) -> Html {
    let Some(Ok(lanes)) = &state.meaning.lanes else { return Html::default() };
    inputs::inputs(lanes, state.meaning.refusals)
}

fn runs(state: &State) -> Html {
    let Some(Ok(lanes)) = &state.meaning.lanes else { return Html::default() };
    let [before, after] = state.shown.view.stops.map(|stop| stop.map(|step| step as usize));
    html! {
        <div class="lane-runs">
            { execution::execution(Side::Before, Ok(&lanes.before), before) }
            { execution::execution(Side::After, lanes.after.as_ref(), after) }
        </div>
    }
}

/// What the refinement check found. A click opens the Lanes view.
pub fn badge(state: &State) -> Html {
    let refinement = state.meaning.refinement.as_deref();
    let class = refinement.map_or("is-not-reached", |refinement| match refinement.finding {
        Finding::Proved | Finding::NoCounterexample => "is-pass",
        Finding::Unknown => "is-gave-up",
        Finding::Refuted => "is-fail",
    });
    let details = refinement
        .map(|refinement| refinement.details[..refinement.details.len().min(MAX_DETAILS)].join("\n"));
    html! {
        <button class={classes!("refinement", "tag", class)} title={details} onclick={on(Event::Lanes(LanesEvent::ShowFinding))}>
            { "Same meaning? " }<b>{ refinement.map_or("comparing…", |refinement| &refinement.summary) }</b>{ icon("sign") }
        </button>
    }
}
