// Named layers of marks. Each is replaced as a whole, and moves with the text until then.

import type { EditorState, Extension, Range, RangeValue, Text } from "@codemirror/state";
import { RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";

export type Effects = StateEffect<unknown>[];

const SIGNS = "signs";

class Sign extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }

  override eq(other: Sign): boolean {
    return other.elementClass === this.elementClass;
  }
}

const setLayer = StateEffect.define<[string, RangeSet<Decoration>]>();
const setSigns = StateEffect.define<RangeSet<Sign>>();

export const decorations = StateField.define({
  create: () => new Map<string, RangeSet<Decoration>>(),
  update(old, { changes, effects }) {
    if (changes.empty && effects.length === 0) return old;
    const next = new Map([...old].map(([name, set]) => [name, set.map(changes)]));
    for (const effect of effects) if (effect.is(setLayer)) next.set(...effect.value);
    return next;
  },
});

const signs = StateField.define<RangeSet<Sign>>({
  create: () => RangeSet.empty,
  update: (old, { changes, effects }) => effects.find((effect) => effect.is(setSigns))?.value ?? old.map(changes),
});

export const layers: Extension = [
  decorations,
  // As outer decorations, marks stay in one piece across the colours' tokens.
  EditorView.outerDecorations.computeN([decorations], (state) => [...state.field(decorations).values()]),
];

export const signGutter: Extension = [signs, gutter({ class: "signs", markers: (view) => view.state.field(signs) })];

/** Like `lineLayer`, it gives no effect if the layer has these marks already, as it has after most keystrokes. */
export function rangeLayer(state: EditorState, layer: string, marks: Uint32Array, classes: string[]): Effects {
  const styles = classes.map((name) => Decoration.mark({ class: name }));
  const ranges: Range<Decoration>[] = [];
  for (let i = 0; i < marks.length; i += 3) {
    const [from, to] = visible(state.doc, marks[i]!, marks[i + 1]!);
    if (from < to) ranges.push(styles[marks[i + 2]!]!.range(from, to));
  }
  return decorate(state, layer, ranges);
}

export function lineLayer(state: EditorState, layer: string, marks: Uint32Array, classes: string[]): Effects {
  const atLines = <T extends RangeValue>(styles: T[]) => {
    const ranges: Range<T>[] = [];
    for (let i = 0; i < marks.length; i += 2)
      if (marks[i]! <= state.doc.lines) ranges.push(styles[marks[i + 1]!]!.range(state.doc.line(marks[i]!).from));
    return ranges;
  };
  if (layer !== SIGNS) return decorate(state, layer, atLines(classes.map((name) => Decoration.line({ class: name }))));
  const ranges = atLines(classes.map((name) => new Sign(name)));
  return holds(state.field(signs), ranges) ? [] : [setSigns.of(RangeSet.of(ranges))];
}

function decorate(state: EditorState, layer: string, ranges: Range<Decoration>[]): Effects {
  const old = state.field(decorations).get(layer) ?? Decoration.none;
  return holds(old, ranges) ? [] : [setLayer.of([layer, RangeSet.of(ranges)])];
}

/** Sorts the ranges, and tells whether the set has just those. */
function holds<T extends RangeValue>(set: RangeSet<T>, ranges: Range<T>[]): boolean {
  ranges.sort((a, b) => a.from - b.from);
  const cursor = set.iter();
  const isNext = ({ from, to, value }: Range<T>) => {
    const isSame = cursor.from === from && cursor.to === to && cursor.value?.eq(value);
    cursor.next();
    return isSame;
  };
  return set.size === ranges.length && ranges.every(isNext);
}

/** An empty range takes in the word that follows it or, at the end of a line, the character before. */
function visible(doc: Text, start: number, end: number): [number, number] {
  const from = Math.min(start, doc.length);
  if (from < end) return [from, Math.min(end, doc.length)];
  const line = doc.lineAt(from);
  if (from === line.to) return [Math.max(line.from, from - 1), from];
  return [from, from + (/^[%@!#]?[\w.]+/.exec(doc.sliceString(from, from + 80))?.[0].length ?? 1)];
}
