// What the Rust page imports from JavaScript.

export { createStore, del, update, values } from "idb-keyval";
export { Editor } from "./editor";
export * from "./on-demand";
export * from "./site";
