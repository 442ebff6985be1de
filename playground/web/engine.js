// The page's end of the worker. Stopping ends the worker, and the next request starts another.

export class Stopped extends Error {}

// A worker from a blob obeys the page's Content-Security-Policy. One from a file would obey only its host's headers.
const entry = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL("worker.js", import.meta.url))};`], { type: "text/javascript" }),
);

const OF_ONE_WORKER = ["open", "add_file", "begin", "advance"];

const waiting = new Map();
let worker = null;
let opened;
let files = [];
let lastId = 0;
let hasAnswered = false;

export const isReady = () => hasAnswered;

function send(job, ...args) {
  worker.postMessage({ id: ++lastId, job, args });
  return new Promise((resolve, reject) => waiting.set(lastId, { resolve, reject, job, args }));
}

function receive({ data: { id, value, refusal, fault } }) {
  if (fault) return stop(new Error(fault));
  hasAnswered = true;
  const { resolve, reject } = waiting.get(id);
  waiting.delete(id);
  if (refusal) reject(new Error(refusal));
  else resolve(value);
}

function sendFiles() {
  opened = Promise.all([send("open"), ...files.map(({ name, bytes }) => send("add_file", name, bytes))]);
  opened.catch(() => {}); // Whoever waits for it reports the failure.
}

/** Resolves when the worker is ready, and has the script's files. */
export function start() {
  if (worker) return opened;
  worker = new Worker(entry, { type: "module" });
  worker.onmessage = receive;
  worker.onerror = () =>
    stop(new Error("bayesdsl could not start: check the connection, and that this browser is up to date"));
  sendFiles();
  return opened;
}

export function stop(reason = new Stopped()) {
  if (worker) worker.onmessage = null;
  worker?.terminate();
  worker = null;
  hasAnswered = false;
  for (const { reject } of waiting.values()) reject(reason);
  waiting.clear();
}

/** End the run in hand. Requests that were only waiting behind it are put to the new worker. */
export function abandonRun() {
  const carried = [...waiting].filter(([, { job }]) => !OF_ONE_WORKER.includes(job));
  for (const [id] of carried) waiting.delete(id);
  stop();
  for (const [, { resolve, reject, job, args }] of carried) ask(job, ...args).then(resolve, reject);
}

export function ask(job, ...args) {
  start();
  return send(job, ...args);
}

/** From now on the script sees these files, and nothing that an earlier script had or wrote. */
export function useFiles(newFiles) {
  files = newFiles;
  if (worker) sendFiles();
}
