// Named layers of marks. Each is replaced as a whole, and moves with the text until then.

import { type Extension, type Range, RangeSet, type RangeValue, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";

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

const decorations = StateField.define({
  create: () => new Map<string, RangeSet<Decoration>>(),
  update(old, { changes, effects }) {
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

export function rangeLayer(doc: Text, layer: string, marks: Uint32Array, classes: string[]): StateEffect<unknown> {
  const styles = classes.map((name) => Decoration.mark({ class: name }));
  const ranges: Range<Decoration>[] = [];
  for (let i = 0; i < marks.length; i += 3) {
    const [from, to] = visible(doc, marks[i]!, marks[i + 1]!);
    if (from < to) ranges.push(styles[marks[i + 2]!]!.range(from, to));
  }
  return setLayer.of([layer, RangeSet.of(ranges, true)]);
}

export function lineLayer(doc: Text, layer: string, marks: Uint32Array, classes: string[]): StateEffect<unknown> {
  const atLines = <T extends RangeValue>(styles: T[]) => {
    const ranges: Range<T>[] = [];
    for (let i = 0; i < marks.length; i += 2)
      if (marks[i]! <= doc.lines) ranges.push(styles[marks[i + 1]!]!.range(doc.line(marks[i]!).from));
    return RangeSet.of(ranges, true);
  };
  return layer === SIGNS
    ? setSigns.of(atLines(classes.map((name) => new Sign(name))))
    : setLayer.of([layer, atLines(classes.map((name) => Decoration.line({ class: name })))]);
}

/** An empty range takes in the word that follows it or, at the end of a line, the character before. */
function visible(doc: Text, start: number, end: number): [number, number] {
  const from = Math.min(start, doc.length);
  if (from < end) return [from, Math.min(end, doc.length)];
  const line = doc.lineAt(from);
  if (from === line.to) return [Math.max(line.from, from - 1), from];
  return [from, from + (/^[%@!#]?[\w.]+/.exec(doc.sliceString(from, from + 80))?.[0].length ?? 1)];
}
