// Going to a definition, and marking the uses of the name at the cursor.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { note } from "./notes";
import { ask, order, pauseMs } from "./service";

const REST_MS = 120;

const USE = Decoration.mark({ class: "use" });
const DEFINITION = Decoration.mark({ class: "use use-definition" });

const setMarks = StateEffect.define<DecorationSet>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { docChanged, selection, effects }) {
    const set = effects.find((effect) => effect.is(setMarks));
    if (set) return set.value;
    let stays = !docChanged && !selection;
    if (!docChanged && selection?.main.empty) old.between(selection.main.head, selection.main.head, () => void (stays = true));
    return stays ? old : Decoration.none;
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

async function markUses(view: EditorView): Promise<void> {
  const { head, empty } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const mayBeName = /[%@!#$:]/.test(line.text);
  if (!empty || !mayBeName || view.state.field(marks).size > 0) return;
  const found = await ask(view, "Occurrences", { at: head }).catch(() => null);
  if (!found || view.state.selection.main.head !== head) return;
  const { uses, definition } = found;
  const ranges = uses.map(({ from, to }) => USE.range(from, to));
  if (definition && definition.from < definition.to) ranges.push(DEFINITION.range(definition.from, definition.to));
  view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
}

export async function goToDefinition(view: EditorView, at = view.state.selection.main.head): Promise<void> {
  const found = await order(view, "Occurrences", { at });
  if (found === undefined) return;
  if (!found?.definition) return note(view, found ? "This text does not define it." : "The cursor is not on a name.");
  const anchor = found.definition.from;
  const arrival = EditorView.announce.of(`Line ${view.state.doc.lineAt(anchor).number}`);
  view.dispatch({ selection: { anchor }, effects: [EditorView.scrollIntoView(anchor, { yMargin: 60 }), arrival] });
}

const isJump = (event: MouseEvent) => event.button === 0 && (event.ctrlKey || event.metaKey);

const watcher = ViewPlugin.define((view) => {
  let timer = 0;
  // In After, a plain click adds a check.
  const swallow = (event: MouseEvent) => isJump(event) && event.stopPropagation();
  view.scrollDOM.addEventListener("click", swallow, true);
  return {
    update({ selectionSet, docChanged }: ViewUpdate) {
      if (selectionSet || docChanged) clearTimeout(timer);
      if (selectionSet && !docChanged) timer = window.setTimeout(markUses, pauseMs(view, REST_MS), view);
    },
    destroy() {
      clearTimeout(timer);
      view.scrollDOM.removeEventListener("click", swallow, true);
    },
  };
});

function jump(event: MouseEvent, view: EditorView): boolean {
  const anchor = isJump(event) ? view.posAtCoords(event) : null;
  if (anchor === null) return false;
  view.dispatch({ selection: { anchor } });
  view.focus();
  void goToDefinition(view);
  return true;
}

export const navigation: Extension = [marks, watcher, EditorView.domEventHandlers({ mousedown: jump })];
