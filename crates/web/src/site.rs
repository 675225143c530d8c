//! The Rust side of `www/src/site.ts`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    /// The address of one of this build's files.
    #[wasm_bindgen(js_name = siteFile)]
    pub fn file(name: &str) -> String;
    #[wasm_bindgen(js_name = keepForOfflineUse)]
    pub fn keep_for_offline_use();
}
