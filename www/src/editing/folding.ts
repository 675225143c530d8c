// Folding. CodeMirror's own would join the first download, as it shares a file with code that is there.
//
// What can be folded is asked for only when a key or the pointer shows interest, so typing never pays for it.

import { type EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  type BlockInfo,
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  ViewPlugin,
  WidgetType,
  gutter,
} from "@codemirror/view";
import { counted, html } from "../dom";
import type { Fold, FoldKind, Range } from "../protocol";
import { note } from "./notes";
import { order } from "./service";

const setFoldable = StateEffect.define<Fold[]>();
const fold = StateEffect.define<Range[]>();
/** Opens each fold that touches a range. */
const unfold = StateEffect.define<Range>();

/** By where they start. Absent after an edit. */
const foldable = StateField.define<Map<number, Fold> | undefined>({
  create: () => undefined,
  update(old, { docChanged, effects }) {
    const set = effects.find((effect) => effect.is(setFoldable));
    return set ? new Map(set.value.map((found) => [found.range.from, found])) : docChanged ? undefined : old;
  },
});

class Ellipsis extends WidgetType {
  toDOM(view: EditorView): HTMLElement {
    const dom = html("span", { class: "folded", title: "Unfold" }, "…");
    dom.addEventListener("click", (event) => {
      // In After, a click on a line adds a check.
      event.stopPropagation();
      const at = view.posAtDOM(dom);
      view.dispatch({ effects: unfold.of({ from: at, to: at }) });
    });
    return dom;
  }
}

const FOLDED = Decoration.replace({ widget: new Ellipsis() });

/** A fold opens when the cursor or an edit gets inside it, so nothing changes unseen. */
const folded = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { changes, selection, effects }) {
    let set = old;
    const openWithin = (start: number, end: number) => {
      if (set.size > 0) set = set.update({ filterFrom: start, filterTo: end, filter: (from, to) => to <= start || end <= from });
    };
    changes.iterChangedRanges((from, to) => openWithin(from, to));
    set = set.map(changes);
    if (selection) openWithin(selection.main.head, selection.main.head);
    for (const effect of effects) {
      if (effect.is(unfold)) openWithin(effect.value.from - 1, effect.value.to + 1);
      if (effect.is(fold)) set = set.update({ add: effect.value.map(({ from, to }) => FOLDED.range(from, to)), sort: true });
    }
    return set;
  },
  provide: (field) => EditorView.decorations.from(field),
});

async function findFolds(view: EditorView): Promise<Fold[]> {
  if (!view.state.field(foldable)) {
    const found = await order(view, "Folds", {});
    if (found) view.dispatch({ effects: setFoldable.of(found.filter(({ range }) => range.to <= view.state.doc.length)) });
  }
  return [...(view.state.field(foldable)?.values() ?? [])];
}

function isFolded(state: EditorState, start: number): boolean {
  let found = false;
  state.field(folded).between(start, start, (from) => void (found ||= from === start));
  return found;
}

function close(view: EditorView, ranges: Range[]): void {
  const { head } = view.state.selection.main;
  const hiding = ranges.find(({ from, to }) => from < head && head <= to);
  const news = ranges.filter(({ from }) => !isFolded(view.state, from));
  const effects = [fold.of(news), EditorView.announce.of(`Folded ${counted(news.length, "part")}.`)];
  view.dispatch({ effects, selection: hiding && { anchor: hiding.from } });
}

function open(view: EditorView, range: Range): void {
  view.dispatch({ effects: [unfold.of(range), EditorView.announce.of("Unfolded.")] });
}

/** Each press folds the next part outwards. */
export async function foldHere(view: EditorView): Promise<void> {
  const folds = await findFolds(view);
  const line = view.state.doc.lineAt(view.state.selection.main.head);
  const around = folds.findLast(({ range: { from, to } }) => from <= line.to && line.from <= to && !isFolded(view.state, from));
  if (around) close(view, [around.range]);
  else note(view, "There is nothing to fold here.");
}

export async function foldAll(view: EditorView, kind: FoldKind): Promise<void> {
  const ranges = (await findFolds(view)).filter((found) => found.kind === kind).map(({ range }) => range);
  if (ranges.length > 0) close(view, ranges);
  else note(view, "There is nothing to fold.");
}

export function unfoldHere(view: EditorView): void {
  const { to } = view.state.doc.lineAt(view.lineBlockAt(view.state.selection.main.head).from);
  open(view, { from: to, to });
}

export function unfoldAll(view: EditorView): void {
  open(view, { from: 0, to: view.state.doc.length });
}

class Arrow extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

const [OPEN, CLOSED] = [new Arrow("can-fold"), new Arrow("can-unfold")];

function arrow({ state }: EditorView, block: BlockInfo): GutterMarker | null {
  const { to } = state.doc.lineAt(block.from);
  return isFolded(state, to) ? CLOSED : state.field(foldable)?.has(to) ? OPEN : null;
}

function toggle(view: EditorView, block: BlockInfo): boolean {
  const { to } = view.state.doc.lineAt(block.from);
  if (isFolded(view.state, to)) open(view, { from: to, to });
  else void findFolds(view).then((folds) => close(view, folds.map(({ range }) => range).filter(({ from }) => from === to)));
  return true;
}

const onApproach = ViewPlugin.define((view) => {
  const gutters = new AbortController();
  const approach = ({ target }: Event) => void (target instanceof Element && target.matches(".cm-gutters") && findFolds(view));
  view.scrollDOM.addEventListener("mouseenter", approach, { capture: true, signal: gutters.signal });
  return { destroy: () => gutters.abort() };
});

export const folding: Extension = [
  foldable,
  folded,
  onApproach,
  gutter({
    class: "folds",
    lineMarker: arrow,
    lineMarkerChange: ({ state, startState }) =>
      state.field(foldable) !== startState.field(foldable, false) || state.field(folded) !== startState.field(folded, false),
    domEventHandlers: { click: toggle },
  }),
];
