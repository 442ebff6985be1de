// Files that are dropped on the page, or chosen with its button.

import { byId, notify } from "../dom.js";
import { MOST_BYTES } from "./links.js";

const MOST_DATA_BYTES = 200_000_000;

const isScript = (file) => /\.bay$/i.test(file.name);

/** Each taker is given a file's `name` and `bytes`. */
export function receiveFiles(takeScript, takeData) {
  async function take(file) {
    const [taker, most] = isScript(file) ? [takeScript, MOST_BYTES] : [takeData, MOST_DATA_BYTES];
    if (file.size > most) throw new Error(`the page takes up to ${most / 1e6} MB; installed, bayesdsl takes more`);
    await taker({ name: file.name, bytes: await file.arrayBuffer() });
  }

  // Scripts first, so that data which come with a script join it.
  async function takeAll(files) {
    for (const file of [...files].sort((a, b) => isScript(b) - isScript(a))) {
      await take(file).catch((error) => notify(`${file.name} was not opened: ${error.message}.`));
    }
  }

  function dragged(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation(); // The editor would paste the file's text into the script.
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") takeAll(event.dataTransfer.files);
  }

  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, dragged, { capture: true });
  byId("picker").onchange = ({ target }) => takeAll(target.files).then(() => (target.value = ""));
}
