// What the Rust page imports from JavaScript.

export * from "./drafts";

export * from "./editing/load";

export { Editor } from "./editor";

export * from "./graph";

export * from "./lessons/load";

export * from "./reading";

export * from "./site";
