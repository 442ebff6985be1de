// Runs a job of packing.py in Pyodide, under Node.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [job, parts, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${parts}/node_modules/pyodide/pyodide.mjs`));
const compiled = job === "libraries" ? {} : { stdLibURL: `${parts}/python_stdlib.zip` };
const pyodide = await loadPyodide(compiled);
pyodide.mountNodeFS("/parts", parts);
pyodide.mountNodeFS("/job", folder);
try {
  pyodide.runPython(readFileSync(new URL("packing.py", import.meta.url), "utf8"));
  pyodide.globals.get(job)();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
