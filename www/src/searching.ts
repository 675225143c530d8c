// Search, and going to a line.

import { gotoLine, highlightSelectionMatches, openSearchPanel, search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { commands } from "./commands";

export const searching: Extension = [
  highlightSelectionMatches({ minSelectionLength: 2 }),
  search({ top: true }),
  keymap.of(searchKeymap),
  commands.of({ title: "Search and replace", key: "Mod-f", run: openSearchPanel }),
  commands.of({ title: "Go to a line", key: "Mod-Alt-g", run: gotoLine }),
];
