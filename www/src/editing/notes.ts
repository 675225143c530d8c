// Text in tooltips, and the passing note at the cursor with which a command reports.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, type Tooltip, keymap, showTooltip } from "@codemirror/view";
import { html } from "../dom";

/** Backquotes mark code, and a line break starts a paragraph. */
export function prose(text: string): HTMLElement[] {
  const spans = (line: string) => line.split("`").map((piece, i) => (i % 2 ? html("code", {}, piece) : piece));
  return text.split("\n").map((line) => html("p", {}, ...spans(line)));
}

const setNote = StateEffect.define<Tooltip | null>();

const current = StateField.define<Tooltip | null>({
  create: () => null,
  update(old, { docChanged, selection, effects }) {
    const set = effects.find((effect) => effect.is(setNote));
    return set ? set.value : docChanged || selection ? null : old;
  },
  provide: (field) => showTooltip.from(field),
});

function dismiss(view: EditorView): boolean {
  if (view.state.field(current)) view.dispatch({ effects: setNote.of(null) });
  return false;
}

export const notes: Extension = [
  current,
  keymap.of([{ key: "Escape", run: dismiss }]),
  EditorView.domEventObservers({ blur: (_, view) => void setTimeout(dismiss, 0, view) }),
];

/** It stays until the cursor moves, and a screen reader says it. */
export function note(view: EditorView, text: string): void {
  const tooltip = { pos: view.state.selection.main.head, create: () => ({ dom: html("div", { class: "note" }, text) }) };
  view.dispatch({ effects: [setNote.of(tooltip), EditorView.announce.of(text)] });
}
