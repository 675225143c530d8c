// Starts the Rust page, which finds what it imports from JavaScript under the global name `irpad`.

import * as irpad from "./bindings";

Object.assign(globalThis, { irpad });
void import(irpad.siteFile("irpad-web.js")).then((page) => page.default());
