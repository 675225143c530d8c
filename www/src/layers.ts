// Named layers of marks. Each is replaced as a whole, and moves with the text until then.
// A layer may have a mark for each of 100,000 lines, so it stays a list of numbers, and only what is in sight is drawn.

import type { ChangeDesc, EditorState, Extension, Range, Text } from "@codemirror/state";
import { MapMode, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, ViewPlugin, type ViewUpdate, gutter } from "@codemirror/view";

export type Effects = StateEffect<unknown>[];

/** "lines" have a line and an index into the classes for each mark; "ranges" have a start, an end and an index. */
export type Kind = "lines" | "ranges";

/** The layer that is drawn in the gutter. */
const SIGNS = "signs";

class Layer {
  constructor(
    readonly kind: Kind,
    private readonly marks: Uint32Array,
    private readonly classes: string[],
    /** The text that the marks were made for, and how it has changed. */
    private readonly doc: Text,
    private readonly since: ChangeDesc,
  ) {}

  moved(changes: ChangeDesc): Layer {
    return new Layer(this.kind, this.marks, this.classes, this.doc, this.since.composeDesc(changes));
  }

  equals({ marks, classes, doc }: Layer): boolean {
    const isSameLength = this.doc === doc && this.marks.length === marks.length;
    return isSameLength && this.classes.join() === classes.join() && this.marks.every((value, i) => value === marks[i]);
  }

  /** Visits the marks that touch a part of the text as it is now. A line's mark is a place in that line. */
  between(from: number, to: number, visit: (from: number, to: number, style: string) => void): void {
    const { marks, classes, doc, since } = this;
    const back = since.invertedDesc;
    const [start, end] = [back.mapPos(from, -1), back.mapPos(to, 1)];
    if (this.kind === "lines") {
      const [first, last] = [doc.lineAt(start).number, doc.lineAt(end).number];
      for (let i = 0; i < marks.length; i += 2) {
        if (marks[i]! < first || marks[i]! > last) continue;
        const place = since.mapPos(doc.line(marks[i]!).from, -1, MapMode.TrackBefore);
        if (place !== null) visit(place, place, classes[marks[i + 1]!]!);
      }
      return;
    }
    for (let i = 0; i < marks.length; i += 3) {
      if (marks[i + 1]! < start || Math.min(marks[i]!, doc.length) > end) continue;
      const [left, right] = visible(doc, marks[i]!, marks[i + 1]!);
      const [movedLeft, movedRight] = [since.mapPos(left, 1), since.mapPos(right, -1)];
      if (movedLeft < movedRight) visit(movedLeft, movedRight, classes[marks[i + 2]!]!);
    }
  }
}

const setLayer = StateEffect.define<[string, Layer | undefined]>();

export const decorations = StateField.define({
  create: () => new Map<string, Layer>(),
  update(old, { changes, effects }) {
    const replaced = effects.filter((effect) => effect.is(setLayer));
    if (changes.empty && replaced.length === 0) return old;
    const next = new Map([...old].map(([name, layer]) => [name, changes.empty ? layer : layer.moved(changes.desc)]));
    for (const [name, layer] of replaced.map((effect) => effect.value)) {
      if (layer) next.set(name, layer);
      else next.delete(name);
    }
    return next;
  },
});

/** There is no effect if the layer has these marks already. */
export function replaceLayer(state: EditorState, name: string, kind: Kind, marks: Uint32Array, classes: string[]): Effects {
  const old = state.field(decorations).get(name);
  const layer = marks.length > 0 ? new Layer(kind, marks, classes, state.doc, state.changes().desc) : undefined;
  return old === layer || (layer && old?.equals(layer)) ? [] : [setLayer.of([name, layer])];
}

class Sign extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }

  override eq(other: Sign): boolean {
    return other.elementClass === this.elementClass;
  }
}

class InSight {
  marks = Decoration.none;
  signs: RangeSet<Sign> = RangeSet.empty;

  constructor(view: EditorView) {
    this.draw(view);
  }

  update({ view, state, startState, viewportChanged }: ViewUpdate): void {
    if (viewportChanged || state.field(decorations) !== startState.field(decorations)) this.draw(view);
  }

  private draw({ state, viewport }: EditorView): void {
    const [marks, signs]: [Range<Decoration>[], Range<Sign>[]] = [[], []];
    for (const [name, layer] of state.field(decorations)) {
      layer.between(viewport.from, viewport.to, (from, to, style) => {
        if (layer.kind === "ranges") marks.push(Decoration.mark({ class: style }).range(from, to));
        else if (name === SIGNS) signs.push(new Sign(style).range(state.doc.lineAt(from).from));
        else marks.push(Decoration.line({ class: style }).range(state.doc.lineAt(from).from));
      });
    }
    [this.marks, this.signs] = [RangeSet.of(marks, true), RangeSet.of(signs, true)];
  }
}

const inSight = ViewPlugin.fromClass(InSight);

export const layers: Extension = [
  decorations,
  inSight,
  // As outer decorations, marks stay in one piece across the colours' tokens.
  EditorView.outerDecorations.of((view) => view.plugin(inSight)?.marks ?? Decoration.none),
];

export const signGutter: Extension = gutter({ class: "signs", markers: (view) => view.plugin(inSight)?.signs ?? RangeSet.empty });

/** An empty range takes in the word that follows it or, at the end of a line, the character before. */
function visible(doc: Text, start: number, end: number): [number, number] {
  const from = Math.min(start, doc.length);
  if (from < end) return [from, Math.min(end, doc.length)];
  const line = doc.lineAt(from);
  if (from === line.to) return [Math.max(line.from, from - 1), from];
  return [from, from + (/^[%@!#]?[\w.]+/.exec(doc.sliceString(from, from + 80))?.[0].length ?? 1)];
}
