// Changing a number by dragging it sideways, or with Alt and the arrow keys.

import { isolateHistory } from "@codemirror/commands";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { numberAt } from "./marks.js";
import { nudged } from "./nudging.js";

const PIXELS_A_STEP = 5;

function rewrite(view, from, old, text, more) {
  view.dispatch({ changes: { from, to: from + old.length, insert: text }, userEvent: "nudge", ...more });
}

function drag(down, view) {
  const node = down.button === 0 && down.target.closest(".token-number");
  const number = node && numberAt(view.state, view.posAtDOM(node));
  if (!number) return false;
  const listening = new AbortController();
  const listen = (type, listener) => window.addEventListener(type, listener, { signal: listening.signal });
  const unrecorded = { annotations: Transaction.addToHistory.of(false) };
  let [shown, steps, x, isDragging] = [number.text, 0, down.clientX, false];
  let doc = view.state.doc;

  function move(event) {
    if (view.state.doc !== doc) return listening.abort(); // Something else has changed the text.
    steps += ((event.clientX - x) / PIXELS_A_STEP) * (event.shiftKey ? 10 : 1);
    x = event.clientX;
    const text = nudged(number.text, Math.trunc(steps));
    if (!isDragging && Math.trunc(steps)) view.dom.setPointerCapture(down.pointerId);
    isDragging ||= Math.trunc(steps) !== 0;
    if (text !== shown) rewrite(view, number.from, shown, text, unrecorded);
    [shown, doc] = [text, view.state.doc];
  }

  function end(event) {
    listening.abort();
    if (shown !== number.text && view.state.doc === doc) {
      // The whole drag is one step of undo.
      rewrite(view, number.from, shown, number.text, unrecorded);
      rewrite(view, number.from, number.text, shown, { annotations: isolateHistory.of("full") });
    }
    if (event.type === "pointerup" && event.pointerType === "mouse") {
      const anchor = isDragging
        ? number.from + shown.length
        : view.posAtCoords({ x: down.clientX, y: down.clientY }, false);
      view.dispatch({ selection: { anchor } });
      view.focus();
    }
  }

  listen("pointermove", move);
  listen("pointerup", end);
  listen("pointercancel", end);
  return false;
}

const nudgeBy = (steps) => (view) => {
  const number = numberAt(view.state, view.state.selection.main.head);
  if (!number) return false;
  const text = nudged(number.text, steps);
  rewrite(view, number.from, number.text, text, { selection: { anchor: number.from + text.length } });
  return true;
};

export const dragging = [
  EditorView.domEventHandlers({
    pointerdown: drag,
    // A press on a number starts no selection, but a double click still selects.
    mousedown: (event) => event.button === 0 && event.detail === 1 && event.target.closest(".token-number") !== null,
  }),
  keymap.of([
    { key: "Alt-ArrowUp", run: nudgeBy(1), shift: nudgeBy(10) },
    { key: "Alt-ArrowDown", run: nudgeBy(-1), shift: nudgeBy(-10) },
  ]),
];
