// A graph as SVG, with each part where the layout put it. `graph.css` has the looks.

import { IR, scan } from "../colours";
import { svg } from "../dom";
import type { Block, Drawing, Edge, Layout, Rectangle, Route, Row } from "../protocol";
import { FONT, HEAD, LABEL_ROW, PADDING, type Point, ROW, headHeight, indent, maskText, remark } from "./sizes";

const RADIUS = 7;

/** The blocks are also given apart, in the drawing's order. */
export function draw({ nodes, edges }: Drawing, { boxes, routes }: Layout): { scene: SVGGElement; blocks: SVGGElement[] } {
  const blocks = nodes.map((block, at) => drawBlock(block, boxes[at]!));
  const links = svg("g", { "aria-hidden": "true" }, ...edges.map((edge, at) => drawEdge(edge, routes[at]!)));
  links.append(...edges.flatMap((edge, at) => (edge.label ? drawLabel(edge, routes[at]!.label) : [])));
  return { scene: svg("g", { class: "scene", "font-family": FONT }, links, ...blocks), blocks };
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

function drawBlock(block: Block, { x, y, width, height }: Rectangle): SVGGElement {
  const { name, mask, rows, divergent } = block;
  const head = headHeight(block);
  const shape = { width, height, rx: RADIUS };
  const arc = `a${RADIUS} ${RADIUS} 0 0 1 ${RADIUS}`;
  const drawRow = ({ text, divergent: why }: Row, at: number) => {
    const middle = head + 4 + (at + 0.5) * ROW;
    const row = line(classes({ row: true, divergent: why }), { x: indent(block), y: middle }, coloured(text.shown), text.full, why);
    if (why) row.append(svg("path", { class: "sign", d: `M7 ${middle}l4 -4 4 4 -4 4z` }));
    return row;
  };
  return svg(
    "g",
    { class: classes({ block: true, unreachable: block.is_unreachable, divergent }), transform: `translate(${x} ${y})` },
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

function drawEdge({ is_back: isBack, is_divergent: isDivergent }: Edge, { line: d, arrow }: Route): SVGElement {
  return svg(
    "g",
    { class: classes({ edge: true, back: isBack, divergent: isDivergent }) },
    svg("path", { class: "line", d }),
    // A stripe down the middle makes it a double line.
    isDivergent && svg("path", { class: "stripe", d }),
    svg("path", { class: "arrow", d: arrow }),
  );
}

function drawLabel({ label, mask }: Edge, { x: left, y: top, width, height }: Rectangle): SVGElement {
  const x = left + width / 2;
  return svg(
    "g",
    { class: classes({ label: true, taken: label?.shown === "true", "not-taken": label?.shown === "false" }) },
    svg("rect", { x: left, y: top, width, height, rx: 9 }),
    label && line("when centred", { x, y: top + 1 + LABEL_ROW / 2 }, [label.shown], label.full),
    mask && line("mask centred", { x, y: top + LABEL_ROW * 1.5 }, [mask.shown], mask.full),
  );
}
