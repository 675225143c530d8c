// Edits of the whole text.

import { isolateHistory } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { counted } from "../dom";
import { note, noteFailure } from "./notes";
import { type Edit, ask } from "./service";

/** As one undo step. */
export function apply(view: EditorView, edits: Edit[]): void {
  const changes = edits.map(([[from, to], insert]) => ({ from, to, insert }));
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

export async function format(view: EditorView): Promise<void> {
  const edits = await ask(view, "format").catch(noteFailure(view));
  if (!edits) return;
  const lines = new Set(edits.map(([[from]]) => view.state.doc.lineAt(from).number)).size;
  apply(view, edits);
  note(view, lines > 0 ? `Formatted ${counted(lines, "line")}.` : "The text is formatted already.");
}

export async function renumber(view: EditorView): Promise<void> {
  const edits = await ask(view, "renumber").catch(noteFailure(view));
  if (!edits) return;
  apply(view, edits);
  note(view, edits.length > 0 ? `Changed ${counted(edits.length, "number")}.` : "The numbers are in order already.");
}
