// The questions that `crates/language/src/json.rs` answers.

import { type Extension, Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { type Ask, consult } from "../ask";

export type Range = [from: number, to: number];
export type Edit = [Range, insert: string];
export type FoldKind = "function" | "block" | "directives";

export interface Hover {
  range: Range;
  title: string;
  about: string;
  definition: string | null;
  text: string | null;
  link: { manual: string; url: string } | null;
}

export interface Item {
  label: string;
  detail: string;
  text: string | null;
  /** What is inserted, unless that is the label. Every second piece is a tab stop. */
  pieces: string[];
  fits: boolean;
}

interface Answers {
  hover: Hover | null;
  complete: { from: number; items: Item[]; isWhole: boolean } | null;
  occurrences: { definition: Range | null; uses: Range[] } | null;
  folds: [Range, FoldKind][];
  renamable: { range: Range } | { refusal: string };
  rename: { edits: Edit[]; inDirectives: number } | { refusal: string };
  renumber: Edit[];
  format: Edit[];
}

interface Details {
  at?: number;
  explicit?: boolean;
  name?: string;
}

/** Handing a longer text to the worker takes over a frame, so unasked-for help waits for a real pause. */
const LONG_TEXT = 500_000;

const connection = Facet.define<{ ask: Ask; editor: string; latest: Map<string, Details> }>();

/** The page sends the text of the editor "test" by itself. */
export function connect(ask: Ask, editor: string): Extension {
  return connection.of({ ask, editor, latest: new Map() });
}

export function pauseMs(view: EditorView, ifShort: number): number {
  return view.state.doc.length > LONG_TEXT ? 500 : ifShort;
}

/** There is no answer if the text changes first, or if a newer question on the topic follows. */
export async function ask<Kind extends keyof Answers>(
  view: EditorView,
  kind: Kind,
  details: Details = {},
  topic: string = kind,
): Promise<Answers[Kind] | undefined> {
  const { doc } = view.state;
  const { ask: page, editor, latest } = view.state.facet(connection)[0]!;
  const question = { ...details, kind, text: editor === "test" ? undefined : doc.toString() };
  const matters = () => view.state.doc === doc && latest.get(topic) === details;
  latest.set(topic, details);
  // The page also drops a question when the rest of the work changes, as when another RUN line is selected.
  while (matters()) {
    // oxlint-disable-next-line no-await-in-loop -- Each try follows from the one before.
    const answer = await consult<Answers[Kind]>(page, `${editor} ${topic}`, question);
    if (answer !== undefined && matters()) return answer;
  }
  return undefined;
}
