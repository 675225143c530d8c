// The Graph view: its controls, and the figures of Before and After.

import { EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type Ask, consult } from "../ask";
import type { Editor } from "../editor";
import { button, html } from "../dom";
import { drawSample } from "./draw";
import { download } from "./export";
import { Figure } from "./figure";
import { type Block, type Graphs, type Kind, type Pair, type Result, holds } from "./records";

/** Asks the page to show another kind of graph or another function, which its link then remembers. */
export type Look = (kind: Kind, name: string) => void;

interface Request {
  ask: Ask;
  look: Look;
  revision: number;
  kind?: string;
  name?: string;
}

const KINDS: [Kind, string][] = [
  ["flow", "Control flow"],
  ["blocks", "Blocks only"],
  ["dominators", "Dominators"],
  ["post-dominators", "Post-dominators"],
];

const HELP = "Pick a block to see its lines. Drag to pan, and scroll or pinch to zoom. Keys: arrows, Enter, Shift and arrows, + − 0.";

export class GraphView {
  private readonly functions = html("select", { "aria-label": "Function" });
  private readonly kinds = KINDS.map(([kind, title]) => button(title, () => this.look(kind, this.functions.value)));
  private readonly enlarger = button("Enlarge", () => this.enlarge(), { "aria-pressed": "false" });
  private readonly saver = button("Save SVG", () => this.save());
  private readonly problem = html("p", { class: "problem" });
  private readonly note = html("p", { id: "graph-note", class: "help" }, HELP);
  private readonly legend = html("div", { class: "edge-key" });
  private readonly figures: Pair<Figure>;
  private look: Look = () => {};
  private kind: Kind = "flow";
  private asked = "";
  private graphs?: Graphs;
  /** Whether the graphs' line numbers still hold. */
  private isCurrent = false;

  constructor(
    private readonly element: HTMLElement,
    private readonly editors: Pair<Editor>,
  ) {
    const announce = (block?: Block) => {
      this.note.title = this.note.textContent = block ? describe(block) : HELP;
      this.note.classList.toggle("help", !block);
    };
    this.figures = [
      new Figure("Before", "Blocks of the test", editors[0], announce),
      new Figure("After", "Blocks of the result", editors[1], announce),
    ];
    const kinds = html("div", { class: "kinds", role: "group", "aria-label": "Kind of graph" }, ...this.kinds);
    element.replaceChildren(
      html("div", { class: "graph-bar" }, this.functions, kinds, this.enlarger, this.saver),
      this.problem,
      html("div", { class: "figures" }, ...this.figures.map((figure) => figure.element)),
      html("div", { class: "graph-foot hint" }, this.note, this.legend),
    );
    this.functions.addEventListener("change", () => this.look(this.kind, this.functions.value));
    element.addEventListener("keydown", ({ key }) => key === "Escape" && this.enlarge(false));
    editors.forEach((editor, side) => editor.extend(EditorView.updateListener.of((update) => this.hear(side, update))));
    // An editor makes its plugins anew for each text that it opens.
    editors[0].extend(ViewPlugin.define(() => (this.forget(), {})));
    // Another tab has taken the panel.
    new ResizeObserver(() => element.isConnected || this.figures.forEach((figure) => figure.light(null))).observe(element);
  }

  async show({ ask, look, revision, kind, name }: Request): Promise<void> {
    this.look = look;
    this.kind = KINDS.find(([known]) => known === kind)?.[0] ?? "flow";
    this.kinds.forEach((choice, at) => choice.setAttribute("aria-pressed", String(KINDS[at]![0] === this.kind)));
    const question = { want: "graphs", kind: this.kind, function: name };
    const asked = JSON.stringify([revision, question]);
    if (asked === this.asked) return;
    this.asked = asked;
    this.element.setAttribute("aria-busy", "true");
    const stopped = ({ message }: Error): Result<Graphs> => ({ Err: `The engine stopped: ${message}.` });
    const answer = await consult<Result<Graphs>>(ask, "graph", question).catch(stopped);
    if (!answer || asked !== this.asked) return;
    // The last graph stays in sight, dimmed, while the text is half typed.
    this.problem.textContent = answer.Err ?? "";
    if (answer.Ok) await this.draw(answer.Ok);
    if (asked !== this.asked) return;
    this.saver.disabled = !answer.Ok || !this.figures.some((figure) => figure.drawn);
    this.element.setAttribute("aria-busy", "false");
  }

  private async draw(graphs: Graphs): Promise<void> {
    const names = graphs.functions.map(({ name }) => name);
    if (names.join("\n") !== this.graphs?.functions.map(({ name }) => name).join("\n")) {
      this.functions.replaceChildren();
      for (const name of names) this.functions.add(new Option(`@${name}`, name));
    }
    this.functions.value = graphs.function;
    this.graphs = graphs;
    this.isCurrent = true;
    await Promise.all(this.figures.map((figure, side) => figure.show(graphs.drawings[side]!, `${this.kind} ${graphs.function}`)));
    if (this.isCurrent) for (const side of [1, 0]) this.figures[side]!.follow(this.cursorLine(side));

    const edges = this.figures.flatMap((figure) => figure.drawn?.drawing.edges ?? []);
    const entry = (look: "isBack" | "isDivergent", meaning: string) =>
      edges.some((edge) => edge[look]) ? [html("span", {}, drawSample({ [look]: true }), meaning)] : [];
    this.legend.replaceChildren(...entry("isBack", "back edge"), ...entry("isDivergent", "threads may part"));
  }

  private forget(): void {
    this.isCurrent = false;
    this.graphs = undefined;
    for (const list of [this.functions, this.legend]) list.replaceChildren();
    for (const figure of this.figures) figure.refuse("");
  }

  /** The cursor marks its block, and takes the view along to another function. */
  private hear(side: number, { docChanged, selectionSet }: ViewUpdate): void {
    if (docChanged) this.isCurrent = false;
    if (!selectionSet || !this.isCurrent || !this.element.isConnected) return;
    const line = this.cursorLine(side);
    const around = this.graphs?.functions.find(({ lines }) => holds(lines[side]!, line));
    if (around && around.name !== this.graphs?.function) this.look(this.kind, around.name);
    else this.figures[side]!.follow(line);
  }

  private cursorLine(side: number): number {
    const editor = this.editors[side]!;
    return editor.lineAt(editor.view.state.selection.main.head);
  }

  private enlarge(wanted?: boolean): void {
    this.enlarger.setAttribute("aria-pressed", String(this.element.classList.toggle("enlarged", wanted)));
  }

  private save(): void {
    const figures = this.figures.flatMap(({ title, drawn }) => (drawn ? { title, drawn } : []));
    download(this.element, `${this.functions.value}-${this.kind}`, figures);
  }
}

function describe({ name, lines, mask, divergent, isUnreachable }: Block): string {
  const place = !lines ? "" : lines[0] === lines[1] ? `, line ${lines[0]}` : `, lines ${lines[0]} to ${lines[1]}`;
  const sentences = [
    `${name.shown}${place}.`,
    isUnreachable && "No path from the entry leads here.",
    mask && `Its mask is ${mask.full ?? mask.shown}.`,
    divergent,
  ];
  return sentences.filter(Boolean).join(" ");
}
