// One graph in a frame of the page's. The page hears its clicks and keys, and finds a block's index in `data-block`.

import { svg } from "../dom";
import type { Drawing, Layout } from "../protocol";
import { Camera } from "./camera";
import { draw } from "./draw";
import { download } from "./export";

export interface Drawn {
  layout: Layout;
  scene: SVGGElement;
  blocks: SVGGElement[];
}

class Canvas {
  readonly camera: Camera;
  drawn?: Drawn;
  private readonly stage = svg("g", {});
  private readonly element: SVGSVGElement;

  constructor(private readonly frame: HTMLElement) {
    const labels = { "aria-label": frame.dataset.label!, "aria-describedby": "graph-note" };
    this.element = frame.appendChild(svg("svg", { class: "canvas", role: "listbox", tabindex: 0, ...labels }, this.stage));
    this.camera = new Camera(this.element, this.stage);
  }

  draw(figure: [Drawing, Layout] | null, isAnotherSubject: boolean): void {
    this.select(undefined);
    this.drawn = figure ? { layout: figure[1], ...draw(...figure) } : undefined;
    this.stage.replaceChildren(this.drawn?.scene ?? "");
    this.drawn?.blocks.forEach((block, at) => {
      block.id = `${this.frame.id}-${at}`;
      block.role = "option";
      block.dataset.block = String(at);
    });
    if (this.drawn) this.camera.look(this.drawn.layout, isAnotherSubject);
  }

  select(index: number | undefined): void {
    this.stage.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    this.element.removeAttribute("aria-activedescendant");
    const [block, box] = [this.drawn?.blocks[index ?? -1], this.drawn?.layout.boxes[index ?? -1]];
    if (!block || !box) return;
    block.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", block.id);
    this.camera.reveal(box);
  }
}

const canvases = new Map<HTMLElement, Canvas>();

export function canvasIn(frame: HTMLElement): Canvas {
  if (!canvases.has(frame)) canvases.set(frame, new Canvas(frame));
  return canvases.get(frame)!;
}

export function save(before: HTMLElement, after: HTMLElement, name: string): void {
  const figures = Object.entries({ Before: canvasIn(before).drawn, After: canvasIn(after).drawn });
  download(before.closest(".graph")!, name, figures.flatMap(([title, drawn]) => (drawn ? { title, drawn } : [])));
}
