// The answers of `crates/engine/src/graph`. A pair holds Before's part, then After's.

export type Result<Value> = { Ok: Value; Err?: undefined } | { Ok?: undefined; Err: string };
export type Pair<Part> = [Part, Part];
export type Kind = "flow" | "blocks" | "dominators" | "post-dominators";

/** The first and the last. Null if no editor shows the text. */
export type Lines = [number, number] | null;

export interface Graphs {
  functions: { name: string; lines: Pair<Lines> }[];
  function: string;
  drawings: Pair<Result<Drawing>>;
}

export interface Drawing {
  nodes: Block[];
  edges: Edge[];
}

/** `divergent` says why its branch, or a row's instruction, is divergent. */
export interface Block {
  name: Text;
  lines: Lines;
  rows: { text: Text; divergent: string | null }[];
  mask: Text | null;
  isUnreachable: boolean;
  divergent: string | null;
}

export interface Edge {
  from: number;
  to: number;
  label: Text | null;
  mask: Text | null;
  isBack: boolean;
  isDivergent: boolean;
}

/** `full` is there if `shown` is cut short. */
export interface Text {
  shown: string;
  full: string | null;
}

export interface Marks {
  length: number;
  values: number;
  branches: number;
  marks: Mark[];
}

export interface Mark {
  from: number;
  to: number;
  isBranch: boolean;
  why: string;
  cause: number | null;
}

export function holds(lines: Lines, line: number): boolean {
  return lines !== null && lines[0] <= line && line <= lines[1];
}
