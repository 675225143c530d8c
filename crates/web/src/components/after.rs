//! The pane that holds the selected run's output, or a hand-written After.

use irpad_protocol::editing::EditorId;
use irpad_protocol::permalink::LaneInputs;
use irpad_protocol::reading::Reading;
use irpad_protocol::report::{Notice, RecordingState, Report, Run, Severity, Verdict};
use irpad_state::{AttachmentEvent, Event, LanesEvent, Results, State};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::handlers::{on, when};
use super::widgets::{banner, button, flag, grouped, icon, one_node, sentence};
use super::{recording, tools};
use crate::browser::files;
use crate::browser::preferences::SCROLL_TOGETHER;
use crate::editors;

const HIDE: &str = "Hide metadata and attributes";

pub fn after(state: &State) -> Html {
    if state.made.after.is_some() {
        return own_after(state);
    }
    let Results { report, output: shown, is_stale, .. } = &state.results;
    let (run, is_running) = (report.runs.get(report.selected as usize), state.is_running_jobs());
    let foreign = report.view.foreign.as_ref().filter(|_| !is_running);
    let request = foreign.filter(|foreign| !matches!(foreign.recording, RecordingState::Current(_)));
    let offers_llvm = !is_running && report.runs.iter().any(|run| run.needs_llvm);
    let is_offer_in_request = request.is_some() && run.is_some_and(|run| run.needs_llvm);
    let takes_recording = state.recordable_command().is_some();
    let is_out_of_date =
        foreign.is_some_and(|foreign| matches!(foreign.recording, RecordingState::OutOfDate(_)));
    let has_text = !state.results.output_text().is_empty();
    let onpaste = takes_recording.then(|| when(pasted_recording));
    let ondrop =
        takes_recording.then(|| Callback::from(|event| files::take_drop(&event, recording::record_file)));
    html! {
        <section class={classes!("pane", "after", (*is_stale || is_out_of_date).then_some("stale"), is_running.then_some("running"))} aria-label="After" {onpaste} {ondrop}>
            <div class="pane-head">
                <h2>{ "After" }</h2>
                if *is_stale {
                    <span class="about"><span class="tag is-warning">{ "stale" }</span>{ " the last good output" }</span>
                } else {
                    { legend(state) }
                    { maker(run, shown.not_in_llvm.as_deref()) }
                }
                if shown.output.as_ref().is_some_and(|output| output.is_ir) {
                    { switches(state) }
                }
            </div>
            <div class="notices">
                { for report.view.notices.iter().map(notice) }
                { one_node(report.view.counterexample.as_ref().map(counterexample)) }
                { one_node(run.and_then(|run| run.estimate.as_ref()).map(estimate)) }
                { one_node(foreign.map(|foreign| recording::label(foreign, run.and_then(|run| run.maker.as_deref())))) }
                if offers_llvm && !is_offer_in_request {
                    { tools::llvm_offer(state) }
                }
            </div>
            if is_running {
                { tools::progress(state) }
            } else if let Some(foreign) = request {
                { recording::request(state, foreign, is_offer_in_request) }
            } else if !has_text {
                <p class="empty">{ why_empty(report) }</p>
            }
            <div class={if state.shown.view.diff { "editor diff" } else { "editor" }} hidden={!has_text}>{ editors::get(EditorId::Output).html() }</div>
        </section>
    }
}

fn own_after(state: &State) -> Html {
    html! {
        <section class="pane after" aria-label="After">
            <div class="pane-head">
                <h2>{ "After" }</h2>
                <span class="about">{ "written by hand" }</span>
                { terse_switch(state) }
                { button("quiet", "Start from the output", Event::Attachment(AttachmentEvent::RestartAfter)) }
                { button("quiet", "Show the output", Event::Attachment(AttachmentEvent::WriteAfter(false))) }
            </div>
            <div class="notices">
                { banner(Severity::Remark, "Lanes and the comparison use this text. The checks still read the RUN line's output.", Html::default()) }
            </div>
            <div class="editor">{ editors::get(EditorId::OwnAfter).html() }</div>
        </section>
    }
}

/// A paste anywhere in the pane is a recording, but for one into the editor's search box or among typed text.
fn pasted_recording(event: yew::Event) -> Option<Event> {
    let is_among_typed =
        event.target_dyn_into::<HtmlTextAreaElement>().is_some_and(|area| !area.value().is_empty());
    if is_among_typed || event.target_dyn_into::<HtmlInputElement>().is_some() {
        return None;
    }
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    event.prevent_default();
    (!text.is_empty()).then(|| recording::record(text))
}

/// Such as "3 changed" and "1 removed". It is empty if the passes did nothing.
pub fn tally(reading: &Reading) -> Vec<String> {
    let counts = [(reading.changed.len(), "changed"), (reading.gone, "removed")];
    counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{} {what}", grouped(*count)))
        .collect()
}

fn legend(state: &State) -> Html {
    let uncovered = state.results.output.output.as_ref().map_or(0, |output| output.uncovered.len());
    let changes =
        state.after.as_ref().and_then(|after| Some((after, tally(&after.reading).into_iter().next()?)));
    html! {
        <span class="about legend">
            if let Some((after, summary)) = changes {
                <span class={if after.reading.changed.is_empty() { "gone" } else { "changed" }} title={match after.links {
                    Some(_) => "Compared with the input, instruction by instruction. New numbers alone are no change.",
                    None => "Compared with the input as text. New numbers alone are no change.",
                }}>{ summary }</span>
            }
            if uncovered > 0 {
                <span class="uncovered" title="Lines that no directive matches. Click one to add a check for it.">{ format!("{uncovered} unchecked") }</span>
            }
        </span>
    }
}

fn switches(state: &State) -> Html {
    let (view, is_linked) =
        (&state.shown.view, state.after.as_ref().is_some_and(|after| after.links.is_some()));
    let about_sync = match is_linked {
        true => "Scroll the panes together",
        false => "The panes are not linked: this output is not IR that was made straight from the test.",
    };
    let about_edit = match state.made.aside.after {
        Some(_) => "Go back to the After that you wrote",
        None => "Write After by hand, to test a rewrite of your own",
    };
    html! {
        <>
            <button class="quiet" aria-pressed={flag(view.diff)} title="Show removed lines too, and the changes within lines"
                onclick={on(Event::ToggleDiff)}>{ "Diff" }</button>
            { terse_switch(state) }
            <button class="quiet sync" aria-pressed={flag(is_linked && SCROLL_TOGETHER.is_on())} aria-label="Scroll together" title={about_sync}
                disabled={!is_linked} onclick={|_| SCROLL_TOGETHER.toggle()} />
            <button class="quiet" title={about_edit} onclick={on(Event::Attachment(AttachmentEvent::WriteAfter(true)))}>{ "Edit" }</button>
        </>
    }
}

pub fn terse_switch(state: &State) -> Html {
    html! { <button class="quiet terse" aria-pressed={flag(state.shown.view.terse)} aria-label={HIDE} title={HIDE} onclick={on(Event::ToggleTerse)} /> }
}

/// Says who made the output.
fn maker(run: Option<&Run>, not_in_llvm: Option<&[String]>) -> Html {
    let (tag, title) = match (run.and_then(|run| run.maker.as_deref()), not_in_llvm) {
        (Some(maker), _) => (maker, format!("Made by {maker}.")),
        (None, Some([])) => {
            ("as LLVM 22", "irpad's own opt made this, and aims at the same bytes as LLVM 22's.".into())
        }
        (None, Some(lacks)) => ("irpad only", format!("LLVM 22's opt would refuse {}.", lacks.join(" and "))),
        (None, None) => return Html::default(),
    };
    html! { <span class="tag maker" {title}>{ tag }</span> }
}

fn estimate((verdict, reason): &(Verdict, String)) -> Html {
    html! {
        <div class="banner is-estimate">{ icon("sign") }<p><b>{ format!("Estimate: {}. ", verdict.phrase()) }</b>{ sentence(reason) }</p></div>
    }
}

fn counterexample(inputs: &LaneInputs) -> Html {
    let open = button("", "Open it in Lanes", Event::Lanes(LanesEvent::Show(inputs.clone())));
    banner(Severity::Remark, &format!("This line printed a counterexample for @{}.", inputs.function), open)
}

fn notice(Notice { severity, message, offer }: &Notice) -> Html {
    let offer = offer.as_ref().map(|(title, rewrite)| button("", title, Event::Rewrite(rewrite.clone())));
    banner(*severity, message, offer.unwrap_or_default())
}

fn why_empty(report: &Report) -> &'static str {
    match report.selected_verdict() {
        None => "",
        Some(Verdict::Error) => "No output: see Problems, below.",
        Some(Verdict::Unavailable) => "This line was not run.",
        Some(_) => "This line prints nothing.",
    }
}
