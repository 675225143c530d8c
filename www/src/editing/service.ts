// How an editor puts a question to the engine. The page adds the text.

import { type Extension, Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Consultation, EditorId, Help, Question } from "../protocol";
import { note } from "./notes";

/** From an encoded `Consultation` to an encoded `Help`. There is none if the question was dropped. It fails with a sentence. */
export type Ask = (consultation: string) => Promise<string | undefined>;

/** The names of an enum's variants, and what one of them holds. */
type Name<Enum> = Enum extends unknown ? keyof Enum : never;
type Held<Enum, Variant extends PropertyKey> = Enum extends Record<Variant, infer Value> ? Value : never;

/** Handing a longer text to the worker takes over a frame, so unasked-for help waits for a real pause. */
const LONG_TEXT = 500_000;

const connection = Facet.define<{ page: Ask; editor: EditorId }>();

export function connect(page: Ask, editor: EditorId): Extension {
  return connection.of({ page, editor });
}

export function pauseMs(view: EditorView, ifShort: number): number {
  return view.state.doc.length > LONG_TEXT ? 500 : ifShort;
}

/** There is no answer if the text changes first, or if a newer question of its kind follows. */
export async function ask<Kind extends Name<Question>>(
  view: EditorView,
  kind: Kind,
  details: Held<Question, Kind>,
  isCommand = false,
): Promise<Held<Help, Kind> | undefined> {
  const { doc } = view.state;
  const { page, editor } = view.state.facet(connection)[0]!;
  const consultation: Consultation = { editor, question: { [kind]: details } as unknown as Question, is_command: isCommand };
  const help = await page(JSON.stringify(consultation));
  return help !== undefined && view.state.doc === doc ? JSON.parse(help)[kind] : undefined;
}

/** For a command that the user waits on, who is told if the engine stops. */
export function order<Kind extends Name<Question>>(
  view: EditorView,
  kind: Kind,
  details: Held<Question, Kind>,
): Promise<Held<Help, Kind> | undefined> {
  return ask(view, kind, details, true).catch((sentence: string) => void note(view, sentence));
}
