// The line that says what the worker is doing. Quick work never shows it.

import { byId } from "./dom.js";

const QUIET = 400; // Milliseconds.

let timer = null;
let latestWords;

function show(state, words) {
  const hadFocus = byId("activity").contains(document.activeElement);
  byId("activity").className = state;
  byId("status").textContent = words;
  byId("stop").hidden = state !== "working";
  byId("run").hidden = state !== "halted";
  if (hadFocus) byId(state === "halted" ? "run" : "answers").focus();
}

/** `state` is "starting", "working", "halted" or "done", whose words are for screen readers alone. */
export function showStatus(state, words) {
  latestWords = words;
  if (state === "working" && byId("activity").className !== "working") {
    show("done", "");
    timer ??= setTimeout(() => show(state, latestWords), QUIET);
  } else {
    clearTimeout(timer);
    timer = null;
    show(state, words);
  }
}
