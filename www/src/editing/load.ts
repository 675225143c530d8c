// All of the editing features' script that the first download holds. Without the rest, the editors still work.

import type { Ask } from "../ask";
import type { Editor } from "../editor";

export function assistEditors(ask: Ask, test: Editor, output: Editor, ownAfter: Editor): void {
  import("./index").then(({ assist }) => assist(ask, test, output, ownAfter), console.warn);
}
