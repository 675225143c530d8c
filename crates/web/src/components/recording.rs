//! Asking for, and labelling, the output of a tool that irpad lacks.

use irpad_protocol::TEST_FILE;
use irpad_protocol::report::{Foreign, RecordingState, Severity};
use irpad_state::{AttachmentEvent, Event, Popup, State, Toast};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::handlers::{on, when};
use super::widgets::{banner, button, file_chooser, listed};
use crate::browser::{clipboard, files};
use crate::store;

pub fn record(output: String) -> Event {
    Event::Attachment(AttachmentEvent::Record(output))
}

pub fn record_file(file: web_sys::File) {
    files::read(file, record);
}

pub fn request(state: &State, foreign: &Foreign, offers_llvm: bool) -> Html {
    html! {
        <div class="request">
            <h3>{ format!("This line needs {}", needs(foreign)) }</h3>
            if offers_llvm {
                { super::tools::llvm_offer(state) }
            }
            if state.recordable_command().is_some() {
                { form(&foreign.script, state.typed_recording(), offers_llvm) }
            } else if !offers_llvm {
                <p>{ "irpad cannot run that. No FileCheck reads this line's output, so there is nothing to paste, and it stays not run." }</p>
            }
        </div>
    }
}

/// The pane around it takes a paste or a drop at once. Only typed text needs the button.
fn form(script: &str, typed: &str, is_second_way: bool) -> Html {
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
                { if is_second_way { "Or use your own LLVM. " } else { "irpad cannot run that, but it can check the output. " } }
                { "Save the test as " }
                <button class="link" title="Download" onclick={|_| files::download_test()}>{ TEST_FILE }</button>
                { " and run:" }
            </p>
            <div class="script"><pre>{ script }</pre><button onclick={copy}>{ "Copy" }</button></div>
            <textarea aria-label="Recorded output" placeholder="Paste the output here, or drop its file" value={typed.to_owned()} {oninput} />
            <div class="actions">
                { button("", if typed.is_empty() { "It prints nothing" } else { "Use this output" }, Event::Attachment(AttachmentEvent::RecordTyped)) }
                { file_chooser("Choose a file…", "", record_file) }
            </div>
            <p class="hint">
                { "To run it on each edit, choose your own tools or Compiler Explorer under " }
                { button("link", "Tools", Event::ShowPopup(Some(Popup::Tools))) }{ "." }
            </p>
        </>
    }
}

pub fn label(foreign: &Foreign, maker: Option<&str>) -> Html {
    let (severity, text) = match foreign.recording {
        RecordingState::Missing => return Html::default(),
        RecordingState::Current(_) if maker.is_some() => {
            (Severity::Remark, format!("Recorded output, from {}.", maker.unwrap_or_default()))
        }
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
