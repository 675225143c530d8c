// Starts the Rust page, which finds what it imports from JavaScript under the global name `irpad`.

import * as irpad from "./bindings";
import { fetchPackedWasm } from "./packed";

async function start(): Promise<void> {
  const [page, wasm] = await Promise.all([import(irpad.siteFile("irpad-web.js")), fetchPackedWasm(irpad.siteFile("irpad-web_bg.wasm"))]);
  await page.default({ module_or_path: wasm });
}

Object.assign(globalThis, { irpad });
start().catch(({ message }: Error) => {
  document.querySelector(".loading")!.textContent = `irpad could not be loaded (${message}). Reload the page to try again.`;
});
