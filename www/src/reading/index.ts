// What the page calls, and the elements that it places. The rest of this folder is fetched after the first verdict.

import type { Ask } from "../ask";
import type { Editor } from "../editor";

export interface Parts {
  /** In After's head: how many lines changed, and the switch for scrolling together. */
  tally: HTMLElement;
  sync: HTMLButtonElement;
  steps: HTMLElement;
}

const parts: Parts = {
  tally: Object.assign(document.createElement("span"), { hidden: true }),
  sync: Object.assign(document.createElement("button"), { className: "quiet sync", disabled: true }),
  steps: Object.assign(document.createElement("div"), { className: "steps" }),
};
parts.sync.setAttribute("aria-label", "Scroll together");

export function readingPart(name: keyof Parts): HTMLElement {
  return parts[name];
}

let after: Promise<import("./after").AfterPane> | undefined;
let steps: Promise<import("./steps").StepsView> | undefined;

export function readAfter(test: Editor, output: Editor, ask: Ask, revision: number, diff: boolean, terse: boolean): void {
  after ??= import("./after").then(({ AfterPane }) => new AfterPane(test, output, ask, parts));
  after.then(
    (pane) => pane.show(revision, { diff, terse }),
    () => (after = undefined),
  );
}

export function showSteps(ask: Ask, revision: number, step: number, terse: boolean, choose: (step: number) => void): void {
  steps ??= import("./steps").then(({ StepsView }) => new StepsView(parts.steps, ask));
  steps.then(
    (view) => view.show(revision, step, terse, choose),
    () => (parts.steps.textContent = "This view could not be downloaded. Reload the page to try again."),
  );
}
