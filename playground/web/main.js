// Joins the parts: the open script, its editor, its answers and the buttons.

import { answersIn } from "./answers.js";
import { showHelp, showLink } from "./dialogs.js";
import { button, byId, download, element, notify } from "./dom.js";
import { editorIn } from "./editor/editor.js";
import * as engine from "./engine.js";
import { receiveFiles } from "./keeping/receiving.js";
import * as scripts from "./keeping/scripts.js";
import * as storage from "./keeping/storage.js";
import { runner } from "./running.js";
import { showStatus } from "./status.js";

const TYPING_PAUSE = 250; // Milliseconds.
const NOT_SAVED = "This browser will not keep your work, so download it before you leave.";

engine.start();

let script = scripts.unsaved("untitled", "", "");
let typingTimer;
let wasTyped = false;

const editor = editorIn(byId("editor"), edited);
const answers = answersIn(byId("answers"), editor);
const runs = runner({
  begun: answers.begin,
  cards: answers.add,
  working: (line) => showStatus("working", line ? `Working on line ${line}…` : "Working…"),
  finished(text, problems) {
    answers.finish(problems);
    if (text !== editor.text()) return answers.outdate();
    editor.showProblems(problems);
    if (wasTyped) answers.reveal(editor.cursor());
    showStatus("done", problems.length ? `Line ${problems[0].line}: ${problems[0].message}` : "");
  },
  failed(error) {
    answers.finish([], false);
    showStatus("halted", error instanceof engine.Stopped ? "Stopped." : `${error.message}.`);
  },
});

function run() {
  clearTimeout(typingTimer);
  if (!engine.isReady()) showStatus("starting", "Starting bayesdsl in your browser…");
  answers.outdate();
  runs.run(editor.text());
  if (!engine.isReady()) editor.mark();
}

function edited(isNudge) {
  wasTyped = !isNudge;
  clearTimeout(typingTimer);
  answers.outdate();
  if (isNudge) run();
  else typingTimer = setTimeout(run, TYPING_PAUSE);
  save();
}

function save() {
  const wasSaved = script.isSaved;
  script.text = editor.text();
  try {
    scripts.save(script);
    script.isSaved = true;
  } catch {
    script.isSaved = false;
  }
  if (script.isSaved !== wasSaved) describe();
}

function describe() {
  scripts.fillMenu(byId("menu"), script);
  byId("origin").textContent =
    script.isSaved === false ? NOT_SAVED : script.id ? "Saved in this browser." : script.origin;
  byId("delete").hidden = !script.id;
  byId("files").replaceChildren(...script.files.map(fileChip));
}

function fileChip(file) {
  const remove = button("×", () => setFiles(script.files.filter((other) => other !== file)).then(editor.focus));
  remove.ariaLabel = `Remove ${file.name}`;
  const chip = element("li", { textContent: file.name });
  chip.append(remove);
  return chip;
}

function restart() {
  runs.drop();
  engine.useFiles(script.files);
  describe();
  run();
  editor.mark();
}

function open(chosen) {
  [script, wasTyped] = [chosen, false];
  editor.load(script.text);
  answers.clear();
  restart();
}

let lastOpening;

async function openAddressed() {
  const opening = (lastOpening = scripts.addressed());
  const chosen = await opening;
  if (opening === lastOpening) open(chosen);
}

function openNew(name, text) {
  history.pushState(null, "", location.pathname);
  open(scripts.unsaved(name, text, "A new script. It is saved as you type."));
  editor.focus();
}

async function setFiles(files) {
  script.files = files;
  save();
  restart();
  await storage
    .saveFiles(script)
    .catch(() => notify("This browser will not keep the file, so open it again after a reload."));
}

async function takeScript({ name, bytes }) {
  openNew(name.replace(/\.[^.]*$/, ""), await engine.ask("script_in", name, bytes));
  save();
}

async function takeData(file) {
  await setFiles([...script.files.filter(({ name }) => name !== file.name), file]);
  const line = await engine.ask("line_to_read", file.name, editor.text());
  if (!line) return;
  editor.append(line, 1);
  notify("Between the quotes, name the column that says who really is positive.");
}

async function downloadReport() {
  const name = script.name;
  runs.drop();
  showStatus("working", "Writing the report…");
  try {
    download(`${name}.html`, await engine.ask("report", editor.text()));
  } catch (error) {
    if (error instanceof engine.Stopped) return showStatus("halted", "Stopped.");
    notify(`There is no report: ${error.message}.`);
  }
  run();
}

async function deleteScript() {
  if (!confirm(`Delete "${script.name}" and its data files from this browser?`)) return;
  await storage.deleteScript(script.id).catch(console.warn);
  await openAddressed();
  byId("menu").focus();
}

const clicks = {
  new: () => openNew("untitled", ""),
  open: () => byId("picker").click(),
  download: () => download(`${script.name}.bay`, editor.text()),
  report: downloadReport,
  share: () => showLink(editor.text()),
  help: () => showHelp("", editor),
  delete: deleteScript,
  stop: runs.stop,
  run,
};
for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;

byId("menu").onchange = ({ target }) => {
  scripts.address(target.value);
  openAddressed();
};

addEventListener("keydown", (event) => {
  const withControl = { Enter: run, ".": runs.stop, s: clicks.download };
  const action =
    event.key === "F1"
      ? () => showHelp(editor.word(), editor)
      : (event.ctrlKey || event.metaKey) && withControl[event.key];
  if (!action) return;
  event.preventDefault();
  action();
});

// Another tab has changed this script. Following it keeps either tab from writing over the other's work.
addEventListener("storage", ({ key, newValue }) => (key === script.id && newValue ? openAddressed() : describe()));
receiveFiles(takeScript, takeData);
addEventListener("popstate", openAddressed);
openAddressed();
