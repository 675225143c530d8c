// An editor's commands, as the palette lists them.

import { redo, toggleComment, undo } from "@codemirror/commands";
import { type Extension, Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

export interface Command<Run = () => void> {
  title: string;
  /** As a keymap spells it. */
  key?: string;
  run: Run;
}

/** Listing a command here does not bind its key. */
export const commands = Facet.define<Command<(view: EditorView) => boolean>>();

/** CodeMirror's own keymaps bind these. */
export const textCommands: Extension = [
  { title: "Comment lines out, or back in", key: "Mod-/", run: toggleComment },
  { title: "Undo", key: "Mod-z", run: undo },
  { title: "Redo", key: "Mod-Shift-z", run: redo },
].map((command) => commands.of(command));
