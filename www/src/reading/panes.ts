// Before and After, and the links between their lines. Links hold only for the two texts that they came for.

import type { Text } from "@codemirror/state";
import type { Editor } from "../editor";
import type { Links } from "../protocol";

export const BEFORE = 0;
export const AFTER = 1;
export const SIDES = [BEFORE, AFTER] as const;
export type Side = (typeof SIDES)[number];

export function opposite(side: Side): Side {
  return side === BEFORE ? AFTER : BEFORE;
}

/** A line and its reason, which may be empty. */
export type Member = [line: number, reason: string];

/** What stands in one place of Before, and all that it became. */
export type Family = [before: Member[], after: Member[]];

export class Panes {
  readonly editors: [Editor, Editor];
  private latest?: Links;
  private texts: Text[] = [];

  constructor(test: Editor, output: Editor) {
    this.editors = [test, output];
  }

  link(links: Links | undefined, texts: Text[]): void {
    [this.latest, this.texts] = [links, texts];
  }

  /** The output is off the page while After is written by hand. */
  get links(): Links | undefined {
    const holds = this.editors.every(({ view }, side) => view.state.doc === this.texts[side] && view.dom.isConnected);
    return holds ? this.latest : undefined;
  }

  family(side: Side, line: number): Family | undefined {
    if (!this.links) return undefined;
    const { from, why, reasons, spans, removed } = this.links;
    const member = (index: number): Member => [index + 1, reasons[why[index]!]!];
    const source = side === BEFORE ? line : from[line - 1];
    if (!source) return why[line - 1] ? [[], [member(line - 1)]] : undefined;

    const [first, last] = spans.find(([start, end]) => start <= source && source <= end) ?? [source, source];
    const after: Member[] = [];
    for (let index = from.indexOf(first); index >= 0; index = from.indexOf(first, index + 1)) after.push(member(index));
    const fate = reasons[removed.find(([gone]) => gone === first)?.[1] ?? 0]!;
    const before = Array.from({ length: last - first + 1 }, (_, row): Member => [first + row, row ? "" : fate]);
    return after.length > 0 || fate ? [before, after] : undefined;
  }
}
