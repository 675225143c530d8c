// Draws what the passes did onto an editor, and ties After's lines to Before's.

import type { Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Editor } from "../editor";
import type { After, Reading } from "../protocol";
import { draw, readable } from "./changes";
import { Panes } from "./panes";
import { point } from "./pointing";
import { Scrolling } from "./scrolling";

const prepared = new Set<Editor>();

let tied: { panes: Panes; relight: () => void } | undefined;

/** Gives whether the editor still holds the text that was read. */
function drawIfCurrent(editor: Editor, reading: Reading): boolean {
  if (!prepared.has(editor)) editor.extend(readable);
  prepared.add(editor);
  const isCurrent = reading.length === editor.length();
  if (isCurrent) draw(editor, reading);
  return isCurrent;
}

/** `texts` are the two that `after` is about. Without it, a stale output keeps its marks but not its links. */
export function drawAfter(test: Editor, output: Editor, texts: Text[], after: After | null): void {
  if (!tied) {
    const panes = new Panes(test, output);
    tied = { panes, relight: point(panes, new Scrolling(panes)) };
  }
  const links = after && drawIfCurrent(output, after.reading) ? after.links : null;
  tied.panes.link(links ?? undefined, texts);
  tied.relight();
}

/** For a text that is edited, which shows no changes. */
export function drawHidden(editor: Editor, reading: Reading | null): void {
  drawIfCurrent(editor, reading ?? { length: editor.length(), changed: [], gone: 0, removed: [], differences: [], hidden: [], folded: [] });
}

/** Another step puts its first change near the top, unless that is in the upper part already. */
export function drawStep(editor: Editor, reading: Reading, isAnotherStep: boolean): void {
  const { view } = editor;
  const line = Math.min(reading.changed[0] ?? Infinity, reading.removed[0]?.[0] ?? Infinity);
  if (!drawIfCurrent(editor, reading) || !isAnotherStep || line > view.state.doc.lines) return;
  const from = editor.lineStart(line - 1);
  const offset = view.lineBlockAt(from).top - view.scrollDOM.scrollTop;
  if (offset < 0 || offset > view.scrollDOM.clientHeight / 2) view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
}
