// The link and the help, over the page.

import { byId, notify } from "./dom.js";
import { ask } from "./engine.js";
import { MOST_BYTES, packed } from "./keeping/links.js";

export async function showLink(text) {
  if (new Blob([text]).size > MOST_BYTES) return notify("This script is too large for a link, so download it.");
  byId("link").value = new URL(`#script=${await packed(text)}`, location.href);
  byId("copied").textContent = "";
  byId("link-dialog").showModal();
  byId("link").select();
  navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copied").textContent = "Copied."), console.warn);
}

export async function showHelp(word, editor) {
  // A browser that gives the focus back by itself can lose the cursor's place.
  if (byId("editor").contains(document.activeElement)) {
    document.activeElement.blur();
    byId("help-dialog").addEventListener("close", editor.focus, { once: true });
  }
  byId("help-dialog").showModal();
  const helpOn = (name) => ask("help_on", name).catch(() => null);
  byId("help-text").innerHTML = (await helpOn(word)) ?? (await helpOn(""));
}
