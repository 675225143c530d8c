use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::Toast;
use crate::app::{Msg, Sender};

/// Copies a text, and says how that went.
pub fn copy(text: &str, done: &'static str, refused: &'static str, send: &Sender) {
    // A page that is served without HTTPS has no clipboard.
    let clipboard = Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let writing = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(text)));
    let send = send.clone();
    spawn_local(async move {
        let copied = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        send.emit(Msg::Toast(Some(if copied { Toast::info(done) } else { Toast::problem(refused) })));
    });
}
