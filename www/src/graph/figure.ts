// One graph in its frame, tied to the editor that shows its text.

import type { Editor } from "../editor";
import { Camera } from "./camera";
import { button, counted, html, svg } from "../dom";
import { draw, measure } from "./draw";
import { Arranger, type Layout } from "./layout";
import { type Block, type Drawing, type Lines, type Result, holds } from "./records";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
const ARROWS: Record<string, [number, number]> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export interface Drawn {
  drawing: Drawing;
  layout: Layout;
  scene: SVGGElement;
  blocks: SVGGElement[];
}

export class Figure {
  readonly element: HTMLElement;
  drawn?: Drawn;
  private readonly stage = svg("g", {});
  private readonly canvas: SVGSVGElement;
  private readonly about = html("span", { class: "hint" });
  private readonly message = html("p", { class: "hint message" });
  private readonly camera: Camera;
  private readonly arranger = new Arranger();
  private subject = "";
  private selected = -1;
  private isLit = false;

  constructor(
    readonly title: string,
    label: string,
    private readonly editor: Editor,
    /** Hears of the block that the user has come to. */
    private readonly announce: (block?: Block) => void,
  ) {
    this.canvas = svg("svg", { class: "canvas", role: "listbox", tabindex: 0, "aria-label": label, "aria-describedby": "graph-note" }, this.stage);
    const tool = (text: string, name: string, act: () => void) => button(text, act, { "aria-label": name, title: name });
    const tools = html(
      "div",
      { class: "zoom" },
      tool("−", "Zoom out", () => this.camera.zoom(1 / ZOOM_STEP)),
      tool("+", "Zoom in", () => this.camera.zoom(ZOOM_STEP)),
      button("Fit", () => this.camera.fit()),
    );
    const caption = html("figcaption", {}, html("b", {}, title), this.about, tools);
    this.element = html("figure", { class: "blank" }, caption, html("div", { class: "frame" }, this.canvas), this.message);
    this.camera = new Camera(this.canvas, this.stage);
    this.canvas.addEventListener("keydown", (event) => this.press(event));
  }

  /** `subject` tells another graph from an edit of this one. */
  async show({ Ok: drawing, Err: reason }: Result<Drawing>, subject: string): Promise<void> {
    if (!drawing) return this.refuse(reason);
    const layout = await this.arranger.arrange(measure(drawing)).catch((error: Error) => this.refuse(error.message));
    if (!layout) return;
    this.clear();
    this.drawn = { drawing, layout, ...draw(drawing, layout) };
    this.drawn.blocks.forEach((block, at) => {
      block.id = `block-${this.title}-${at}`;
      block.setAttribute("role", "option");
      block.addEventListener("click", () => this.pick(at));
      block.addEventListener("dblclick", () => this.enter());
    });
    this.stage.append(this.drawn.scene);
    this.about.textContent = counted(drawing.nodes.filter(({ name }) => name.shown.startsWith("%")).length, "block");
    this.element.classList.remove("blank");
    this.camera.look(layout, subject !== this.subject);
    this.subject = subject;
  }

  /** Marks the block that holds a line of the text. */
  follow(line: number): void {
    const at = this.drawn?.drawing.nodes.findIndex(({ lines }) => holds(lines, line)) ?? -1;
    this.light(null);
    if (at !== this.selected) this.select(at);
  }

  light(lines: Lines): void {
    if (!lines && !this.isLit) return;
    this.isLit = lines !== null;
    const [first, last] = lines ?? [1, 0];
    const marks = Uint32Array.from({ length: 2 * (last - first + 1) }, (_, at) => (at % 2 ? 0 : first + at / 2));
    this.editor.markLines("block", marks, ["line-block"]);
  }

  /** Shows the reason in the place of a graph. */
  refuse(reason: string): void {
    this.subject = "";
    this.arranger.cancel();
    this.clear();
    this.message.textContent = reason;
    this.element.classList.add("blank");
  }

  private clear(): void {
    this.select(-1);
    this.light(null);
    this.drawn = undefined;
    for (const part of [this.stage, this.about, this.message]) part.replaceChildren();
  }

  private select(at: number): void {
    if (!this.drawn) return;
    const { blocks, layout, drawing } = this.drawn;
    blocks[this.selected]?.removeAttribute("aria-selected");
    this.canvas.removeAttribute("aria-activedescendant");
    this.selected = at;
    this.announce(drawing.nodes[at]);
    if (!blocks[at]) return;
    blocks[at].setAttribute("aria-selected", "true");
    this.canvas.setAttribute("aria-activedescendant", blocks[at].id);
    this.camera.reveal(layout.boxes[at]!);
  }

  private pick(at: number): void {
    const block = this.drawn?.drawing.nodes[at];
    if (!block) return;
    this.select(at);
    this.light(block.lines);
    if (block.lines) this.editor.reveal(Math.min(block.lines[0] + 3, block.lines[1]));
  }

  /** Puts the cursor in the selected block's text. */
  private enter(): void {
    const lines = this.drawn?.drawing.nodes[this.selected]?.lines;
    const { doc } = this.editor.view.state;
    if (lines && lines[0] <= doc.lines) this.editor.focusAt(doc.line(lines[0]).from);
  }

  private press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key, shiftKey } = event;
    const arrow = ARROWS[key];
    if (arrow && shiftKey) this.camera.pan(arrow[0] * PAN_STEP, arrow[1] * PAN_STEP);
    else if (arrow) this.pick(Math.max(0, this.selected + arrow[0] + arrow[1]));
    else if (key === "Home") this.pick(0);
    else if (key === "End") this.pick(this.drawn!.blocks.length - 1);
    else if (key === "Enter") this.enter();
    else if (key === "+" || key === "=") this.camera.zoom(ZOOM_STEP);
    else if (key === "-") this.camera.zoom(1 / ZOOM_STEP);
    else if (key === "0") this.camera.fit();
    else return;
    event.preventDefault();
    // The page has keys of its own, such as those that step through a lesson.
    event.stopPropagation();
  }
}
