// Marks on the divergent values and branches of a text. Pointing at one says why it is divergent, and so does a
// strip under the editor for the cursor's line, which serves keys and fingers.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type Panel, hoverTooltip, showPanel } from "@codemirror/view";
import { type Ask, consult } from "../ask";
import type { Editor } from "../editor";
import { button, counted, html } from "../dom";
import type { Mark, Marks, Pair, Result } from "./records";

/** The ranges move with the text until the next answer. Each has its mark as `spec.mark`. */
interface Marked extends Marks {
  ranges: DecorationSet;
}

const setMarks = StateEffect.define<Marks | null>();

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

/** Without `ask`, it removes the marks. While the text has an error, the old ones stay. */
export async function mark(editors: Pair<Editor>, ask?: Ask): Promise<void> {
  const none = { Ok: [null, null] as Pair<Marks | null>, Err: undefined };
  const answer = ask ? await consult<Result<Pair<Marks | null>>>(ask, "divergence", { want: "divergence" }).catch(() => none) : none;
  if (!answer || (answer.Err && editors[0].view.state.field(field, false))) return;
  (answer.Ok ?? none.Ok).forEach((marks, side) => {
    const editor = editors[side]!;
    if (editor.view.state.field(field, false) === undefined) editor.extend(field);
    // After may show another text than the line's output.
    editor.view.dispatch({ effects: setMarks.of(marks?.length === editor.length() ? marks : null) });
  });
}

function decorate(found: Mark) {
  return Decoration.mark({ class: found.isBranch ? "divergent-branch" : "divergent-value", mark: found }).range(found.from, found.to);
}

function marksBetween(state: EditorState, start: number, end: number): Mark[] {
  const found: Mark[] = [];
  state.field(field)?.ranges.between(start, end, (from, to, { spec }) => void found.push({ ...spec.mark, from, to }));
  return found;
}

function tooltip({ state }: EditorView, offset: number) {
  const [found] = marksBetween(state, offset, offset);
  if (!found) return null;
  return { pos: found.from, end: found.to, above: true, create: () => ({ dom: html("div", { class: "tooltip" }, found.why) }) };
}

/** Of several on the cursor's line, the last that starts by the cursor. */
function markAtCursor(state: EditorState): Mark | undefined {
  const { head } = state.selection.main;
  const line = state.doc.lineAt(head);
  const onLine = marksBetween(state, line.from, line.to);
  return onLine.findLast(({ from }) => from <= head) ?? onLine[0];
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

function summary({ values, branches, marks }: Marks): string {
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
