//! Texts from and to the user's files.

use gloo::file::futures::{read_as_bytes, read_as_text};
use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use irpad_protocol::jobs::Content;
use irpad_protocol::pasted::MAX_FILE_BYTES;
use irpad_protocol::{MAX_TEXT_BYTES, TEST_FILE};
use irpad_state::{Event, PastedEvent, Toast};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DragEvent, HtmlAnchorElement};

use crate::store;

/// What to do with a file's text.
pub type Use = fn(String) -> Event;

/// What to do with a file.
pub type Taker = fn(web_sys::File);

pub fn read(file: web_sys::File, purpose: Use) {
    let file = File::from(file);
    spawn_local(async move {
        store::send(text_of(&file).await.map_or_else(|it| Event::Say(Toast::problem(it)), purpose))
    });
}

/// What cannot be a test's text may still be bitcode or a log.
pub fn open(file: web_sys::File) {
    let file = File::from(file);
    spawn_local(async move {
        store::send(match text_of(&file).await {
            Ok(text) => Event::Open(text),
            Err(refusal) if file.size() <= MAX_FILE_BYTES as u64 => {
                let bytes = read_as_bytes(&file).await.unwrap_or_default();
                Event::Pasted(PastedEvent::OpenOther(Content::new(&bytes).into(), refusal))
            }
            Err(refusal) => Event::Say(Toast::problem(refusal)),
        })
    });
}

/// The error is a sentence.
async fn text_of(file: &File) -> Result<String, String> {
    exact_text(file).await.map_err(|cause| format!("Could not read {}: {cause}.", file.name()))
}

async fn exact_text(file: &File) -> Result<String, String> {
    if file.size() > MAX_TEXT_BYTES as u64 {
        return Err(format!("it is larger than {} MiB", MAX_TEXT_BYTES >> 20));
    }
    let text = read_as_text(file).await.map_err(|error| error.to_string())?;
    // The browser puts this in the place of a byte that it cannot read, which would change a constant.
    if text.contains(char::REPLACEMENT_CHARACTER) {
        refuse_stray_byte(&read_as_bytes(file).await.map_err(|error| error.to_string())?)?;
    }
    Ok(text)
}

fn refuse_stray_byte(bytes: &[u8]) -> Result<(), String> {
    let Err(error) = str::from_utf8(bytes) else { return Ok(()) };
    let (before, byte) = (&bytes[..error.valid_up_to()], bytes[error.valid_up_to()]);
    let line = before.split(|&byte| byte == b'\n').count();
    Err(format!(
        "line {line} has the byte {byte:02X}, which is not UTF-8. In a string of IR, write it as \\{byte:02X}"
    ))
}

pub fn accept_drag(event: &DragEvent) {
    if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
        event.prevent_default();
    }
}

/// Reads a dropped file, and leaves any other drop alone.
pub fn take_drop(event: &DragEvent, take: Taker) {
    if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
        event.prevent_default();
        event.stop_propagation();
        take(file);
    }
}

pub fn download_test() {
    let Ok(anchor) = document().create_element("a") else { return };
    let anchor: HtmlAnchorElement = anchor.unchecked_into();
    let url = ObjectUrl::from(store::read(|state| Blob::new(&*state.made.text)));
    anchor.set_href(&url);
    anchor.set_download(TEST_FILE);
    anchor.click();
    // The browser reads the blob some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
