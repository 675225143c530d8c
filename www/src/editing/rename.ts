// The box in which a new name is typed.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, type Tooltip, showTooltip } from "@codemirror/view";
import { counted, html } from "../dom";
import type { Range } from "../protocol";
import { apply } from "./edits";
import { note } from "./notes";
import { order } from "./service";

const setBox = StateEffect.define<Tooltip | null>();

export const renaming: Extension = StateField.define<Tooltip | null>({
  create: () => null,
  update(old, { docChanged, effects }) {
    const set = effects.find((effect) => effect.is(setBox));
    return set ? set.value : docChanged ? null : old;
  },
  provide: (field) => showTooltip.from(field),
});

export async function rename(view: EditorView): Promise<void> {
  const found = await order(view, "Renamable", { at: view.state.selection.main.head });
  if (found === undefined) return;
  if ("Err" in found) return note(view, found.Err);
  view.dispatch({ effects: setBox.of({ pos: found.Ok.from, create: () => box(view, found.Ok) }), scrollIntoView: true });
}

function box(view: EditorView, range: Range): { dom: HTMLElement; mount(): void } {
  const value = view.state.sliceDoc(range.from, range.to);
  const input = html("input", { value, "aria-label": "New name", spellcheck: "false", autocapitalize: "off" });
  const message = html("p", { "aria-live": "assertive" }, "Enter renames, Escape cancels.");

  const submit = async () => {
    const answer = await order(view, "Rename", { at: range.from, name: input.value });
    if (answer === undefined || !input.isConnected) return;
    if ("Err" in answer) {
      input.ariaInvalid = "true";
      message.textContent = answer.Err;
      return;
    }
    view.focus();
    const { edits, in_directives: inChecks } = answer.Ok;
    if (edits.length === 0) return;
    apply(view, edits);
    note(view, `Changed ${counted(edits.length, "place")}${inChecks > 0 ? `, ${inChecks} of them in checks` : ""}.`);
  };
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) void submit();
    if (key === "Escape") view.focus();
  });
  // An edit that removes the box also takes its focus away, and no other change may start during that one.
  input.addEventListener("blur", () => queueMicrotask(() => view.dispatch({ effects: setBox.of(null) })));
  const mount = () => {
    input.focus({ preventScroll: true });
    input.select();
  };
  return { dom: html("div", { class: "rename" }, input, message), mount };
}
