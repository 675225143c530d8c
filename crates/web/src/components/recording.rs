//! Asking for, and labelling, the output of a tool that irpad lacks.

use irpad_protocol::TEST_FILE;
use irpad_protocol::report::{Foreign, RecordingState, Severity};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::widgets::{Banner, when};
use super::{Toast, clipboard, files};
use crate::app::{Msg, Sender};

pub fn record(output: String) -> Msg {
    Msg::Record(Some(output))
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub foreign: Foreign,
    pub send: Sender,
}

/// The pane around it takes a paste or a drop at once. Only typed text needs the button.
#[function_component]
pub fn Request(Props { foreign, send }: &Props) -> Html {
    let typed = use_node_ref();
    let use_typed = {
        let typed = typed.clone();
        when(send, move |_| {
            Some(typed.cast::<HtmlTextAreaElement>()?.value()).filter(|text| !text.is_empty()).map(record)
        })
    };
    let copy = {
        let (script, send) = (foreign.script.clone(), send.clone());
        move |_| {
            let send = send.clone();
            clipboard::copy(&script, "command", move |said| send.emit(Msg::Toast(Some(Toast::info(said)))))
        }
    };
    html! {
        <div class="request">
            <h3>{ format!("This line needs {}", needs(foreign)) }</h3>
            if foreign.key.is_some() {
                <p>
                    { "irpad cannot run that, but it can check the output. Save the test as " }
                    <button class="link" title="Download" onclick={send.reform(|_| Msg::Download)}>{ TEST_FILE }</button>
                    { " and run:" }
                </p>
                <div class="script"><pre>{ &foreign.script }</pre><button onclick={copy}>{ "Copy" }</button></div>
                <textarea ref={typed} aria-label="Recorded output" placeholder="Paste the output here, or drop its file" />
                <div class="actions">
                    <button onclick={use_typed}>{ "Use this output" }</button>
                    { files::chooser("Choose a file…", "", record, send) }
                </div>
                <p class="hint">{ "In a checkout, " }<code>{ "irpad share --record FILE" }</code>{ " records every line and prints a link." }</p>
            } else {
                <p>{ "irpad cannot run that. No FileCheck reads this line's output, so there is nothing to paste, and it stays not run." }</p>
            }
        </div>
    }
}

pub fn banner(foreign: &Foreign, send: &Sender) -> Html {
    let (severity, text) = match foreign.recording {
        RecordingState::Missing => return Html::default(),
        RecordingState::Current(_) => {
            (Severity::Remark, format!("Recorded output: irpad did not run {}.", needs(foreign)))
        }
        RecordingState::OutOfDate(_) => (
            Severity::Warning,
            "The recording below is out of date: the command or its input has changed.".into(),
        ),
    };
    html! {
        <Banner {severity} {text}>
            <button title="Remove it, to paste another" onclick={send.reform(|_| Msg::Record(None))}>{ "Remove" }</button>
        </Banner>
    }
}

fn needs(foreign: &Foreign) -> String {
    match foreign.needs.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        Some((only, [])) => only.clone(),
        None => "the command".into(),
    }
}
