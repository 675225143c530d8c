// What the Rust page hands to the lessons' script, in `crates/web/src/app/lessons.rs`.

import type { Text } from "@codemirror/state";
import type { Ask } from "../ask";
import type { Editor } from "../editor";

/**
 * Opens a text as new work; shows a problem, or a message with Undo; reveals a line of the test; suggests a tab of
 * the bottom panel; steps through a test that is no lesson.
 */
type Order = "open" | "problem" | "undoable" | "line" | "tab" | "next" | "previous";

export type Tell = (order: Order, text: string) => void;

export interface Page {
  editor: Editor;
  ask: Ask;
  tell: Tell;
  judged: Judged;
}

export interface Judged {
  doc: Text;
  /** Absent until the page has a verdict on this text, and typing has paused. */
  verdict: string | undefined;
}
