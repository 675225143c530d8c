// What the Rust page imports from JavaScript, under the global name `irpad`.

export * from "./drafts";
export { Editor } from "./editor";
