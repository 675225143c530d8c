// Hover, completion, navigation, edits, folding and search. `crates/language` decides everything; this draws it.

import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap, tooltips } from "@codemirror/view";
import { type Command, commands } from "../commands";
import type { Editor } from "../editor";
import { searching } from "../searching";
import { completion, suggest } from "./completion";
import { format, renumber } from "./edits";
import { foldAll, foldHere, folding, unfoldAll, unfoldHere } from "./folding";
import { explain, hover } from "./hover";
import { goToDefinition, navigation } from "./navigation";
import { notes } from "./notes";
import { rename, renaming } from "./rename";
import { type Ask, connect } from "./service";

type Row = Command<(view: EditorView) => unknown>;

/** The keymaps and the palette are both made from these two tables. */
const READING: Row[] = [
  { title: "Explain the word at the cursor", key: "Mod-i", run: explain },
  { title: "Go to the definition", key: "F12", run: goToDefinition },
  { title: "Fold at the cursor", key: "Mod-Alt-[", run: foldHere },
  { title: "Unfold at the cursor", key: "Mod-Alt-]", run: unfoldHere },
  { title: "Fold all functions", key: "Mod-Alt-,", run: (view) => foldAll(view, "Function") },
  { title: "Fold all directives", key: "Mod-Alt-;", run: (view) => foldAll(view, "Directives") },
  { title: "Unfold everything", key: "Mod-Alt-.", run: unfoldAll },
];

const WRITING: Row[] = [
  { title: "Suggest what comes next", key: "Ctrl-Space", run: suggest },
  { title: "Rename", key: "F2", run: rename },
  { title: "Renumber unnamed values", key: "Shift-F2", run: renumber },
  { title: "Format", key: "Mod-Shift-f", run: format },
];

function bind(rows: Row[]): Extension {
  const bound = rows.map((row) => ({ ...row, run: (view: EditorView) => (row.run(view), true) }));
  return [Prec.high(keymap.of(bound)), bound.map((command) => commands.of(command))];
}

export function assist(ask: Ask, test: Editor, output: Editor, ownAfter: Editor, ...others: Editor[]): void {
  for (const editor of [test, output, ownAfter, ...others]) editor.extend(searching);
  // A pane clips whatever sticks out of it.
  const withinPane = tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() });
  const reading = [withinPane, notes, hover, navigation, folding, bind(READING)];
  const writing = [completion, renaming, bind(WRITING)];
  test.extend([connect(ask, "Test"), reading, writing]);
  output.extend([connect(ask, "Output"), reading]);
  ownAfter.extend([connect(ask, "OwnAfter"), reading, writing]);
}
