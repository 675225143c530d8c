// Hides metadata and attributes. The text stays whole, and a line shows in full while something points into it.

import { type EditorState, type Extension, type Range, RangeSetBuilder, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { type Effects, decorations as layers } from "../layers";
import type { Reading } from "../protocol";
import { counted, html } from "../dom";
import { slot } from "./slot";

/** The layers that explain the selected check. */
const EXPLAINING = ["match", "differences", "nearest"];

const GONE = Decoration.replace({});
const FOLDED = Decoration.replace({ block: true });

const [parts, setParts] = slot();
const [runs, setRuns] = slot();

export const hiding: Extension = [
  parts,
  runs,
  EditorView.decorations.compute([parts, layers, "selection"], (state) => exposed(state, parts).reduce(showParts, state.field(parts))),
  EditorView.decorations.compute([runs, layers, "selection"], (state) =>
    exposed(state, runs).reduce((set, lines) => showLines(state.doc, set, lines), state.field(runs)),
  ),
];

class Note extends WidgetType {
  constructor(readonly lines: number) {
    super();
  }

  override eq(other: Note): boolean {
    return other.lines === this.lines;
  }

  toDOM(): HTMLElement {
    return html("div", { class: "fold-note" }, `${counted(this.lines, "line")} hidden`);
  }
}

export function hide(doc: Text, { hidden, folded }: Reading): Effects {
  const builder = new RangeSetBuilder<Decoration>();
  for (const [from, to] of pairs(hidden)) builder.add(from, to, GONE);
  const folds = Array.from(pairs(folded), ([first, last]) => fold(doc, first, last));
  return [setParts.of(builder.finish()), setRuns.of(Decoration.set(folds))];
}

function* pairs(flat: number[]): Iterable<[number, number]> {
  for (let i = 0; i < flat.length; i += 2) yield [flat[i]!, flat[i + 1]!];
}

/** Definitions leave a note. Debug records and comments, which stand among the code, leave only a gap in the numbers. */
function fold(doc: Text, first: number, last: number): Range<Decoration> {
  const { from, text } = doc.line(first);
  const style = /^[ ;]/.test(text) ? FOLDED : Decoration.replace({ block: true, widget: new Note(last - first + 1) });
  return style.range(from, doc.line(last).to);
}

interface Extent {
  from: number;
  to: number;
}

/**
 * The lines of the selected check's marks, and those in which the selection, a search's too, ends in hidden text.
 * Where keys edit, the cursor's line shows whole.
 */
function exposed(state: EditorState, hidden: typeof parts): Extent[] {
  const [set, extents]: [DecorationSet, Extent[]] = [state.field(hidden), []];
  if (set.size === 0) return extents;
  const add = (from: number, to: number) => extents.push({ from: state.doc.lineAt(from).from, to: state.doc.lineAt(to).to });
  for (const name of EXPLAINING) state.field(layers).get(name)?.between(0, state.doc.length, (from, to) => void add(from, to));
  const { from, to, head } = state.selection.main;
  if (!state.readOnly) add(head, head);
  const inOneLine = state.doc.lineAt(from).to >= to;
  const [start, end] = inOneLine ? [from, to] : [head, head];
  set.between(start, end, (hiddenFrom, hiddenTo) => {
    if (hiddenFrom < end && start < hiddenTo && (inOneLine || head < state.doc.length)) add(start, end);
  });
  return extents;
}

function showParts(set: DecorationSet, { from, to }: Extent): DecorationSet {
  return set.update({ filter: () => false, filterFrom: from, filterTo: to });
}

/** What a run has above and below the lines stays hidden. */
function showLines(doc: Text, set: DecorationSet, lines: Extent): DecorationSet {
  const number = (offset: number) => doc.lineAt(offset).number;
  const add: Range<Decoration>[] = [];
  set.between(lines.from, lines.to, (from, to) => {
    if (from < lines.from) add.push(fold(doc, number(from), number(lines.from - 1)));
    if (lines.to < to) add.push(fold(doc, number(lines.to + 1), number(to)));
  });
  return showParts(set, lines).update({ add, sort: true });
}
