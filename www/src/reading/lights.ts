// Lit lines and their reasons. The reasons float above the text, so that pointing never moves a line.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, type LayerMarker, layer } from "@codemirror/view";
import { html } from "../dom";
import type { Member } from "./panes";

const LIT = Decoration.line({ class: "line-linked" });

/** What "+ check" takes at the end of the line under the pointer, in pixels. */
const OFFER_WIDTH = 66;

/** No less than a label takes, in pixels. */
const [LABEL_CHARACTER, LABEL_PADDING] = [6.5, 24];

const setMembers = StateEffect.define<Member[]>();
const NONE: Member[] = [];

const members = StateField.define<Member[]>({
  create: () => NONE,
  update: (old, { docChanged, effects }) => effects.find((effect) => effect.is(setMembers))?.value ?? (docChanged ? NONE : old),
});

export const lights: Extension = [
  members,
  EditorView.decorations.compute([members], (state) =>
    Decoration.set(state.field(members).map(([line]) => LIT.range(state.doc.line(line).from))),
  ),
  layer({
    above: true,
    class: "reasons",
    markers: labels,
    update: ({ startState, state, viewportChanged }) => viewportChanged || startState.field(members, false) !== state.field(members),
  }),
  EditorView.domEventObservers({
    // The labels keep to the part in sight.
    scroll: (_, view) => {
      const lit = view.state.field(members);
      if (lit.length > 0) requestAnimationFrame(() => light(view, [...view.state.field(members)]));
    },
  }),
];

export function light(view: EditorView, lit: Member[]): void {
  if (lit.length > 0 || view.state.field(members).length > 0) view.dispatch({ effects: setMembers.of(lit) });
}

/** A strip of one row. Its label stands `indent` from the left, or as far right as there is room. */
class Label implements LayerMarker {
  constructor(
    readonly text: string,
    readonly box: Record<"left" | "top" | "width" | "indent", number>,
    readonly kind = "reason",
  ) {}

  eq(other: Label): boolean {
    return JSON.stringify(other) === JSON.stringify(this);
  }

  draw(): HTMLElement {
    const strip = html("div", {}, html("span", { class: this.kind }, this.text));
    for (const [name, pixels] of Object.entries(this.box)) strip.style.setProperty(`--${name}`, `${pixels}px`);
    return strip;
  }
}

function labels(view: EditorView): Label[] {
  const { state, scrollDOM } = view;
  const lit = state.field(members);
  if (lit.length === 0) return [];
  const frame = scrollDOM.getBoundingClientRect();
  const { scrollLeft: left, scrollTop, clientWidth: width, clientHeight } = scrollDOM;
  const row = view.defaultLineHeight;
  const [first, last] = [frame.top, frame.top + clientHeight - row / 2].map((y) => view.lineBlockAtHeight(y - view.documentTop));
  const [top, bottom] = [state.doc.lineAt(first!.from).number, state.doc.lineAt(last!.to).number];
  const inSight = lit.filter(([line]) => top <= line && line <= bottom);
  if (inSight.length === 0) {
    const [line] = lit.find(([number]) => number > bottom) ?? lit.at(-1)!;
    const [arrow, y] = line > bottom ? ["↓", clientHeight - row - 4] : ["↑", 4];
    return [new Label(`${arrow} line ${line}`, { left, top: scrollTop + y, width, indent: width }, "reason elsewhere")];
  }
  const [beside, homeless]: [Label[], Set<string>] = [[], new Set()];
  let lowest = 0;
  for (const [line, reason] of inSight) {
    const { to } = state.doc.line(line);
    const end = view.coordsAtPos(to, -1);
    const { node } = view.domAtPos(to);
    const drawn = (node instanceof Element ? node : node.parentElement)?.closest(".cm-line");
    if (!end || !drawn) continue;
    lowest = drawn.getBoundingClientRect().bottom - frame.top + scrollTop;
    const room = width - (drawn.matches(".line-uncovered:hover") && drawn.clientHeight < 2 * row ? OFFER_WIDTH : 0);
    const indent = Math.max(0, end.right - frame.left + 10);
    if (reason && indent + reason.length * LABEL_CHARACTER + LABEL_PADDING > room) homeless.add(reason);
    else if (reason) beside.push(new Label(reason, { left, top: lowest - row, width: room, indent }));
  }
  // A reason that would cover the end of its line goes under the lit lines, once.
  const below = [...homeless].filter((reason) => beside.every(({ text }) => text !== reason));
  return [...beside, ...below.map((reason, index) => new Label(reason, { left, top: lowest + index * row, width, indent: width }, "reason elsewhere"))];
}
