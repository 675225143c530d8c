import { StateEffect, type StateEffectType, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet } from "@codemirror/view";

/** Decorations that an effect replaces whole, and that move with the text until then. */
export function slot(): [StateField<DecorationSet>, StateEffectType<DecorationSet>] {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (old, { changes, effects }) => effects.find((effect) => effect.is(replace))?.value ?? old.map(changes),
  });
  return [field, replace];
}
