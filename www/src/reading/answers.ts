// The answers of `crates/engine/src/origins`, where each field is described.

export interface Style {
  diff: boolean;
  terse: boolean;
}

export interface Reading {
  length: number;
  changed: number[];
  gone: number;
  removed: [above: number, pieces: string[]][];
  differences: number[];
  hidden: number[];
  folded: number[];
}

export interface Links {
  from: number[];
  why: number[];
  reasons: string[];
  spans: [first: number, last: number][];
  removed: [line: number, reason: number][];
  anchors: number[];
}

export interface After {
  reading: Reading;
  links: Links | null;
}

export interface Row {
  title: string;
  detail: string;
  why: string;
}

export interface Page {
  index: number;
  results: number[];
  first: number;
  rows: Row[];
  text: string;
  reading: Reading;
}

export type Steps = Page | { why: string };
