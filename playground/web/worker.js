// Python, off the page's thread. It answers one request at a time: see engine/requests.py.

import { loadPyodide } from "./pyodide/pyodide.mjs";
import { libraries } from "./contents.json";

const here = (path) => new URL(path, import.meta.url).href;
const fetchedAhead = new Map();

async function bytesOf(path) {
  const response = await fetch(here(path));
  if (!response.ok) throw new Error(`${path} could not be fetched`);
  return response.arrayBuffer();
}

// An import cannot wait for a promise, so a library that has not yet arrived is fetched on the spot.
function libraryNow(name) {
  const request = new XMLHttpRequest();
  request.open("GET", here(`libraries/${name}.zip`), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name} could not be fetched`);
  return request.response;
}

async function fetchAhead() {
  for (const name of libraries) fetchedAhead.set(name, await bytesOf(`libraries/${name}.zip`));
}

async function start() {
  const [pyodide, engine] = await Promise.all([
    loadPyodide({ indexURL: here("pyodide/"), env: { XDG_CACHE_HOME: "/app/cache" } }),
    bytesOf("engine.zip"),
  ]);
  pyodide.unpackArchive(engine, "zip", { extractDir: "/app" });
  pyodide.pyimport("sys").path.append("/app");
  pyodide.pyimport("playground.engine.libraries").install(libraries, (name) => {
    pyodide.FS.writeFile(`/app/${name}.zip`, new Uint8Array(fetchedAhead.get(name) ?? libraryNow(name)));
    return `/app/${name}.zip`;
  });
  // Behind the first answers. If it fails, an import tries again and says so.
  setTimeout(() => fetchAhead().catch(console.warn), 2000);
  return pyodide.pyimport("playground.engine.requests").responder("/script");
}

// A browser's stack is smaller than Python's, and Python cannot go on once it has run out.
function inWords(error) {
  const cause = String(error.message ?? error)
    .trim()
    .split("\n")
    .at(-1);
  return /call stack|too much recursion/.test(cause)
    ? "This is nested too deeply for a browser, but bayesdsl on your computer can run it"
    : `bayesdsl could not go on (${cause})`;
}

const started = start();

self.onmessage = async ({ data: { id, job, args } }) => {
  try {
    self.postMessage({ id, ...JSON.parse((await started)(job, ...args)) });
  } catch (error) {
    console.error(error);
    self.postMessage({ id, fault: inWords(error) });
  }
};
