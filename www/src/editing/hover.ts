// The explanation of the word under the pointer, or at the cursor.

import type { Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  type Tooltip,
  activateHover,
  closeHoverTooltips,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
} from "@codemirror/view";
import { html } from "../dom";
import type { Hover } from "../protocol";
import { note, prose } from "./notes";
import { ask, order } from "./service";

/** The answer that `explain` has fetched, while it opens the tooltips. */
let fetched: Hover | null | undefined;

function card({ title, about, definition, text, link }: Hover): HTMLElement {
  const manual = link && html("a", { href: link[1], target: "_blank", rel: "noreferrer" }, link[0]);
  const head = html("header", {}, html("code", {}, title), html("span", { class: "about" }, about), manual);
  return html("div", { class: "explained" }, head, definition && html("pre", {}, definition), ...(text ? prose(text) : []));
}

function tooltip(found: Hover | null | undefined): Tooltip | null {
  return found ? { pos: found.range.from, end: found.range.to, above: true, create: () => ({ dom: card(found) }) } : null;
}

function close(view: EditorView): boolean {
  if (!hasHoverTooltips(view.state)) return false;
  view.dispatch({ effects: closeHoverTooltips });
  view.focus();
  return true;
}

export const hover: Extension = [
  hoverTooltip(
    (view, pos, side) => {
      if (fetched !== undefined) return tooltip(fetched);
      const at = side < 0 ? pos - 1 : pos;
      if (!view.state.sliceDoc(at, at + 1).trim()) return null;
      return ask(view, "Hover", { at }).then(tooltip, () => null);
    },
    { hideOnChange: true },
  ),
  keymap.of([{ key: "Escape", run: close }]),
];

const movesOn = (transaction: Transaction) => transaction.docChanged || transaction.selection !== undefined;

/** Opens every kind of tooltip at the cursor. A second press moves the focus to the link. */
export async function explain(view: EditorView): Promise<void> {
  const link = view.dom.querySelector<HTMLElement>(".explained a");
  if (link) {
    link.addEventListener("keydown", (event) => event.key === "Escape" && close(view));
    return link.focus();
  }
  const at = view.state.selection.main.head;
  fetched = await order(view, "Hover", { at });
  if (fetched === undefined) return;
  activateHover(view, at, at === fetched?.range.to ? -1 : 1, { until: movesOn });
  fetched = undefined;
  const shown = view.dom.querySelector<HTMLElement>(".cm-tooltip-hover");
  if (shown) view.dispatch({ effects: EditorView.announce.of(shown.innerText) });
  else note(view, "There is nothing to explain here.");
}
