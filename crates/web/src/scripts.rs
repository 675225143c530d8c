//! The Rust side of `www/src/on-demand.ts` and `www/src/site.ts`. Records cross encoded.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::editors::Editor;

#[wasm_bindgen(js_namespace = irpad)]
extern "C" {
    /// The address of one of this build's files.
    #[wasm_bindgen(js_name = siteFile)]
    pub fn site_file(name: &str) -> String;
    #[wasm_bindgen(js_name = keepForOfflineUse)]
    pub fn keep_for_offline_use();
    #[wasm_bindgen(js_name = llvmDownloadBytes)]
    pub fn llvm_download_bytes() -> u32;
    #[wasm_bindgen(js_name = solverDownloadBytes)]
    pub fn solver_download_bytes() -> u32;
    #[wasm_bindgen(js_name = onFailedDownload)]
    pub fn on_failed_download(listener: JsValue);

    #[wasm_bindgen(js_name = assistEditors)]
    pub fn assist_editors(
        ask: JsValue,
        test: &Editor,
        output: &Editor,
        own_after: &Editor,
        others: Vec<Editor>,
    );
    #[wasm_bindgen(js_name = drawAfter)]
    pub fn draw_after(test: &Editor, output: &Editor, after: &str);
    #[wasm_bindgen(js_name = drawStep)]
    pub fn draw_step(editor: &Editor, reading: &str, is_another_step: bool);
    #[wasm_bindgen(js_name = drawHidden)]
    pub fn draw_hidden(editor: &Editor, reading: &str);
    #[wasm_bindgen(js_name = markDivergence)]
    pub fn mark_divergence(editor: &Editor, marks: &str);

    #[wasm_bindgen(js_name = drawGraph)]
    pub fn draw_graph(frame: &Element, figure: &str, is_another_subject: bool);
    #[wasm_bindgen(js_name = selectBlock)]
    pub fn select_block(frame: &Element, index: Option<usize>);
    #[wasm_bindgen(js_name = fitGraph)]
    pub fn fit_graph(frame: &Element);
    #[wasm_bindgen(js_name = zoomGraph)]
    pub fn zoom_graph(frame: &Element, steps: i32);
    #[wasm_bindgen(js_name = panGraph)]
    pub fn pan_graph(frame: &Element, right: i32, down: i32);
    #[wasm_bindgen(js_name = saveGraphs)]
    pub fn save_graphs(before: &Element, after: &Element, name: &str);
}
