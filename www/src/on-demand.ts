// The adapters that the first verdict does not wait for. Each is fetched at its first use, and calls keep their order.
// Records arrive encoded.

import type { Ask } from "./editing/service";
import type { Editor } from "./editor";

let onFailure: () => void;

export function onFailedDownload(listener: () => void): void {
  onFailure = listener;
}

function onDemand<Module>(load: () => Promise<Module>): (use: (module: Module) => void) => void {
  let loading: Promise<Module | void> | undefined;
  return (use) => void (loading ??= load().catch(() => onFailure())).then((module) => module && use(module));
}

const editing = onDemand(() => import("./editing"));
const reading = onDemand(() => import("./reading"));
const divergence = onDemand(() => import("./divergence"));
const graph = onDemand(() => import("./graph/canvas"));

export function assistEditors(ask: Ask, test: Editor, output: Editor, ownAfter: Editor, others: Editor[]): void {
  editing(({ assist }) => assist(ask, test, output, ownAfter, ...others));
}

/** Takes an `After`, or null. */
export function drawAfter(test: Editor, output: Editor, after: string): void {
  const texts = [test, output].map(({ view }) => view.state.doc);
  reading((module) => module.drawAfter(test, output, texts, JSON.parse(after)));
}

/** Takes a `Reading`. */
export function drawStep(editor: Editor, step: string, isAnotherStep: boolean): void {
  reading((module) => module.drawStep(editor, JSON.parse(step), isAnotherStep));
}

/** Takes a `Reading`, or null. */
export function drawHidden(editor: Editor, hidden: string): void {
  reading((module) => module.drawHidden(editor, JSON.parse(hidden)));
}

/** Takes a `Divergence`, or null. */
export function markDivergence(editor: Editor, marks: string): void {
  divergence(({ mark }) => mark(editor, JSON.parse(marks)));
}

/** Takes a `Drawing` and its `Layout`, or null. */
export function drawGraph(frame: HTMLElement, figure: string, isAnotherSubject: boolean): void {
  graph(({ canvasIn }) => canvasIn(frame).draw(JSON.parse(figure), isAnotherSubject));
}

export function selectBlock(frame: HTMLElement, index: number | undefined): void {
  graph(({ canvasIn }) => canvasIn(frame).select(index));
}

export function fitGraph(frame: HTMLElement): void {
  graph(({ canvasIn }) => canvasIn(frame).camera.fit());
}

/** By a number of steps, which is negative to zoom out. */
export function zoomGraph(frame: HTMLElement, steps: number): void {
  graph(({ canvasIn }) => canvasIn(frame).camera.zoom(steps));
}

export function panGraph(frame: HTMLElement, right: number, down: number): void {
  graph(({ canvasIn }) => canvasIn(frame).camera.pan(right, down));
}

export function saveGraphs(before: HTMLElement, after: HTMLElement, name: string): void {
  graph(({ save }) => save(before, after, name));
}
