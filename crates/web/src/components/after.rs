//! The pane that holds the selected run's output.

use std::rc::Rc;

use irpad_protocol::message::{Query, Rewrite};
use irpad_protocol::permalink::Viewpoint;
use irpad_protocol::report::{Notice, RecordingState, Report, Severity, Verdict, View};
use wasm_bindgen::JsCast;
use web_sys::ClipboardEvent;
use yew::prelude::*;

use super::reading::{self, Reader};
use super::widgets::{Banner, flag, when};
use super::{files, recording};
use crate::app::{MeaningMsg, Msg, Sender};
use crate::editor::Editor;
use crate::workspace::Workspace;

const HIDE: &str = "Hide metadata and attributes";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub workspace: Workspace,
    /// The view that the editor's text is from.
    pub shown: Rc<View>,
    pub stale: bool,
    /// The editor of a hand-written After, while that is in use.
    pub own: Option<Editor>,
}

#[function_component]
pub fn After(Props { workspace, shown, stale, own }: &Props) -> Html {
    let Workspace { output: editor, report, send, .. } = workspace;
    reading::use_reading(workspace, Some(Reader::After));
    let write = |is_on| send.reform(move |_| Msg::Meaning(MeaningMsg::WriteAfter(is_on)));
    if let Some(own) = own {
        return own_after(own, write(false));
    }
    let foreign = report.view.foreign.as_ref();
    let takes_recording = foreign.is_some_and(|foreign| foreign.key.is_some());
    let out_of_date =
        foreign.is_some_and(|foreign| matches!(foreign.recording, RecordingState::OutOfDate(_)));
    let has_text = shown.output.as_ref().is_some_and(|output| !output.text.is_empty());
    let onpaste = takes_recording.then(|| when(send, pasted_recording));
    let ondrop = takes_recording.then(|| files::on_drop(recording::record, send));
    let ondragover = takes_recording.then(|| Callback::from(|event: DragEvent| event.prevent_default()));
    html! {
        <section class={classes!("pane", "after", (*stale || out_of_date).then_some("stale"))} aria-label="After" {onpaste} {ondrop} {ondragover}>
            <div class="pane-head">
                <h2>{ "After" }</h2>
                if *stale {
                    <span class="about"><span class="tag is-warning">{ "stale" }</span>{ " the last good output" }</span>
                } else {
                    { legend(shown) }
                    { for shown.not_in_llvm.as_deref().map(provenance) }
                }
                if shown.output.as_ref().is_some_and(|output| output.is_ir) {
                    { switches(workspace) }
                    <button class="quiet" title="Write After by hand, to test a rewrite of your own" onclick={write(true)}>{ "Edit" }</button>
                }
            </div>
            <div class="notices">
                { for report.view.notices.iter().map(|notice| banner(notice, send)) }
                { for foreign.map(|foreign| recording::banner(foreign, send)) }
            </div>
            if let Some(foreign) = foreign.filter(|foreign| !matches!(foreign.recording, RecordingState::Current(_))) {
                <recording::Request foreign={foreign.clone()} {send} />
            } else if !has_text {
                <p class="empty">{ why_empty(report) }</p>
            }
            <div class={if workspace.view.diff { "editor diff" } else { "editor" }} hidden={!has_text}>{ editor.html() }</div>
        </section>
    }
}

fn own_after(editor: &Editor, leave: Callback<MouseEvent>) -> Html {
    html! {
        <section class="pane after" aria-label="After">
            <div class="pane-head">
                <h2>{ "After" }</h2>
                <span class="about">{ "written by hand" }</span>
                <button class="quiet" onclick={leave}>{ "Show the output" }</button>
            </div>
            <div class="notices">
                <Banner severity={Severity::Remark} text="Lanes and the comparison use this text. The checks still read the RUN line's output." />
            </div>
            <div class="editor">{ editor.html() }</div>
        </section>
    }
}

/// A paste anywhere in the pane is a recording, but for one into the editor's search box.
fn pasted_recording(event: Event) -> Option<Msg> {
    if event.target_dyn_into::<web_sys::HtmlInputElement>().is_some() {
        return None;
    }
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    event.prevent_default();
    (!text.is_empty()).then(|| recording::record(text))
}

fn legend(view: &View) -> Html {
    let uncovered = view.output.as_ref().map_or(0, |output| output.uncovered.len());
    html! {
        <span class="about legend">
            { reading::part("tally") }
            if uncovered > 0 {
                <span class="uncovered" title="Lines that no directive matches. Click one to add a check for it.">{ format!("{uncovered} unchecked") }</span>
            }
        </span>
    }
}

fn switches(workspace: &Workspace) -> Html {
    let view = &workspace.view;
    let flip = |switch: fn(&mut Viewpoint) -> &mut bool| workspace.look(move |view, _| *switch(view) ^= true);
    html! {
        <>
            <button class="quiet" aria-pressed={flag(view.diff)} title="Show removed lines too, and the changes within lines"
                onclick={flip(|view| &mut view.diff)}>{ "Diff" }</button>
            <button class="quiet terse" aria-pressed={flag(view.terse)} aria-label={HIDE} title={HIDE}
                onclick={flip(|view| &mut view.terse)} />
            { reading::part("sync") }
        </>
    }
}

fn provenance(not_in_llvm: &[String]) -> Html {
    let (tag, title) = match not_in_llvm {
        [] => ("as LLVM 22", "irpad's own opt made this, and aims at the same bytes as LLVM 22's.".into()),
        _ => ("irpad only", format!("LLVM 22's opt would refuse {}.", not_in_llvm.join(" and "))),
    };
    html! { <span class="tag" {title}>{ tag }</span> }
}

fn banner(notice: &Notice, send: &Sender) -> Html {
    let offer = |(title, rewrite): (String, Rewrite)| {
        html! { <button onclick={send.reform(move |_| Msg::Ask(Query::Rewrite(rewrite.clone())))}>{ title }</button> }
    };
    html! { <Banner severity={notice.severity} text={notice.message.clone()}>{ for notice.offer.clone().map(offer) }</Banner> }
}

fn why_empty(report: &Report) -> &'static str {
    match report.selected_verdict() {
        None => "",
        Some(Verdict::Error) => "No output: see Problems, below.",
        Some(Verdict::Unavailable) => "This line was not run.",
        Some(_) => "This line prints nothing.",
    }
}
