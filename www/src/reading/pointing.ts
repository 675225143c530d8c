// Lights up the family of the line under the pointer or, failing that, of the line with the cursor.

import type { StateEffect } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { counted } from "../dom";
import { light, lights } from "./lights";
import { AFTER, BEFORE, type Family, type Panes, SIDES, type Side, opposite } from "./panes";
import type { Scrolling } from "./scrolling";

type Place = [side: Side, line: number];

/** A screen reader is told of this many reasons. */
const MAX_SPOKEN = 8;

/** Gives a function to call when the links have changed. */
export function point(panes: Panes, scrolling: Scrolling): () => void {
  let pointer: Place | undefined;
  let cursorSide: Side | undefined;
  let isLit = false;

  const cursor = (side: Side): Place => {
    const editor = panes.editors[side];
    return [side, editor.lineAt(editor.view.state.selection.main.head)];
  };

  const relight = () => {
    const family = (pointer && panes.family(...pointer)) ?? (cursorSide === undefined ? undefined : panes.family(...cursor(cursorSide)));
    if (!family && !isLit) return;
    isLit = family !== undefined;
    for (const side of SIDES) light(panes.editors[side].view, family?.[side] ?? []);
  };

  const hover = (place: Place | undefined) => {
    if (String(place) === String(pointer)) return;
    pointer = place;
    relight();
  };

  const cursorMoved = (side: Side) => {
    relight();
    const family = panes.family(...cursor(side));
    if (!family) return;
    scrolling.bringIntoSight(opposite(side), family[opposite(side)]);
    panes.editors[side].view.dispatch({ effects: announcement(side, family) });
  };

  // An editor takes no change while it updates.
  const updated = (side: Side, { docChanged, selectionSet, startState, state }: ViewUpdate) => {
    if (docChanged) {
      pointer = undefined;
      if (isLit) queueMicrotask(relight);
    }
    if (!selectionSet) return;
    const [old, now] = [startState, state].map(({ doc, selection }) => doc.lineAt(selection.main.head).number);
    const hasMoved = cursorSide !== side || old !== now;
    cursorSide = side;
    if (!hasMoved || docChanged) return;
    pointer = undefined;
    queueMicrotask(() => cursorMoved(side));
  };

  for (const side of SIDES)
    panes.editors[side].extend([
      lights,
      EditorView.updateListener.of((update) => updated(side, update)),
      EditorView.domEventObservers({
        pointermove: ({ target, pointerType }, view) => {
          const line = pointerType === "touch" || !panes.links ? null : (target as Element).closest(".cm-line");
          hover(line ? [side, view.state.doc.lineAt(view.posAtDOM(line)).number] : undefined);
        },
        pointerleave: () => hover(undefined),
      }),
    ]);
  return relight;
}

function announcement(side: Side, family: Family): StateEffect<string> {
  const [[line, fate] = [], after] = [family[BEFORE][0], family[AFTER]];
  const reasons = [...new Set(after.map(([, reason]) => reason))].filter(Boolean).slice(0, MAX_SPOKEN);
  const source = line ? `From line ${line}` : "New";
  const link = side === BEFORE ? `Became ${counted(after.length, "line")} at line ${after[0]?.[0]}` : source;
  return EditorView.announce.of(fate || [link, ...reasons].join("; "));
}
