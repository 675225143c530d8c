//! The pane that takes the place of After and Checks for a log or a dump.

use irpad_protocol::pasted::{Failure, PARTIAL_INPUT};
use irpad_protocol::report::Severity;
use irpad_state::{Event, PastedEvent, State};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::handlers::{on, when};
use super::widgets::{banner, button, file_chooser, flag, icon, memo, one_node};
use super::{after, steps, tools};
use crate::browser::files;

fn extract(text: String) -> Event {
    Event::Pasted(PastedEvent::Extract(text))
}

/// Says what was made of a pasted text or an opened file.
pub fn note(state: &State) -> Html {
    let pasted = &state.pasted;
    let (text, offer) = match &pasted.note {
        _ if pasted.needs_llvm => ("That file is bitcode, which LLVM reads.", tools::llvm_button()),
        Some(note) if pasted.can_be_kept() => {
            (&**note, button("", "Keep as pasted", Event::Pasted(PastedEvent::KeepAsPasted)))
        }
        Some(note) => (&**note, Html::default()),
        None => return Html::default(),
    };
    let dismiss = html! { <button class="quiet" aria-label="Dismiss" onclick={on(Event::Pasted(PastedEvent::Dismiss))}>{ icon("cross") }</button> };
    html! { <div class="pasted" aria-live="polite">{ banner(Severity::Remark, text, html! { <>{ offer }{ dismiss }</> }) }</div> }
}

pub fn pane(state: &State) -> Html {
    if state.is_dump() {
        return html! {
            <section class="pane after printout" aria-label="Steps">
                <div class="pane-head">
                    <h2>{ "Steps" }</h2><span class="about" />
                    { after::terse_switch(state) }
                    <button class="quiet" disabled={state.step() == 0} onclick={on(extract(String::new()))}>{ "Make a test of this step" }</button>
                </div>
                { steps::steps(state) }
            </section>
        };
    }
    let ondrop = |event| files::take_drop(&event, |file| files::read(file, extract));
    html! {
        <section class="pane after printout" aria-label="Failures" {ondrop}>
            <div class="pane-head"><h2>{ "Failures" }</h2><span class="about" /></div>
            { memo(state.results.report.clone(), [state.step() as u32, 0], failures) }
        </section>
    }
}

fn failures(state: &State) -> Html {
    let all = state.failures().unwrap_or_default();
    let selected = state.step().min(all.len().saturating_sub(1));
    let row = |(index, failure): (usize, &Failure)| {
        html! {
            <button class="step" aria-pressed={flag(index == selected)} onclick={on(Event::Pasted(PastedEvent::SelectFailure(index)))}>
                { failure.test.as_ref().unwrap_or(&failure.cause) }
            </button>
        }
    };
    html! {
        <div class="steps">
            if all.len() > 1 {
                <div class="step-list">{ one_node(all.iter().enumerate().map(row)) }</div>
            }
            <div key={selected} class="failure" tabindex="0">
                { all.get(selected).map_or_else(|| html! { <p class="empty">{ "No test in this log failed." }</p> }, details) }
            </div>
        </div>
    }
}

fn details(Failure { steps, test, command, cause, messages, input, run_line }: &Failure) -> Html {
    let steps = steps.join(", ");
    let facts = [
        ("Step", Some(&steps)),
        ("Test", test.as_ref()),
        ("Command", command.as_ref()),
        ("As a test", run_line.as_ref()),
        ("It printed", Some(messages)),
        ("FileCheck read", input.as_ref().map(|input| &input.text)),
    ];
    let fact = |(name, text): (&str, Option<&String>)| {
        text.filter(|text| !text.is_empty())
            .map(|text| html! { <><dt>{ name }</dt><dd><pre tabindex="0">{ text }</pre></dd></> })
    };
    let offer = match input {
        _ if run_line.is_some() => adder("Paste the IR that it crashed on, to make a test", true),
        Some(input) if input.is_whole => {
            adder("Paste the test here, to run its checks on this output", false)
        }
        Some(_) => banner(Severity::Warning, PARTIAL_INPUT, Html::default()),
        None => Html::default(),
    };
    html! {
        <>
            <h3 class="is-fail">{ icon("sign") }{ cause }</h3>
            { offer }
            <dl>{ one_node(facts.into_iter().filter_map(fact)) }</dl>
        </>
    }
}

fn adder(placeholder: &'static str, is_optional: bool) -> Html {
    let oninput =
        when(|event: InputEvent| Some(extract(event.target_unchecked_into::<HtmlTextAreaElement>().value())));
    html! {
        <div class="actions">
            <textarea aria-label="The test" rows="1" {placeholder} {oninput} />
            { file_chooser("Choose its file…", "", |file| files::read(file, extract)) }
            if is_optional {
                { button("", "Start with the RUN line", extract(String::new())) }
            }
        </div>
    }
}
