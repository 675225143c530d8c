// The box in which a new name is typed.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, type Tooltip, showTooltip } from "@codemirror/view";
import { counted, html } from "../dom";
import { apply } from "./edits";
import { note, noteFailure } from "./notes";
import { type Range, ask } from "./service";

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
  const found = await ask(view, "renamable", { at: view.state.selection.main.head }).catch(noteFailure(view));
  if (found === undefined) return;
  if ("refusal" in found) return note(view, found.refusal);
  view.dispatch({ effects: setBox.of({ pos: found.range[0], create: () => box(view, found.range) }), scrollIntoView: true });
}

function box(view: EditorView, range: Range): { dom: HTMLElement; mount(): void } {
  const value = view.state.sliceDoc(...range);
  const input = html("input", { value, "aria-label": "New name", spellcheck: "false", autocapitalize: "off" });
  const message = html("p", { "aria-live": "assertive" }, "Enter renames, Escape cancels.");

  const submit = async () => {
    const answer = await ask(view, "rename", { at: range[0], name: input.value }).catch(noteFailure(view));
    if (answer === undefined || !input.isConnected) return;
    if ("refusal" in answer) {
      input.ariaInvalid = "true";
      message.textContent = answer.refusal;
      return;
    }
    view.focus();
    if (answer.edits.length === 0) return;
    apply(view, answer.edits);
    const checks = answer.inDirectives > 0 ? `, ${answer.inDirectives} of them in checks` : "";
    note(view, `Changed ${counted(answer.edits.length, "place")}${checks}.`);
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
