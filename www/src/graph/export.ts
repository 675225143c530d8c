// The graphs as one SVG file that needs nothing of the page: each look is written out as a plain attribute.

import { html, svg } from "../dom";
import type { Drawn } from "./canvas";

const SHAPE_LOOKS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray"];
const TEXT_LOOKS = ["fill", "font-family", "font-size", "font-weight", "text-anchor"];
const LOOKS: Record<string, string[]> = { rect: SHAPE_LOOKS, path: SHAPE_LOOKS, text: TEXT_LOOKS, tspan: ["fill", "font-weight"] };

const MARGIN = 24;
const CAPTION = 32;
const MIN_COLUMN = 80;

/** `host` lends its styles. */
export function download(host: Element, name: string, figures: { title: string; drawn: Drawn }[]): void {
  const picture = compose(name, figures);
  host.append(picture);
  writeOutLooks(picture);
  picture.remove();
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const link = html("a", { href: URL.createObjectURL(file), download: `${name.replace(/[^\w.-]+/g, "_").slice(0, 100)}.svg` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function compose(name: string, figures: { title: string; drawn: Drawn }[]): SVGSVGElement {
  let left = MARGIN;
  const columns = figures.map(({ title, drawn: { scene, layout } }) => {
    const column = Math.max(MIN_COLUMN, layout.width);
    const [x, middle] = [left + (column - layout.width) / 2, left + column / 2];
    left += column + 2 * MARGIN;
    const graph = svg("g", { transform: `translate(${x} ${MARGIN + CAPTION})` }, scene.cloneNode(true));
    return svg("g", {}, svg("text", { class: "caption", x: middle, y: MARGIN + 12 }, title), graph);
  });
  const width = Math.ceil(left - MARGIN);
  const height = Math.ceil(Math.max(...figures.map(({ drawn }) => drawn.layout.height)) + CAPTION + 2 * MARGIN);
  const paper = svg("rect", { class: "paper", width, height });
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, svg("title", {}, name), paper, ...columns);
}

function writeOutLooks(picture: SVGSVGElement): void {
  for (const ring of picture.querySelectorAll(".ring")) ring.remove();
  const parts = [...picture.querySelectorAll("*")];
  // All is read before anything is written, or each read would work the styles out again.
  const looks = parts.map((part) => {
    const style = getComputedStyle(part);
    return (LOOKS[part.tagName] ?? []).map((name) => [name, style.getPropertyValue(name)] as const);
  });
  parts.forEach((part, at) => {
    for (const name of ["class", "id", "role", "aria-selected", "aria-hidden"]) part.removeAttribute(name);
    for (const [name, value] of looks[at]!) part.setAttribute(name, value);
  });
}
