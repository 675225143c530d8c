// Whole lines, selected by a click on their numbers or by a link.

import { EditorSelection, type EditorState, type Extension, type SelectionRange } from "@codemirror/state";
import { lineNumbers } from "@codemirror/view";
import type { Lines } from "./protocol";

/** Shift extends the selection. */
export const selectableLineNumbers: Extension = lineNumbers({
  domEventHandlers: {
    mousedown(view, block, event) {
      const { doc, selection } = view.state;
      const line = doc.lineAt(block.from).number;
      const anchor = (event as MouseEvent).shiftKey ? doc.lineAt(selection.main.anchor).number : line;
      view.dispatch({ selection: lineRange(view.state, anchor, line) });
      view.focus();
      return true;
    },
  },
});

/** A selection that ends with a line break does not touch the next line. */
export function selectedLines({ doc, selection }: EditorState): Lines | null {
  const { from, to, empty } = selection.main;
  return empty ? null : { first: doc.lineAt(from).number, last: doc.lineAt(to - 1).number };
}

export function lineRange({ doc }: EditorState, anchor: number, head: number): SelectionRange {
  const line = (number: number) => doc.line(Math.max(1, Math.min(number, doc.lines)));
  return anchor < head
    ? EditorSelection.range(line(anchor).from, line(head).to)
    : EditorSelection.range(line(anchor).to, line(head).from);
}
