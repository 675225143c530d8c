// The graph's share of the first download: it fetches the rest when that is wanted.

import type { Ask } from "../ask";
import type { Editor } from "../editor";
import type { GraphView, Look } from "./view";

const element = document.createElement("div");
element.className = "graph";

let view: Promise<GraphView> | undefined;
let marked = { revision: 0, isForGpu: false };

export const graphElement = (): HTMLElement => element;

export function showGraph(
  test: Editor,
  output: Editor,
  ask: Ask,
  look: Look,
  revision: number,
  kind?: string,
  name?: string,
): void {
  view ??= import("./view").then(({ GraphView }) => new GraphView(element, [test, output]));
  view.then(
    (loaded) => loaded.show({ ask, look, revision, kind, name }),
    () => (element.textContent = "The Graph view could not be downloaded. Reload the page to try again."),
  );
}

/** Only a text that names a GPU is worth a question. */
export function markDivergence(test: Editor, output: Editor, ask: Ask, revision: number): void {
  if (revision === marked.revision) return;
  const isForGpu = /amdgcn|nvptx/.test(test.text());
  if (isForGpu || marked.isForGpu)
    void import("./divergence").then(({ mark }) => mark([test, output], isForGpu ? ask : undefined));
  marked = { revision, isForGpu };
}
