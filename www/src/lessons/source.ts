// The lesson's lines in the editor. They are hidden and safe from edits, except while their source is being written.

import { isolateHistory } from "@codemirror/commands";
import { getSearchQuery } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import type { Extension, Text, Transaction, TransactionSpec } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** As in `crates/engine/src/lesson/markup.rs`, which also says what is wrong with a lesson. */
const TITLE = /^;.*# Lesson:/m;
const LINE = /^(?:; COM:|\s*$)/;
const START = "; COM: ## Start";

interface Block {
  /** From the line break before `; END.` to the end of the last `; COM:` line. */
  from: number;
  to: number;
  /** Where the copy of the start begins, if there is one. */
  start: number | undefined;
  /** `to`, with the blank lines after it if they end the text. */
  hiddenTo: number;
}

function findBlock(doc: Text): Block | undefined {
  const text = doc.toString();
  const title = text.search(TITLE);
  if (title < 0) return undefined;
  const before = text.slice(0, title).trimEnd();
  const from = Math.max(0, before.endsWith("; END.") ? before.lastIndexOf("\n") : title - 1);
  let { to, number } = doc.lineAt(title);
  let start: number | undefined;
  while (number < doc.lines && LINE.test(doc.line(number + 1).text)) {
    const line = doc.line(++number);
    if (line.text.trimEnd() === START) start ??= to;
    if (line.text.trim()) to = line.to;
  }
  return { from, to, start, hiddenTo: number === doc.lines ? doc.length : to };
}

interface Source {
  block: Block | undefined;
  isShown: boolean;
  /** Differs for each text that arrives whole. */
  arrival: object;
}

const setShown = StateEffect.define<boolean>();

function replacesAll(transaction: Transaction): boolean {
  let isWhole = false;
  transaction.changes.iterChangedRanges((from, to) => (isWhole = from === 0 && to === transaction.changes.length));
  return isWhole;
}

/** Only the changed lines are searched, so that a long test costs nothing. */
function writesTitle({ changes, newDoc }: Transaction): boolean {
  let found = false;
  changes.iterChangedRanges((_from, _to, from, to) => {
    found ||= TITLE.test(newDoc.sliceString(newDoc.lineAt(from).from, newDoc.lineAt(to).to));
  });
  return found;
}

const arrived = (doc: Text): Source => ({ block: findBlock(doc), isShown: false, arrival: {} });

export const source = StateField.define<Source>({
  create: ({ doc }) => arrived(doc),
  update(old, transaction) {
    if (replacesAll(transaction)) return arrived(transaction.newDoc);
    const asked = transaction.effects.find((effect) => effect.is(setShown))?.value;
    const mayDiffer = transaction.docChanged && (old.block || writesTitle(transaction));
    if (!mayDiffer && asked === undefined) return old;
    return { ...old, block: findBlock(transaction.newDoc), isShown: asked ?? (old.isShown || !old.block) };
  },
});

function hiddenBlock(state: EditorState): Block | undefined {
  const { block, isShown } = state.field(source);
  return isShown ? undefined : block;
}

const hide = EditorView.decorations.compute([source], (state) => {
  const block = hiddenBlock(state);
  return block ? Decoration.set(Decoration.replace({}).range(block.from, block.hiddenTo)) : Decoration.none;
});

const protect = EditorState.changeFilter.of((transaction) => {
  const block = hiddenBlock(transaction.startState);
  return !block || replacesAll(transaction) || [block.from, Math.min(block.to + 1, transaction.changes.length)];
});

function testOf(doc: Text, { from, to }: Block): string {
  return (doc.sliceString(0, from) + doc.sliceString(to)).trimEnd();
}

function startSection(doc: Text, block: Block): string {
  return `\n${START}\n${testOf(doc, block).replace(/^/gm, "; COM: ")}`.replace(/ $/gm, "");
}

/** A lesson that knows its start already, so that it can be downloaded, solved elsewhere and opened again. */
export function withStart(text: string): string {
  const { doc } = EditorState.create({ doc: text });
  const block = findBlock(doc);
  return block ? doc.sliceString(0, block.to) + startSection(doc, block) + doc.sliceString(block.to) : text;
}

/** The first edit puts a copy of the test into the lesson. Links, drafts and files thus know what Reset restores. */
const keepStart = EditorState.transactionFilter.of((transaction) => {
  const { doc } = transaction.startState;
  const block = hiddenBlock(transaction.startState);
  if (!block || block.start !== undefined || !transaction.docChanged || replacesAll(transaction)) return transaction;
  const insert = startSection(doc, block);
  return [transaction, { changes: { from: transaction.changes.mapPos(block.to, -1), insert }, sequential: true }];
});

/** What is typed at the end of the test must land before the lesson. */
const keepCursorOut = EditorState.transactionFilter.of((transaction) => {
  const block = transaction.docChanged ? undefined : hiddenBlock(transaction.startState);
  const { from, to } = transaction.newSelection.main;
  if (!block || from <= block.from || from > block.hiddenTo) return transaction;
  if (transaction.isUserEvent("select.search")) return wrapSearch(transaction.startState, block);
  const below = block.hiddenTo < transaction.newDoc.length && transaction.startState.selection.main.to <= block.from;
  const anchor = below ? block.hiddenTo + 1 : block.from;
  return [transaction, { selection: { anchor, head: Math.max(anchor, to > block.hiddenTo ? to : 0) } }];
});

/** A search reaches the lesson only past the test's last match, or going back from its first. */
function wrapSearch(state: EditorState, block: Block): TransactionSpec {
  const cursor = getSearchQuery(state).getCursor(state, 0, block.from);
  const matches = [...{ [Symbol.iterator]: () => cursor }];
  const match = matches.findLast(({ from }) => from >= state.selection.main.to) ?? matches[0];
  return match ? { selection: { anchor: match.from, head: match.to }, scrollIntoView: true } : {};
}

export const lessonSource: Extension = [source, hide, protect, keepStart, keepCursorOut];

export function showSource(view: EditorView, isShown: boolean): void {
  const { block } = view.state.field(source);
  if (!block) return;
  const anchor = isShown ? block.from + 1 : Math.min(view.state.selection.main.head, block.from);
  const scroll = EditorView.scrollIntoView(isShown ? anchor : 0, { y: "start" });
  view.dispatch({ effects: [setShown.of(isShown), scroll], selection: { anchor } });
}

/** The test as it stands becomes the start. */
export function dropStart(view: EditorView): void {
  const { block } = view.state.field(source);
  if (block?.start !== undefined)
    view.dispatch({ changes: { from: block.start, to: block.to }, annotations: isolateHistory.of("full") });
}

export function hasTest(view: EditorView, test: string): boolean {
  const { block } = view.state.field(source);
  return !block || testOf(view.state.doc, block) === test.trimEnd();
}

/** Replaces all but the lesson, in one undo step, and shows the first line that differs. */
export function replaceTest(view: EditorView, test: string): void {
  const { block } = view.state.field(source);
  if (!block) return;
  const old = view.state.sliceDoc(0, block.from);
  const text = test.trimEnd() + old.slice(old.trimEnd().length);
  let from = 0;
  while (from < old.length && old[from] === text[from]) from++;
  from = old.slice(0, from).lastIndexOf("\n") + 1;
  const below = block.hiddenTo < view.state.doc.length ? [{ from: block.to + 1, to: view.state.doc.length }] : [];
  const changes = [{ from, to: block.from, insert: text.slice(from) }, ...below];
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  view.dispatch({ changes, selection: { anchor: from }, effects, annotations: isolateHistory.of("full") });
}
