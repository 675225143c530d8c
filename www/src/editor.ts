// The adapter to CodeMirror. It knows texts, ranges and class names; what they mean is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension, StateEffect, type Text, Transaction } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  drawSelection,
  highlightActiveLineGutter,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import "./style-sheet";
import { type Command, commands, textCommands } from "./commands";
import { colours } from "./colours";
import { type Effects, type Kind, layers, replaceLayer, signGutter } from "./layers";
import { lineRange, selectableLineNumbers, selectedLines } from "./line-selection";
import type { Edit, EditorEvent } from "./protocol";

/** Takes an encoded `EditorEvent`. */
type Listener = (event: string) => void;

/** Takes the offset under the pointer, or -1. */
type Hovering = (offset: number) => void;

/** The tooltip for an offset. */
type Describer = (offset: number) => string | undefined;

/** How long a click waits to see whether it is half of a double click. */
const DOUBLE_CLICK_MS = 250;

/** In characters: more than a screen shows. */
const LONG_INSERT = 20_000;

/** On a change that the page has made to its own copy already. */
const fromPage = Annotation.define<true>();

export class Editor {
  readonly view: EditorView;
  private readonly extensions: Extension[];
  private readonly colouring = new Compartment();
  private readonly pendingLayers = new Map<string, (state: EditorState) => Effects>();
  private colours: Extension = [];
  private copy?: { doc: Text; text: string };
  private colouringKey = "";
  private hovered = -1;
  private pendingPick = 0;

  constructor(
    label: string,
    editable: boolean,
    private readonly listener: Listener,
    private readonly hovering: Hovering,
    describe: Describer,
  ) {
    this.extensions = [
      signGutter,
      editable ? selectableLineNumbers : lineNumbers(),
      layers,
      highlightSpecialChars(),
      tooltips(describe),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventObservers({
        mousemove: (event) => this.hover(this.offsetAt(event)),
        // A tooltip that grows may pass under a pointer that is at rest.
        mouseover: (event) => this.hover(this.offsetAt(event)),
        mouseleave: () => this.hover(-1),
      }),
      EditorView.updateListener.of((update) => this.report(update)),
      editable ? this.editing() : this.picking(),
      keymap.of(defaultKeymap),
    ];
    this.view = new EditorView({ state: this.newState("") });
  }

  get dom(): HTMLElement {
    return this.view.dom;
  }

  /** Adds a feature, for this text and every later one. */
  extend(extension: Extension): void {
    this.extensions.push(extension);
    this.view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }

  length(): number {
    return this.view.state.doc.length;
  }

  lineAt(offset: number): number {
    return this.view.state.doc.lineAt(Math.min(offset, this.length())).number;
  }

  lineStart(line: number): number {
    const { doc } = this.view.state;
    return doc.line(Math.max(1, Math.min(line, doc.lines))).from;
  }

  /** Starts over with another text, and without a history. */
  open(doc: string): void {
    this.pendingLayers.clear();
    this.view.setState(this.newState(doc));
    this.view.scrollDOM.scrollTop = 0;
  }

  /** Changes only the part that differs, so that the view stays where it is. */
  show(text: string): void {
    const old = this.copy?.doc === this.view.state.doc ? this.copy.text : this.view.state.doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    const head = sharedLength(shorter, (from, to) => old.slice(from, to) === text.slice(from, to));
    const fromEnd = (whole: string, from: number, to: number) => whole.slice(whole.length - to, whole.length - from);
    const tail = sharedLength(shorter - head, (from, to) => fromEnd(old, from, to) === fromEnd(text, from, to));
    const insert = text.slice(head, text.length - tail);
    // Out of sight, CodeMirror cannot tell which lines are visible, and would draw all that are inserted.
    if (!this.view.inView && insert.length > LONG_INSERT) this.open(text);
    else this.view.dispatch({ changes: { from: head, to: old.length - tail, insert }, annotations: fromPage.of(true) });
    this.copy = { doc: this.view.state.doc, text };
  }

  /** Takes encoded `Edit`s, and makes one undo step of them, or none. */
  edit(edits: string, isUndoable: boolean): void {
    this.drawLayers();
    const step = isUndoable ? isolateHistory.of("full") : Transaction.addToHistory.of(false);
    this.view.dispatch({ changes: changesOf(JSON.parse(edits)), annotations: [fromPage.of(true), step] });
  }

  undo(): void {
    undo(this.view);
  }

  redo(): void {
    redo(this.view);
  }

  /** `marks` holds a start, an end and an index into `classes` for each range. */
  markRanges(layer: string, marks: Uint32Array, classes: string[]): void {
    this.mark("ranges", layer, marks, classes);
  }

  /** `marks` holds a line and an index into `classes` for each line. The layer "signs" is the gutter. */
  markLines(layer: string, marks: Uint32Array, classes: string[]): void {
    this.mark("lines", layer, marks, classes);
  }

  colour(isIr: boolean, prefixes: string[]): void {
    const key = `${isIr} ${prefixes.join()}`;
    if (key === this.colouringKey) return;
    this.colouringKey = key;
    this.colours = colours(isIr, prefixes);
    this.view.dispatch({ effects: this.colouring.reconfigure(this.colours) });
  }

  /** Scrolls an offset to the middle, unless it is in sight. That is measured with the next frame, so it costs no layout. */
  reveal(offset: number): void {
    const { view } = this;
    const place = () => Math.min(offset, this.length());
    const isInSight = () => {
      const [{ top, bottom }, { scrollTop, clientHeight }] = [view.lineBlockAt(place()), view.scrollDOM];
      return top >= scrollTop && bottom <= scrollTop + clientHeight - view.defaultLineHeight;
    };
    const scroll = () => view.dispatch({ effects: EditorView.scrollIntoView(view.state.doc.lineAt(place()).from, { y: "center" }) });
    view.requestMeasure({ key: this, read: isInSight, write: (inSight) => inSight || queueMicrotask(scroll) });
  }

  /** The cursor goes to the first line. */
  selectLines(first: number, last: number): void {
    const selection = lineRange(this.view.state, last, first);
    this.view.dispatch({ selection, effects: EditorView.scrollIntoView(selection, { y: "center" }), annotations: fromPage.of(true) });
  }

  /** Those that keys run in this editor, for the palette. */
  commands(): Command[] {
    return this.view.state.facet(commands).map(({ title, key = "", run }) => ({ title, key, run: () => this.run(run) }));
  }

  /** Puts the cursor at an offset, ready for typing. */
  focusAt(offset: number): void {
    this.reveal(offset);
    this.view.dispatch({ selection: { anchor: Math.min(offset, this.length()) } });
    this.view.focus();
  }

  private newState(doc: string): EditorState {
    return EditorState.create({ doc, extensions: [...this.extensions, this.colouring.of(this.colours)] });
  }

  private tell(event: EditorEvent): void {
    this.listener(JSON.stringify(event));
  }

  private report(update: ViewUpdate): void {
    const isKnown = update.transactions.some((transaction) => transaction.annotation(fromPage));
    if (update.docChanged && !isKnown) this.tell({ Edited: editOf(update) });
    // The page may have answered the edit with another text.
    const { state } = this.view;
    const hasMoved = update.docChanged ? !state.readOnly : update.selectionSet && !isKnown;
    if (hasMoved) this.tell({ Moved: { line: this.lineAt(state.selection.main.from), selected: selectedLines(state) } });
  }

  private run(command: (view: EditorView) => boolean): void {
    this.view.focus();
    command(this.view);
  }

  /** The layers of one report are drawn together, before anything else can happen. */
  private mark(kind: Kind, layer: string, borrowed: Uint32Array, classes: string[]): void {
    if (this.pendingLayers.size === 0) queueMicrotask(() => this.drawLayers());
    // The array is a view of Wasm's memory, which holds only during this call.
    const marks = borrowed.slice();
    this.pendingLayers.set(layer, (state) => replaceLayer(state, layer, kind, marks, classes));
  }

  private drawLayers(): void {
    const effects = [...this.pendingLayers.values()].flatMap((layer) => layer(this.view.state));
    this.pendingLayers.clear();
    if (effects.length > 0) this.view.dispatch({ effects });
  }

  private editing(): Extension {
    return [
      history(),
      textCommands,
      keymap.of(historyKeymap),
      // Each key restarts the blinking, which costs a third frame.
      drawSelection({ cursorBlinkRate: 0 }),
      // The page opens a dropped file, so the editor must not insert it too.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      highlightActiveLineGutter(),
      placeholder("Type or paste LLVM IR, or a whole lit test."),
      EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
    ];
  }

  private picking(): Extension {
    const pickAtCursor = () => {
      const { empty, head } = this.view.state.selection.main;
      const { number: line, from, to } = this.view.state.doc.lineAt(head);
      if (empty) this.tell({ Picked: { line, range: { from, to } } });
      return true;
    };
    const click = (event: MouseEvent) => {
      clearTimeout(this.pendingPick);
      const onLine = event.target instanceof Element && event.target.closest(".cm-line");
      if (event.detail === 1 && onLine) this.pendingPick = window.setTimeout(pickAtCursor, DOUBLE_CLICK_MS);
    };
    return [
      EditorState.readOnly.of(true),
      // A carriage return is then a character like any other, and offsets agree with the engine's.
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      EditorView.domEventObservers({ click }),
      keymap.of([{ key: "Enter", run: pickAtCursor }]),
    ];
  }

  /** The offset of the character under the pointer, or -1. */
  private offsetAt({ clientX: x, clientY: y }: MouseEvent): number {
    const boundary = this.view.posAtCoords({ x, y }) ?? 0;
    const covers = (offset: number) => {
      const box = offset >= 0 ? this.view.coordsForChar(offset) : null;
      return box !== null && box.left <= x && x <= box.right;
    };
    return [boundary, boundary - 1].find(covers) ?? -1;
  }

  private hover(offset: number): void {
    if (offset === this.hovered) return;
    this.hovered = offset;
    this.hovering(offset);
  }
}

export function changesOf(edits: Edit[]): { from: number; to: number; insert: string }[] {
  return edits.map(({ range: { from, to }, insert }) => ({ from, to, insert }));
}

/** One edit of whole lines, so that it never parts the two halves of a character. */
function editOf({ changes, startState: { doc: old }, state: { doc } }: ViewUpdate): { edit: Edit; is_whole: boolean } {
  let [start, end, count] = [old.length, 0, 0];
  changes.iterChangedRanges((from, to) => ([start, end, count] = [Math.min(start, from), to, count + 1]));
  const range = { from: old.lineAt(start).from, to: old.lineAt(end).to };
  const insert = doc.sliceString(range.from, range.to + doc.length - old.length).toWellFormed();
  return { edit: { range, insert }, is_whole: count === 1 && start === 0 && end === old.length };
}

/** The longest stretch from 0 that is the same in two texts. Comparing slices is far quicker than comparing characters. */
function sharedLength(limit: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = 1 << 14; step > 0; step >>= 1)
    while (length + step <= limit && isSame(length, length + step)) length += step;
  return length;
}

function tooltips(describe: Describer): Extension {
  return hoverTooltip(
    (_view, pos, side) => {
      const text = describe(side < 0 ? pos - 1 : pos);
      if (text === undefined) return null;
      const dom = document.createElement("div");
      dom.className = "tooltip";
      dom.textContent = text;
      return { pos, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
}
