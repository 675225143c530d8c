// The adapter to CodeMirror. It knows texts, ranges and class names; what they mean is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import {
  EditorView,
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
import { selectLines, selectableLineNumbers, selectedLines } from "./line-selection";

/** `value` is, in turn: 1 if all the text was replaced; the cursor's line; an offset, or -1; the picked line. */
type Listener = (event: "edit" | "cursor" | "hover" | "pick", value: number) => void;

/** The tooltip for an offset. */
type Describer = (offset: number) => string | undefined;

/** How long a click waits to see whether it is half of a double click. */
const DOUBLE_CLICK_MS = 250;

/** In characters: more than a screen shows. */
const LONG_INSERT = 20_000;

export class Editor {
  readonly view: EditorView;
  private readonly extensions: Extension[];
  private readonly colouring = new Compartment();
  private readonly pendingLayers = new Map<string, (state: EditorState) => Effects>();
  private copy?: { doc: Text; text: string };
  private colouringKey = "";
  private hovered = -1;
  private pendingPick = 0;

  constructor(
    label: string,
    editable: boolean,
    private readonly listener: Listener,
    describe: Describer,
  ) {
    this.extensions = [
      signGutter,
      editable ? selectableLineNumbers : lineNumbers(),
      layers,
      this.colouring.of([]),
      highlightSpecialChars(),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      search({ top: true }),
      tooltips(describe),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.domEventObservers({
        mousemove: (event) => this.hover(this.offsetAt(event)),
        mouseleave: () => this.hover(-1),
      }),
      editable ? this.editing() : this.picking(),
      keymap.of([...defaultKeymap, ...searchKeymap]),
    ];
    this.view = new EditorView({ extensions: [...this.extensions] });
  }

  get dom(): HTMLElement {
    return this.view.dom;
  }

  /** Adds a feature, for this text and every later one. */
  extend(extension: Extension): void {
    this.extensions.push(extension);
    this.view.dispatch({ effects: StateEffect.appendConfig.of(extension) });
  }

  /** Several questions about one version of the text share a copy of it. */
  text(): string {
    const { doc } = this.view.state;
    // `toString` would give a rope, which is slow to read.
    if (this.copy?.doc !== doc) this.copy = { doc, text: doc.toJSON().join("\n") };
    return this.copy.text;
  }

  /** As UTF-8. The browser encodes a long text many times as fast as the glue that passes a string to Wasm. */
  bytes(): Uint8Array {
    return new TextEncoder().encode(this.text());
  }

  length(): number {
    return this.view.state.doc.length;
  }

  lineAt(offset: number): number {
    return this.view.state.doc.lineAt(Math.min(offset, this.length())).number;
  }

  /** Starts over with another text, and without a history. */
  open(doc: string): void {
    this.colouringKey = "";
    this.pendingLayers.clear();
    this.view.setState(EditorState.create({ doc, extensions: [...this.extensions] }));
    this.view.scrollDOM.scrollTop = 0;
  }

  /** Changes only the part that differs, so that the view stays where it is. */
  show(text: string): void {
    const old = this.text();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    const head = sharedLength(shorter, (from, to) => old.slice(from, to) === text.slice(from, to));
    const fromEnd = (whole: string, from: number, to: number) => whole.slice(whole.length - to, whole.length - from);
    const tail = sharedLength(shorter - head, (from, to) => fromEnd(old, from, to) === fromEnd(text, from, to));
    const insert = text.slice(head, text.length - tail);
    // Out of sight, CodeMirror cannot tell which lines are visible, and would draw all that are inserted.
    if (!this.view.inView && insert.length > LONG_INSERT) this.open(text);
    else this.view.dispatch({ changes: { from: head, to: old.length - tail, insert } });
    this.copy = { doc: this.view.state.doc, text };
  }

  /** Makes one undo step of the edits: each insert replaces a pair of offsets. */
  edit(offsets: Uint32Array, inserts: string[]): void {
    this.drawLayers();
    const changes = inserts.map((insert, i) => ({ from: offsets[2 * i]!, to: offsets[2 * i + 1]!, insert }));
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  undo(): void {
    undo(this.view);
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
    this.view.dispatch({ effects: this.colouring.reconfigure(colours(isIr, prefixes)) });
  }

  /** Scrolls a line to the middle, unless it is in sight. */
  reveal(line: number): void {
    const { doc } = this.view.state;
    const { from } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const { top, bottom } = this.view.lineBlockAt(from);
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    if (top >= scrollTop && bottom <= scrollTop + clientHeight - this.view.defaultLineHeight) return;
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  selectedLines(): number[] {
    return selectedLines(this.view.state);
  }

  selectLines(first: number, last: number): void {
    selectLines(this.view, first, last);
  }

  /** Those that keys run in this editor, for the palette. */
  commands(): Command[] {
    return this.view.state.facet(commands).map(({ title, key = "", run }) => ({ title, key, run: () => this.run(run) }));
  }

  /** Puts the cursor at an offset, ready for typing. */
  focusAt(offset: number): void {
    this.reveal(this.lineAt(offset));
    this.view.dispatch({ selection: { anchor: Math.min(offset, this.length()) } });
    this.view.focus();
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
      drawSelection(),
      // The page opens a dropped file, so the editor must not insert it too.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      highlightActiveLineGutter(),
      placeholder("Type or paste LLVM IR, or a whole lit test."),
      EditorState.languageData.of(() => [{ commentTokens: { line: ";" } }]),
      EditorView.updateListener.of((update) => {
        let wholly = false;
        update.changes.iterChangedRanges((from, to) => (wholly = from === 0 && to === update.changes.length));
        if (update.docChanged) this.listener("edit", Number(wholly));
        if (update.docChanged || update.selectionSet)
          this.listener("cursor", this.lineAt(update.state.selection.main.head));
      }),
    ];
  }

  private picking(): Extension {
    const pickAtCursor = () => {
      const { empty, head } = this.view.state.selection.main;
      if (empty) this.listener("pick", this.lineAt(head));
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
    this.listener("hover", offset);
  }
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
