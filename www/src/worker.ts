// Starts the engine in a worker. A failed download is reported, so that the page hears of it.

declare function importScripts(url: string): void;
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

importScripts("irpad-worker.js");
wasm_bindgen({ module_or_path: "irpad-worker_bg.wasm" }).catch(reportError);
