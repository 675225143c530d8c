// The After pane: it asks the engine once typing has paused, and hands the answer to what draws it.

import { type Ask, consult } from "../ask";
import type { Editor } from "../editor";
import type { Parts } from ".";
import type { After, Style } from "./answers";
import { draw, readable, tally } from "./changes";
import { Panes } from "./panes";
import { point } from "./pointing";
import { Scrolling } from "./scrolling";

const SYNC_PREFERENCE = "irpad-sync";

export class AfterPane {
  private readonly panes: Panes;
  private readonly scrolling: Scrolling;
  private readonly relight: () => void;
  private asked = "";

  constructor(
    test: Editor,
    private readonly output: Editor,
    private readonly ask: Ask,
    private readonly parts: Parts,
  ) {
    output.extend(readable);
    this.panes = new Panes(test, output);
    this.scrolling = new Scrolling(this.panes);
    this.relight = point(this.panes, this.scrolling);
    this.scrolling.isOn = withStorage((storage) => storage.getItem(SYNC_PREFERENCE)) !== "off";
    parts.sync.addEventListener("click", () => {
      this.scrolling.isOn = !this.scrolling.isOn;
      withStorage((storage) => storage.setItem(SYNC_PREFERENCE, this.scrolling.isOn ? "on" : "off"));
      this.drawSwitch();
    });
  }

  async show(revision: number, style: Style): Promise<void> {
    const key = JSON.stringify([revision, style]);
    if (key === this.asked) return;
    this.asked = key;
    const after = await consult<After | null>(this.ask, "after", { after: style }).catch(() => null);
    if (after === undefined || (after && after.reading.length !== this.output.length())) return;
    // Without an answer, a stale output keeps its marks but not its links.
    if (after) draw(this.output, after.reading);
    const [summary] = after ? tally(after.reading) : [];
    const method = after?.links ? "by the instructions' origins" : "as text";
    const title = `Compared with the input ${method}. New numbers alone are no change.`;
    const className = after?.reading.changed.length ? "changed" : "gone";
    Object.assign(this.parts.tally, { hidden: !summary, textContent: summary ?? "", title, className });
    this.panes.link(after?.links ?? undefined);
    this.drawSwitch();
    this.relight();
  }

  private drawSwitch(): void {
    const { sync } = this.parts;
    sync.disabled = !this.panes.hasOrigins;
    sync.setAttribute("aria-pressed", String(this.scrolling.isOn && !sync.disabled));
    sync.title = sync.disabled
      ? "The panes are not linked: only IR that irpad's opt makes straight from the test has origins."
      : "Scroll the panes together";
  }
}

/** Where storage is blocked, a choice lasts until the page is closed. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
