//! Asking for, and labelling, the output of a tool that irpad lacks.

use irpad_protocol::TEST_FILE;
use irpad_protocol::report::{Foreign, RecordingState, Severity};
use irpad_state::{AttachmentEvent, Event, State, Toast};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::handlers::{on, when};
use super::widgets::{banner, button, file_chooser, listed};
use crate::browser::{clipboard, files};
use crate::store;

pub fn record(output: String) -> Event {
    Event::Attachment(AttachmentEvent::Record(output))
}

pub fn request(state: &State, foreign: &Foreign) -> Html {
    html! {
        <div class="request">
            <h3>{ format!("This line needs {}", needs(foreign)) }</h3>
            if state.recordable_command().is_some() {
                { form(&foreign.script, state.typed_recording()) }
            } else {
                <p>{ "irpad cannot run that. No FileCheck reads this line's output, so there is nothing to paste, and it stays not run." }</p>
            }
        </div>
    }
}

/// The pane around it takes a paste or a drop at once. Only typed text needs the button.
fn form(script: &str, typed: &str) -> Html {
    let copied = script.to_owned();
    let copy =
        move |_| clipboard::copy(&copied, "command", |said| store::send(Event::Say(Toast::info(said))));
    let oninput = when(|event: InputEvent| {
        Some(Event::Attachment(AttachmentEvent::TypeRecording(
            event.target_unchecked_into::<HtmlTextAreaElement>().value(),
        )))
    });
    html! {
        <>
            <p>
                { "irpad cannot run that, but it can check the output. Save the test as " }
                <button class="link" title="Download" onclick={|_| files::download_test()}>{ TEST_FILE }</button>
                { " and run:" }
            </p>
            <div class="script"><pre>{ script }</pre><button onclick={copy}>{ "Copy" }</button></div>
            <textarea aria-label="Recorded output" placeholder="Paste the output here, or drop its file" value={typed.to_owned()} {oninput} />
            <div class="actions">
                { button("", if typed.is_empty() { "It prints nothing" } else { "Use this output" }, Event::Attachment(AttachmentEvent::RecordTyped)) }
                { file_chooser("Choose a file…", "", record) }
            </div>
            <p class="hint">{ "In a checkout, " }<code>{ "irpad share --record FILE" }</code>{ " records every line and prints a link." }</p>
        </>
    }
}

pub fn label(foreign: &Foreign) -> Html {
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
    let onclick = on(Event::Attachment(AttachmentEvent::RemoveRecording));
    banner(
        severity,
        &text,
        html! { <button title="Remove it, to paste another" {onclick}>{ "Remove" }</button> },
    )
}

fn needs(foreign: &Foreign) -> String {
    if foreign.needs.is_empty() { "the command".into() } else { listed(&foreign.needs) }
}
