// dagre puts the boxes in rows and finds each link a column through them. Smooth routes are made of that here.

import { type EdgeLabel, Graph, type GraphLabel, type NodeLabel, layout } from "@dagrejs/dagre";
import type { Drawing, Layout, Rectangle, Route } from "../protocol";
import { type Link, type Point, type Size, type Sizes, measure } from "./sizes";

/** A stretch on which a route runs straight down. */
interface Stretch {
  x: number;
  top: number;
  bottom: number;
}

const ARROW = 7;
/** How far a link from a box to itself reaches out. */
const LOOP = 24;
const PORT_GAP = 18;
const CORNER = 16;

const isLoop = (link: Link) => link.from === link.to;

function place({ boxes, links }: Sizes) {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ ranksep: 40, nodesep: 28, edgesep: 18, marginx: 4, marginy: 4 });
  const nodes: NodeLabel[] = boxes.map((box) => ({ ...box }));
  for (const loop of links.filter(isLoop)) nodes[loop.from]!.width += 2 * (LOOP + loop.width + 4);
  nodes.forEach((node, index) => graph.setNode(`n${index}`, node));
  const edges = links.map((link, index) => {
    const edge: EdgeLabel = { width: link.width, height: link.height, labelpos: "c" };
    // Turned round, a back edge keeps a loop's header above its body.
    const [upper, lower] = link.isBack ? [link.to, link.from] : [link.from, link.to];
    if (!isLoop(link)) graph.setEdge(`n${upper}`, `n${lower}`, edge, `e${index}`);
    return edge;
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  // dagre is as happy with the mirror image, but a reader expects `true` on the left.
  const order = (link: Link, at: number) => (links[at + 1]?.from === link.from ? edges[at + 1]!.x! - edges[at]!.x! : 0);
  if (links.reduce((votes, link, at) => votes + Math.sign(order(link, at) || 0), 0) < 0)
    for (const point of new Set([...nodes, ...edges, ...edges.flatMap((edge) => edge.points ?? [])]))
      if (point.x !== undefined) point.x = width - point.x;
  return { width, height, nodes, edges };
}

/** In whole pixels, around a centre. */
function around({ x = 0, y = 0 }: Partial<Point>, { width, height }: Size): Rectangle {
  return { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height };
}

export function arrange(drawing: Drawing): Layout {
  const sizes = measure(drawing);
  const { width, height, nodes, edges } = place(sizes);
  const boxes = sizes.boxes.map((box, at) => around(nodes[at]!, box));

  // A route bends only between rows, where it can meet no box and no label.
  const rows = new Map<number, number>();
  for (const { y, height: own = 0 } of [...nodes, ...edges])
    if (y !== undefined) rows.set(Math.round(y), Math.max(own, rows.get(Math.round(y)) ?? 0));
  const through = ({ x, y }: Point): Stretch => {
    const reach = (rows.get(Math.round(y)) ?? 0) / 2;
    return { x, top: y - reach, bottom: y + reach };
  };

  const ports = new Ports(boxes);
  const courses = sizes.links.map((link, at) => {
    if (isLoop(link)) return undefined;
    const rises = boxes[link.to]!.y < boxes[link.from]!.y;
    const [upper, lower] = rises ? [link.to, link.from] : [link.from, link.to];
    const bends = edges[at]!.points!.slice(1, -1).toSorted((a, b) => a.y - b.y).map(through);
    const first = { ...through(nodes[upper] as Point), top: boxes[upper]!.y + boxes[upper]!.height };
    const last = { ...through(nodes[lower] as Point), bottom: boxes[lower]!.y };
    ports.add(upper, "bottom", first, bends[0]!.x);
    ports.add(lower, "top", last, bends.at(-1)!.x);
    return { rises, stretches: [first, ...bends.filter(({ top, bottom }) => top < bottom), last] };
  });
  ports.spread();

  const routes = sizes.links.map((link, at) => {
    const course = courses[at];
    const label = around(edges[at]!, link);
    return course ? { ...route(course.stretches, course.rises), label } : loopRoute(boxes[link.from]!, link);
  });
  return { width: Math.ceil(width), height: Math.ceil(height), boxes, routes };
}

/** The places where routes meet boxes: each as near as it can be to where its route goes on, and no two alike. */
class Ports {
  private readonly sides = new Map<string, { box: Rectangle; ends: Stretch[] }>();

  constructor(private readonly boxes: Rectangle[]) {}

  add(box: number, side: "top" | "bottom", end: Stretch, towards: number): void {
    const key = `${box} ${side}`;
    if (!this.sides.has(key)) this.sides.set(key, { box: this.boxes[box]!, ends: [] });
    this.sides.get(key)!.ends.push(Object.assign(end, { x: towards }));
  }

  spread(): void {
    for (const { box, ends } of this.sides.values()) {
      const [left, right] = [box.x + CORNER, box.x + box.width - CORNER];
      const gap = Math.min(PORT_GAP, (right - left) / ends.length);
      ends.sort((a, b) => a.x - b.x);
      ends.reduce((least, end) => (end.x = Math.max(end.x, least)) + gap, left);
      ends.reduceRight((most, end) => (end.x = Math.min(end.x, most)) - gap, right);
    }
  }
}

function route(stretches: Stretch[], rises: boolean): Omit<Route, "label"> {
  const [first, last] = [stretches[0]!, stretches.at(-1)!];
  const [x, y, base] = rises ? [first.x, first.top, first.top + ARROW] : [last.x, last.bottom, last.bottom - ARROW];
  if (rises) Object.assign(first, { top: base, bottom: Math.max(first.bottom, base) });
  else Object.assign(last, { bottom: base, top: Math.min(last.top, base) });
  const steps = stretches.map((next, at) => {
    const above = stretches[at - 1];
    if (!above) return `M${next.x} ${next.top}V${next.bottom}`;
    const middle = (above.bottom + next.top) / 2;
    return `C${above.x} ${middle} ${next.x} ${middle} ${next.x} ${next.top}V${next.bottom}`;
  });
  return { line: steps.join(""), arrow: `M${x} ${y}L${x - 4} ${base}h8z` };
}

function loopRoute(box: Rectangle, label: Size): Route {
  const [x, y, reach] = [box.x + box.width, box.y + box.height / 2, Math.min(box.height / 2 - 5, 16)];
  return {
    line: `M${x} ${y + reach}h${ARROW}c${LOOP - 4} 0 ${LOOP - 4} ${-2 * reach} 0 ${-2 * reach}`,
    arrow: `M${x} ${y - reach}l${ARROW} -4v8z`,
    label: around({ x: x + LOOP + 4 + label.width / 2, y }, label),
  };
}
