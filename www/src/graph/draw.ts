// A graph as SVG: first how much room each part needs, then the parts in their places. `graph.css` has the looks.

import { IR, scan } from "../colours";
import { svg } from "../dom";
import type { Layout, Point, Route, Size, Sizes } from "./layout";
import type { Block, Drawing, Edge, Text } from "./records";

const HEAD = 24;
const ROW = 17;
const LABEL_ROW = 16;
const PADDING = 10;
/** The room for the sign of a divergent instruction. */
const GUTTER = 10;
const RADIUS = 7;

const ruler = document.createElement("canvas").getContext("2d")!;
ruler.font = `600 12px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;
const widthOf = (text = "") => Math.ceil(ruler.measureText(text).width);

const maskText = (mask: Text | null) => (mask ? `mask: ${mask.shown}` : undefined);
const remark = (block: Block) => (block.isUnreachable ? "unreachable" : block.divergent ? "◆ divergent branch" : undefined);
const indent = (block: Block) => PADDING + (block.rows.some((row) => row.divergent) ? GUTTER : 0);
const headHeight = (block: Block) => HEAD + (block.mask ? ROW : 0);

export function measure({ nodes, edges }: Drawing): Sizes {
  return {
    boxes: nodes.map(blockSize),
    links: edges.map((edge) => ({ ...labelSize(edge), from: edge.from, to: edge.to, isBack: edge.isBack })),
  };
}

function blockSize(block: Block): Size {
  const head = widthOf(block.name.shown) + (remark(block) ? widthOf(remark(block)) : 0);
  const rows = block.rows.map(({ text }) => widthOf(text.shown) + indent(block) - PADDING);
  return {
    width: Math.max(48, head, widthOf(maskText(block.mask)), ...rows) + 2 * PADDING,
    height: headHeight(block) + (rows.length > 0 ? rows.length * ROW + 8 : 0),
  };
}

function labelSize({ label, mask }: Edge): Size {
  const rows = [label, mask].filter((text) => text !== null);
  if (rows.length === 0) return { width: 0, height: 0 };
  return { width: Math.max(...rows.map(({ shown }) => widthOf(shown))) + 12, height: rows.length * LABEL_ROW + 2 };
}

/** The blocks are also given apart, in the drawing's order. */
export function draw({ nodes, edges }: Drawing, { boxes, routes }: Layout): { scene: SVGGElement; blocks: SVGGElement[] } {
  const blocks = nodes.map((block, at) => drawBlock(block, boxes[at]!));
  const links = svg("g", { "aria-hidden": "true" }, ...edges.map((edge, at) => drawEdge(edge, routes[at]!)));
  links.append(...edges.flatMap((edge, at) => (edge.label ? drawLabel(edge, routes[at]!.label) : [])));
  return { scene: svg("g", { class: "scene" }, links, ...blocks), blocks };
}

function classes(names: Record<string, unknown>): string {
  return Object.keys(names).filter((name) => names[name]).join(" ");
}

/** A line of text around the height `y`, with a tooltip if there is more to say. */
function line(name: string, { x, y }: Point, parts: (string | Node)[], ...more: (string | null)[]): SVGElement {
  const tooltip = more.filter(Boolean).join("\n");
  return svg("g", { class: name }, tooltip && svg("title", {}, tooltip), svg("text", { x, y: y + 4 }, ...parts));
}

function coloured(code: string): (string | Node)[] {
  const parts: (string | Node)[] = [];
  let done = 0;
  scan(code, 0, IR, (from, to, name) => {
    parts.push(code.slice(done, from), svg("tspan", { class: `t-${name}` }, code.slice(from, (done = to))));
  });
  return [...parts, code.slice(done)];
}

function drawBlock(block: Block, { x, y, width, height }: Size & Point): SVGGElement {
  const { name, mask, rows, divergent } = block;
  const head = headHeight(block);
  const shape = { width, height, rx: RADIUS };
  const arc = `a${RADIUS} ${RADIUS} 0 0 1 ${RADIUS}`;
  const drawRow = ({ text, divergent: why }: Block["rows"][number], at: number) => {
    const middle = head + 4 + (at + 0.5) * ROW;
    const row = line(classes({ row: true, divergent: why }), { x: indent(block), y: middle }, coloured(text.shown), text.full, why);
    if (why) row.append(svg("path", { class: "sign", d: `M7 ${middle}l4 -4 4 4 -4 4z` }));
    return row;
  };
  return svg(
    "g",
    { class: classes({ block: true, unreachable: block.isUnreachable, divergent }), transform: `translate(${x} ${y})` },
    svg("rect", { class: "ring", x: -3, y: -3, width: width + 6, height: height + 6, rx: RADIUS + 3 }),
    svg("rect", { class: "body", ...shape }),
    rows.length > 0
      ? svg("path", { class: "head", d: `M0 ${head}V${RADIUS}${arc} ${-RADIUS}H${width - RADIUS}${arc} ${RADIUS}V${head}z` })
      : svg("rect", { class: "head", ...shape }),
    svg("rect", { class: "outline", ...shape }),
    rows.length > 0 || mask || remark(block)
      ? line("name", { x: PADDING, y: HEAD / 2 }, [name.shown], name.full)
      : line("name centred", { x: width / 2, y: HEAD / 2 }, [name.shown], name.full),
    remark(block) && line("remark", { x: width - PADDING, y: HEAD / 2 }, [remark(block)!], divergent),
    mask && line("mask", { x: PADDING, y: HEAD + ROW / 2 - 4 }, [maskText(mask)!], mask.full),
    ...rows.map(drawRow),
  );
}

function drawEdge({ isBack, isDivergent }: Edge, { line: d, arrow }: Route): SVGElement {
  return svg(
    "g",
    { class: classes({ edge: true, back: isBack, divergent: isDivergent }) },
    svg("path", { class: "line", d }),
    // A stripe down the middle makes it a double line.
    isDivergent && svg("path", { class: "stripe", d }),
    svg("path", { class: "arrow", d: arrow }),
  );
}

function drawLabel(edge: Edge, { x, y }: Point): SVGElement {
  const { label, mask } = edge;
  const { width, height } = labelSize(edge);
  const top = y - height / 2;
  return svg(
    "g",
    { class: classes({ label: true, taken: label?.shown === "true", "not-taken": label?.shown === "false" }) },
    svg("rect", { x: x - width / 2, y: top, width, height, rx: 9 }),
    label && line("when centred", { x, y: top + 1 + LABEL_ROW / 2 }, [label.shown], label.full),
    mask && line("mask centred", { x, y: top + LABEL_ROW * 1.5 }, [mask.shown], mask.full),
  );
}

/** A short piece of an edge, for the legend. */
export function drawSample(look: Partial<Edge>): SVGElement {
  const edge = { from: 0, to: 0, label: null, mask: null, isBack: false, isDivergent: false, ...look };
  const route = { line: "M0 6H21", arrow: "M28 6l-7 -4v8z", label: { x: 0, y: 0 } };
  return svg("svg", { width: 28, height: 12, "aria-hidden": "true" }, drawEdge(edge, route));
}
