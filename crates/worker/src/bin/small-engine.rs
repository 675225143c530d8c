//! Compiled for size: it is all that the first verdict waits for.

use irpad_engine::Engine;
use irpad_worker::Bridge;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn engine() -> Bridge {
    Bridge::new(Engine::small())
}

fn main() {}
