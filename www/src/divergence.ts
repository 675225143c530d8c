// Marks on the divergent values and branches of a text. Pointing at one says why it is divergent, and so does a
// strip under the editor for the cursor's line, which serves keys and fingers.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type Panel, hoverTooltip, showPanel } from "@codemirror/view";
import { button, counted, html } from "./dom";
import type { Editor } from "./editor";
import type { Divergence, Mark } from "./protocol";

/** The ranges move with the text until the next answer. Each has its mark as `spec.mark`. */
interface Marked extends Divergence {
  ranges: DecorationSet;
}

const setMarks = StateEffect.define<Divergence | null>();

const field = StateField.define<Marked | null>({
  create: () => null,
  update(old, { changes, effects }) {
    const effect = effects.find((candidate) => candidate.is(setMarks));
    if (effect) return effect.value && { ...effect.value, ranges: Decoration.set(effect.value.marks.map(decorate), true) };
    return old && !changes.empty ? { ...old, ranges: old.ranges.map(changes) } : old;
  },
  provide: (self) => [
    EditorView.outerDecorations.from(self, (marked) => marked?.ranges ?? Decoration.none),
    showPanel.from(self, (marked) => marked && strip),
    hoverTooltip(tooltip, { hideOnChange: true }),
  ],
});

export function mark(editor: Editor, marks: Divergence | null): void {
  if (editor.view.state.field(field, false) === undefined) editor.extend(field);
  // After may show another text than the line's output, and Before may lack a lesson's lines.
  const fits = marks && (editor.view.state.readOnly ? marks.length === editor.length() : marks.length >= editor.length());
  editor.view.dispatch({ effects: setMarks.of(fits ? marks : null) });
}

function decorate(found: Mark) {
  const style = Decoration.mark({ class: found.is_branch ? "divergent-branch" : "divergent-value", mark: found });
  return style.range(found.range.from, found.range.to);
}

function marksBetween(state: EditorState, start: number, end: number): Mark[] {
  const found: Mark[] = [];
  state.field(field)?.ranges.between(start, end, (from, to, { spec }) => void found.push({ ...spec.mark, range: { from, to } }));
  return found;
}

function tooltip({ state }: EditorView, offset: number) {
  const [found] = marksBetween(state, offset, offset);
  if (!found) return null;
  return { pos: found.range.from, end: found.range.to, above: true, create: () => ({ dom: html("div", { class: "tooltip" }, found.why) }) };
}

/** Of several on the cursor's line, the last that starts by the cursor. */
function markAtCursor(state: EditorState): Mark | undefined {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const onLine = marksBetween(state, line.from, line.to);
  return onLine.findLast(({ range }) => range.from <= head) ?? onLine[0];
}

function goToCause(view: EditorView): void {
  const { marks, ranges } = view.state.field(field)!;
  const cause = marks[markAtCursor(view.state)?.cause ?? -1];
  const cursor = ranges.iter();
  while (cursor.value && cursor.value.spec.mark !== cause) cursor.next();
  if (!cursor.value) return;
  view.dispatch({ selection: { anchor: cursor.from }, scrollIntoView: true });
  view.focus();
}

function summary({ values, branches, marks }: Divergence): string {
  const counts = `${counted(values, "value")} and ${counted(branches, "branch", "branches")}`;
  return `Divergent: ${counts}. ${marks.length < values + branches ? `The first ${marks.length} are marked.` : "Point at one to see why."}`;
}

function strip(view: EditorView): Panel {
  const text = html("p", { "aria-live": "polite" });
  const follower = button("Go to the cause", () => goToCause(view), { class: "link" });
  const update = ({ state }: { state: EditorState }) => {
    const found = markAtCursor(state);
    const sentence = found?.why ?? summary(state.field(field)!);
    if (text.textContent !== sentence) text.textContent = sentence;
    text.classList.toggle("summary", !found);
    follower.hidden = typeof found?.cause !== "number";
  };
  update(view);
  return { dom: html("div", { class: "divergence" }, text, follower), update };
}
