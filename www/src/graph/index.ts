// The graph's share of the first download: it fetches the rest when that is wanted.

const element = document.createElement("div");
element.className = "graph";

export const graphElement = (): HTMLElement => element;

export function showGraph(): void {}

export function markDivergence(): void {}
