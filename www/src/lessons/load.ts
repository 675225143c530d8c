// All of the lessons' script that the first download holds.

import type { Ask } from "../ask";
import type { Editor } from "../editor";
import type { Request } from "./index";
import type { Tell } from "./page";

let hasFailed = false;

export function lessons(request: Request, editor: Editor, ask: Ask, tell: Tell, verdict: string | undefined): void {
  const judged = { doc: editor.view.state.doc, verdict };
  import("./index").then(
    ({ handle }) => handle(request, { editor, ask, tell, judged }),
    () => {
      // The message redraws the page, which asks again.
      if (!hasFailed || request !== "show") tell("problem", "Could not download the lessons. Reload the page.");
      hasFailed = true;
    },
  );
}
