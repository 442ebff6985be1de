// Which script is open. An example or a link gets a new id at its first edit, so it never overwrites another.

import { examples, opening } from "../contents.json";
import { element, notify } from "../dom.js";
import { unpacked } from "./links.js";
import * as storage from "./storage.js";

const OPENING = "a-first-verdict";
const EXAMPLES = new Map([[OPENING, opening], ...Object.entries(examples)]);

export const unsaved = (name, text, origin, example) => ({ name, text, origin, example, files: [] });

function example(name) {
  if (!EXAMPLES.has(name)) throw new Error("This link names an example that is not here.");
  return unsaved(name, EXAMPLES.get(name), "An example. Your changes are kept as a copy.", name);
}

async function ownOrOpening() {
  const saved = storage.savedScripts();
  const own = saved.find(({ id }) => id === history.state?.id) ?? saved[0];
  return own ? { ...own, files: await storage.savedFiles(own.id).catch(() => []) } : example(OPENING);
}

/** What the address names; or else this tab's own script, the latest one, or the opening example. */
export async function addressed() {
  const asked = new URLSearchParams(location.hash.slice(1));
  try {
    if (asked.has("example")) return example(asked.get("example"));
    if (asked.has("script")) {
      return unsaved(
        "from-a-link",
        await unpacked(asked.get("script")),
        "From a link. Your own scripts are in the menu.",
      );
    }
  } catch (error) {
    notify(error.message);
    return unsaved("untitled", "", error.message);
  }
  return ownOrOpening();
}

/** Put a choice from the menu in the address, so that Back and a reload work. */
export function address(choice) {
  if (EXAMPLES.has(choice)) history.pushState(null, "", `#example=${encodeURIComponent(choice)}`);
  else history.pushState({ id: choice }, "", location.pathname);
}

export function save(script) {
  if (!script.id) {
    const taken = new Set(storage.savedScripts().map(({ name }) => name));
    const stem = (script.name += script.example ? "-copy" : "");
    for (let count = 2; taken.has(script.name); count++) script.name = `${stem}-${count}`;
    script.id = storage.newId();
  }
  storage.saveScript(script);
  if (history.state?.id !== script.id) history.replaceState({ id: script.id }, "", location.pathname);
}

function group(label, choices) {
  const node = element("optgroup", { label });
  node.append(
    ...choices.map(
      ([name, value]) =>
        new Option(
          name.replaceAll("-", " ").replace(/^./, (x) => x.toUpperCase()),
          value,
        ),
    ),
  );
  return choices.length ? [node] : [];
}

export function fillMenu(menu, script) {
  menu.replaceChildren(
    ...group("Not saved", script.id || script.example ? [] : [[script.name, ""]]),
    ...group(
      "Your scripts",
      storage.savedScripts().map(({ name, id }) => [name, id]),
    ),
    ...group(
      "Examples",
      [...EXAMPLES.keys()].map((name) => [name, name]),
    ),
  );
  menu.value = script.id ?? script.example ?? "";
}
