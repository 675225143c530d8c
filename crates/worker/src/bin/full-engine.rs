//! Compiled for speed, and with the interpreter.

use irpad_engine::Engine;
use irpad_worker::Bridge;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn engine() -> Bridge {
    Bridge::new(Engine::full())
}

fn main() {}
