// How much room each part of a graph needs.

import type { Block, Drawing, Edge, Label } from "../protocol";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Its size is that of its label. */
export type Link = Size & { from: number; to: number; isBack: boolean };

export interface Sizes {
  boxes: Size[];
  links: Link[];
}

/** The worker that measures the texts has no style sheet to read this from. */
export const FONT = 'ui-monospace, "SF Mono", Menlo, Consolas, "Liberation Mono", "DejaVu Sans Mono", monospace';

export const HEAD = 24;
export const ROW = 17;
export const LABEL_ROW = 16;
export const PADDING = 10;
/** The room for the sign of a divergent instruction. */
const GUTTER = 10;

export const maskText = (mask: Label | null) => (mask ? `mask: ${mask.shown}` : undefined);
export const remark = (block: Block) => (block.is_unreachable ? "unreachable" : block.divergent ? "◆ divergent branch" : undefined);
export const indent = (block: Block) => PADDING + (block.rows.some((row) => row.divergent) ? GUTTER : 0);
export const headHeight = (block: Block) => HEAD + (block.mask ? ROW : 0);

type Ruler = (text?: string) => number;

export function measure({ nodes, edges }: Drawing): Sizes {
  const context = new OffscreenCanvas(0, 0).getContext("2d")!;
  context.font = `600 12px ${FONT}`;
  const widthOf: Ruler = (text = "") => Math.ceil(context.measureText(text).width);
  return {
    boxes: nodes.map((block) => blockSize(block, widthOf)),
    links: edges.map((edge) => ({ ...labelSize(edge, widthOf), from: edge.from, to: edge.to, isBack: edge.is_back })),
  };
}

function blockSize(block: Block, widthOf: Ruler): Size {
  const head = widthOf(block.name.shown) + widthOf(remark(block));
  const rows = block.rows.map(({ text }) => widthOf(text.shown) + indent(block) - PADDING);
  return {
    width: Math.max(48, head, widthOf(maskText(block.mask)), ...rows) + 2 * PADDING,
    height: headHeight(block) + (rows.length > 0 ? rows.length * ROW + 8 : 0),
  };
}

function labelSize({ label, mask }: Edge, widthOf: Ruler): Size {
  const rows = [label, mask].filter((text) => text !== null);
  if (rows.length === 0) return { width: 0, height: 0 };
  return { width: Math.max(...rows.map(({ shown }) => widthOf(shown))) + 12, height: rows.length * LABEL_ROW + 2 };
}
