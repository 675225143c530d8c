// Edits of the whole text.

import { isolateHistory } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { counted } from "../dom";
import { changesOf } from "../editor";
import type { Edit } from "../protocol";
import { note } from "./notes";
import { order } from "./service";

/** As one undo step. The engine also reads a lesson's hidden lines, which stay as they are. */
export function apply(view: EditorView, edits: Edit[]): void {
  const changes = changesOf(edits).filter(({ to }) => to <= view.state.doc.length);
  view.dispatch({ changes, annotations: isolateHistory.of("full") });
}

export async function format(view: EditorView): Promise<void> {
  const answer = await order(view, "Format", {});
  if (!answer) return;
  if ("Err" in answer) return note(view, answer.Err);
  const { doc } = view.state;
  const lines = new Set(answer.Ok.flatMap(({ range }) => (range.to <= doc.length ? doc.lineAt(range.from).number : []))).size;
  apply(view, answer.Ok);
  note(view, lines > 0 ? `Formatted ${counted(lines, "line")}.` : "The text is formatted already.");
}

export async function renumber(view: EditorView): Promise<void> {
  const edits = await order(view, "Renumber", {});
  if (!edits) return;
  apply(view, edits);
  note(view, edits.length > 0 ? `Changed ${counted(edits.length, "number")}.` : "The numbers are in order already.");
}
