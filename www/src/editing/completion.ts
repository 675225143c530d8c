// The list of completions. Nothing in it is selected until an arrow key says so, so Enter still makes a new line.

import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionStatus,
  currentCompletions,
  hasNextSnippetField,
  insertCompletionText,
  moveCompletionSelection,
  nextSnippetField,
  selectedCompletion,
  snippet,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec, type Text } from "@codemirror/state";
import { EditorView, type Rect, type ViewUpdate, keymap } from "@codemirror/view";
import { html } from "../dom";
import type { Item } from "../protocol";
import { prose } from "./notes";
import { ask, pauseMs } from "./service";

export { startCompletion as suggest } from "@codemirror/autocomplete";

/** CodeMirror adds these to its score for the match: the first only breaks ties, and the second always wins. */
const FITTING_BOOST = 50;
const UNBROKEN_BOOST = 5000;

/** A completion takes the place of the whole word, also of what follows the cursor. */
function inserter(label: string, pieces: string[]): Completion["apply"] {
  const field = (piece: string, i: number) =>
    i % 2 && !/[{}]/.test(piece) ? `\${${i}:${piece}}` : piece.replace(/[{}]/g, "\\$&");
  return (view, completion, from, cursor) => {
    const to = cursor + /^[-\w$.]*/.exec(view.state.sliceDoc(cursor, view.state.doc.lineAt(cursor).to))![0].length;
    if (pieces.length > 1) snippet(`${pieces.map(field).join("")}\${}`)(view, completion, from, to);
    else view.dispatch(insertCompletionText(view.state, pieces[0] ?? label, from, to));
  };
}

function option({ label, detail, text, pieces, fits }: Item, rank: number, word: string): Completion {
  return {
    label,
    detail,
    apply: inserter(label, pieces),
    boost: (fits ? FITTING_BOOST : 0) + (label.includes(word.replace(/^[%@]/, "")) ? UNBROKEN_BOOST : 0),
    sortText: String(rank).padStart(4, "0"),
    info: text ? () => html("div", { class: "explained" }, ...prose(text)) : undefined,
  };
}

async function source(context: CompletionContext): Promise<CompletionResult | null> {
  const { view, state, pos, explicit } = context;
  if (!view || !(explicit || context.matchBefore(/[^\s)\]}>:;]$/))) return null;
  context.addEventListener("abort", () => undefined, { onDocChange: true });
  await new Promise((resume) => setTimeout(resume, explicit ? 0 : pauseMs(view, 0)));
  const found = context.aborted ? null : await ask(view, "Complete", { at: pos, is_explicit: explicit }).catch(() => null);
  if (!found) return null;
  const typed = state.sliceDoc(found.from, pos);
  // A sigil or a dot can bring in more, and a finished word may close the list.
  const narrows = (word: string) =>
    found.is_whole &&
    typed.length > 1 &&
    word.startsWith(typed) &&
    /^[-\w]*$/.test(word.slice(typed.length)) &&
    !found.items.some(({ label }) => label === word);
  const result = (word: string): CompletionResult => ({
    from: found.from,
    options: found.items.map((item, rank) => option(item, rank, word)),
    update(_old, from, to, later) {
      const longer = later.state.sliceDoc(from, to);
      return narrows(longer) ? result(longer) : null;
    },
  });
  return result(typed);
}

/** The text for which Tab was pressed while the list in sight was still catching up. */
let tabbed: Text | undefined;

function acceptBest(view: EditorView): boolean {
  const isBehind = view.dom.querySelector(".cm-tooltip-autocomplete-disabled") !== null;
  tabbed = isBehind ? view.state.doc : undefined;
  if (!isBehind && hasFinishedArgument(view.state)) return closeCompletion(view) && nextSnippetField(view);
  if (selectedCompletion(view.state) === null) moveCompletionSelection(true)(view);
  return isBehind || acceptCompletion(view);
}

/** In a call's arguments, Tab after a whole name moves on, though longer names start with it. */
function hasFinishedArgument(state: EditorState): boolean {
  const { head } = state.selection.main;
  const word = /[%@]?[-\w$.]*$/.exec(state.sliceDoc(state.doc.lineAt(head).from, head))![0];
  return hasNextSnippetField(state) && selectedCompletion(state) === null && currentCompletions(state).some(({ label }) => label === word);
}

function catchUp({ state, view }: ViewUpdate): void {
  const status = completionStatus(state);
  if (tabbed !== state.doc || status === "pending") return;
  tabbed = undefined;
  if (status === "active") queueMicrotask(() => acceptBest(view));
}

/** A pane is too narrow to have the explanation beside the list, and it must not cover it. */
function positionInfo(_view: EditorView, list: Rect, _option: Rect, info: Rect, space: Rect): { class: string } {
  return { class: space.bottom - list.bottom >= info.bottom - info.top ? "under-list" : "over-list" };
}

export const completion: Extension = [
  Prec.highest(keymap.of([{ key: "Tab", run: acceptBest }])),
  EditorView.updateListener.of(catchUp),
  autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0, positionInfo }),
];
