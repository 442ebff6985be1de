// Colours. The worker says what each piece of the text is, and until it does the old marks move with the edits.

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const setMarks = StateEffect.define();

export const marks = StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(setMarks))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showMarks(view, list) {
  const ranges = list.map(({ kind, start, end }) =>
    Decoration.mark({ class: `token-${kind}`, kind }).range(start, end),
  );
  view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
}

export function numberAt(state, place) {
  let found = null;
  state.field(marks).between(place, place, (from, to, mark) => {
    if (mark.spec.kind === "number") found = { from, to, text: state.sliceDoc(from, to) };
  });
  return found;
}
