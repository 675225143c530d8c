//! The Steps view: a list of steps, and the IR at the selected one.

use irpad_protocol::editing::EditorId;
use irpad_protocol::reading::{StepRow, Steps};
use irpad_state::{Event, State, StepChoice, Tab};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::after::tally;
use super::handlers::{on, when};
use super::widgets::{flag, grouped, hint, keep_in_sight, memo};
use crate::editors;

pub fn steps(state: &State) -> Html {
    html! {
        <div class="steps" aria-busy={state.is_busy(Tab::Steps).then_some("true")}>
            { match &state.steps {
                Some(Ok(steps)) => html! { <>{ memo(steps.clone(), [state.step() as u32, 0], list) }{ shown(steps, state.step(), state.is_dump()) }</> },
                Some(Err(reason)) => hint(reason),
                None => hint("Working…"),
            } }
        </div>
    }
}

fn list(state: &State) -> Html {
    let Some(Ok(steps)) = &state.steps else { return Html::default() };
    let selected = state.step();
    let option = |(index, row): (usize, &StepRow)| {
        html! {
            <div role="option" id={format!("step-{index}")} class={classes!("step", if row.is_folded { Some("step-fold") } else { steps.results.binary_search(&index).ok().map(|_| "step-pass") })}
                title={row.why.clone()} aria-selected={flag(index == selected)} aria-posinset={(index + 1).to_string()}
                aria-setsize={(steps.last() + 1).to_string()} onclick={on(Event::SelectStep(StepChoice::Index(index)))}>
                <span>{ &row.title }</span>{ " " }<small>{ &row.detail }</small>
            </div>
        }
    };
    let rows = Vec::from_iter((steps.first..).zip(&steps.rows));
    // The passes that changed nothing are one row, until one of them is selected.
    let run = |run: &[(usize, &StepRow)]| match run {
        [(first, row), _, ..] if row.is_folded && !(*first..first + run.len()).contains(&selected) => html! {
            <div role="option" class="step step-fold" aria-selected="false" onclick={on(Event::SelectStep(StepChoice::Index(*first)))}>
                { format!("{} passes changed nothing", grouped(run.len())) }
            </div>
        },
        _ => run.iter().copied().map(option).collect(),
    };
    let is_listed = (steps.first..steps.first + steps.rows.len()).contains(&selected);
    html! {
        <div class="step-list" role="listbox" aria-label="Steps" tabindex="0" onkeydown={when(key_choice)}
            aria-activedescendant={is_listed.then(|| format!("step-{selected}"))}>
            { for rows.chunk_by(|(_, one), (_, other)| one.is_folded && other.is_folded).map(run) }
            { keep_in_sight(".step[aria-selected=true]", selected + steps.first) }
        </div>
    }
}

fn key_choice(event: KeyboardEvent) -> Option<Event> {
    let choice = match event.key().as_str() {
        _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return None,
        "ArrowUp" | "ArrowLeft" => StepChoice::Previous,
        "ArrowDown" | "ArrowRight" => StepChoice::Next,
        "PageUp" => StepChoice::PreviousPass,
        "PageDown" => StepChoice::NextPass,
        "Home" => StepChoice::Index(0),
        "End" => StepChoice::Last,
        _ => return None,
    };
    event.prevent_default();
    Some(Event::SelectStep(choice))
}

/// A dump's caption itself says if nothing changed, or nothing could be compared.
fn shown(steps: &Steps, selected: usize, is_dump: bool) -> Html {
    let arrow = |label: &'static str, sign: &str, is_at_end: bool, choice| {
        html! { <button class="quiet" aria-label={label} title={label} aria-disabled={flag(is_at_end)} onclick={on(Event::SelectStep(choice))}>{ sign }</button> }
    };
    let oninput = when(|event: InputEvent| {
        Some(Event::SelectStep(StepChoice::Index(
            event.target_unchecked_into::<HtmlInputElement>().value().parse().ok()?,
        )))
    });
    let (row, changes) = (&steps.rows[steps.index - steps.first], tally(&steps.reading).join(", "));
    html! {
        <div class="step-shown">
            <div class="step-head">
                { arrow("Previous step", "‹", selected == 0, StepChoice::Previous) }
                <input type="range" aria-label="Step" min="0" max={steps.last().to_string()} value={selected.to_string()} {oninput} />
                { arrow("Next step", "›", selected >= steps.last(), StepChoice::Next) }
                <span class="hint">{ format!("{} of {}", grouped(selected), grouped(steps.last())) }</span>
            </div>
            <p class="step-caption" aria-live="polite">
                <strong>{ &row.title }</strong>{ format!(" {} ", row.why) }
                if !changes.is_empty() || (steps.index > 0 && !is_dump) {
                    <span class="tag">{ if changes.is_empty() { "no change" } else { &changes } }</span>
                }
            </p>
            <div class="editor diff">{ editors::get(EditorId::Step).html() }</div>
        </div>
    }
}
