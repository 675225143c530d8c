//! The engine's edge in the browser: what `www/src/worker.ts` calls. Each binary wraps one kind of engine.

use irpad_engine::{Engine, Missing};
use irpad_protocol::message::{Answer, Reply};
use irpad_protocol::{decode, encode};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Bridge(Engine);

impl Bridge {
    pub fn new(engine: Engine) -> Self {
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("a bug in irpad: {panic}"))));
        Self(engine)
    }
}

#[wasm_bindgen]
impl Bridge {
    /// The reply's JSON in UTF-8, or the name of a target whose table it needs, or `null` if it needs the full engine.
    pub fn answer(&mut self, request: &[u8]) -> JsValue {
        let answer = match str::from_utf8(request).ok().and_then(decode) {
            Some(request) => self.0.answer(&request),
            None => Ok(Answer::Failed("the page's request could not be read".into())),
        };
        match answer {
            Ok(answer) => encode(&Reply::Answer(answer)).into_bytes().into(),
            Err(Missing::Table(target)) => target.into(),
            Err(Missing::FullEngine) => JsValue::NULL,
        }
    }

    #[wasm_bindgen(js_name = addTable)]
    pub fn add_table(&mut self, target: &str, table: String) -> Result<(), JsError> {
        self.0
            .add_table(target, table)
            .map_err(|_| JsError::new(&format!("it could not download the intrinsics of {target}")))
    }
}
