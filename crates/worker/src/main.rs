//! The engine's edge in the browser: messages in, messages out, and a fetch for each table that it lacks.

use std::cell::RefCell;
use std::rc::Rc;

use irpad_engine::{Engine, MissingTable};
use irpad_protocol::message::{Answer, Request, VERSION_MISMATCH};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent, Response};

fn main() {
    std::panic::set_hook(Box::new(|panic| post(&Answer::Failed(format!("a bug in irpad: {panic}")))));
    let engine = Rc::new(RefCell::new(Engine::default()));
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let (engine, bytes) = (engine.clone(), Uint8Array::new(&event.data()).to_vec());
        spawn_local(async move { post(&answer(&engine, &bytes).await.unwrap_or_else(Answer::Failed)) });
    });
    scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    post(&Answer::Ready);
}

async fn answer(engine: &RefCell<Engine>, bytes: &[u8]) -> Result<Answer, String> {
    let request = Request::from_bytes(bytes).ok_or(VERSION_MISMATCH)?;
    loop {
        let MissingTable(target) = match engine.borrow().answer(&request) {
            Ok(answer) => return Ok(answer),
            Err(missing) => missing,
        };
        let table = fetch(&format!("intrinsics/{target}.txt")).await;
        let added = table.and_then(|table| engine.borrow_mut().add_table(target, table).ok());
        added.ok_or_else(|| format!("it could not download the intrinsics of {target}"))?;
    }
}

async fn fetch(url: &str) -> Option<String> {
    let response: Response = JsFuture::from(scope().fetch_with_str(url)).await.ok()?.unchecked_into();
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

fn post(answer: &Answer) {
    let buffer = Uint8Array::from(&answer.to_bytes()[..]).buffer();
    // Were this to fail, the page's watchdog would notice.
    _ = scope().post_message_with_transfer(&buffer, &Array::of1(&buffer));
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}
