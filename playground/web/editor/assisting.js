// Completion, help and error marks. The worker knows the language; this only shows what it says.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { forEachDiagnostic, setDiagnostics } from "@codemirror/lint";
import { hoverTooltip, keymap } from "@codemirror/view";
import { element } from "../dom.js";
import { ask } from "../engine.js";

async function complete({ state, pos, explicit }) {
  const found = await ask("completions", state.sliceDoc(0, pos), explicit).catch(() => null);
  const isDone = found?.options.every(({ label }) => label === found.typed);
  return !found || isDone ? null : { from: pos - found.typed.length, options: found.options, filter: false };
}

// Nothing is chosen until one asks, so Enter always starts a new line. With no list open, Tab leaves the editor.
const takeCompletion = (view) =>
  (selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view)) && acceptCompletion(view);

export function wordAt(state, place) {
  const range = state.wordAt(place);
  return range ? state.sliceDoc(range.from, range.to) : "";
}

async function explain({ state }, place) {
  const word = wordAt(state, place);
  const innerHTML = word && (await ask("help_on", word).catch(() => null));
  if (!innerHTML) return null;
  const { from, to } = state.wordAt(place);
  return { pos: from, end: to, create: () => ({ dom: element("div", { className: "explanation", innerHTML }) }) };
}

export function applyFix(view, { start, end, text }) {
  const changes = { from: start, to: end, insert: text };
  view.dispatch({ changes, selection: { anchor: start + text.length }, userEvent: "input.fix" });
  view.focus();
}

export function showProblems(view, problems) {
  const doc = view.state.doc;
  const diagnostics = problems.map(({ start, end, message, hint, fix }) => ({
    from: start,
    to: end,
    severity: "error",
    message: hint ? `${message}\n${hint}` : message,
    actions: fix ? [{ name: "Correct it", apply: () => view.state.doc === doc && applyFix(view, fix) }] : [],
  }));
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

function takeFix(view) {
  const actions = [];
  forEachDiagnostic(view.state, (diagnostic) => actions.push(...diagnostic.actions));
  actions[0]?.apply();
  return actions.length > 0;
}

export const assisting = [
  autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
  hoverTooltip(explain, { hoverTime: 600, hideOnChange: true }),
  keymap.of([
    { key: "Tab", run: takeCompletion },
    { key: "Alt-Enter", run: takeFix },
  ]),
];
