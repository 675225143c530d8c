use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};

/// Copies a text, and says how that went, in a sentence that calls it by `name`.
pub fn copy(text: &str, name: &'static str, say: impl FnOnce(String) + 'static) {
    // A page that is served without HTTPS has no clipboard.
    let clipboard = Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let writing = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(text)));
    spawn_local(async move {
        let copied = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        say(if copied {
            format!("The {name} is copied.")
        } else {
            format!("The browser refused to copy the {name}.")
        });
    });
}
