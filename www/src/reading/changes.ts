// Draws a reading: the tint of changed lines and, for a diff, the removed lines and the differences within lines.

import type { Extension, Range, Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { Editor } from "../editor";
import type { Reading } from "../protocol";
import { counted, html } from "../dom";
import { hide, hiding } from "./hidden";
import { slot } from "./slot";

/** The editor draws a run of removed lines whole, even where it is out of sight. */
const MAX_REMOVED_IN_A_ROW = 300;

const [removals, setRemovals] = slot();

export const readable: Extension = [hiding, removals, EditorView.decorations.from(removals)];

class Removed extends WidgetType {
  constructor(readonly lines: string[][]) {
    super();
  }

  override get estimatedHeight(): number {
    return 19 * Math.min(this.lines.length, MAX_REMOVED_IN_A_ROW);
  }

  override eq(other: Removed): boolean {
    return JSON.stringify(other.lines) === JSON.stringify(this.lines);
  }

  toDOM(): HTMLElement {
    const rows = this.lines.slice(0, MAX_REMOVED_IN_A_ROW).map((pieces) => {
      const marked = pieces.map((piece, index) => (index % 2 ? html("span", { class: "lost" }, piece) : piece));
      return html("del", { class: "line-removed" }, ...marked);
    });
    const rest = this.lines.length - rows.length;
    return html("div", {}, ...rows, rest ? html("div", { class: "fold-note" }, `and ${counted(rest, "more removed line")}`) : "");
  }
}

export function draw(editor: Editor, reading: Reading): void {
  editor.markLines("changed", inOneClass(reading.changed, 1), ["line-changed"]);
  editor.markRanges("gained", inOneClass(reading.differences, 2), ["gained"]);
  const { doc } = editor.view.state;
  editor.view.dispatch({ effects: [setRemovals.of(removed(doc, reading)), ...hide(doc, reading)] });
}

/** A layer's marks, from `size` numbers for each. */
function inOneClass(numbers: number[], size: number): Uint32Array {
  const marks = new Uint32Array(numbers.length + numbers.length / size);
  numbers.forEach((number, index) => (marks[index + Math.floor(index / size)] = number));
  return marks;
}

function removed(doc: Text, reading: Reading): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  let [run, place]: [string[][], number] = [[], 0];
  for (const [above, pieces] of reading.removed) {
    if (above !== place) {
      [run, place] = [[], above];
      const widget = Decoration.widget({ widget: new Removed(run), block: true, side: above > doc.lines ? 1 : -1 });
      ranges.push(widget.range(above > doc.lines ? doc.length : doc.line(above).from));
    }
    run.push(pieces);
  }
  return Decoration.set(ranges);
}
