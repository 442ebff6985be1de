// Joins web/ and CodeMirror into the site's few files. It runs in the build's scratch folder.

import { createRequire } from "node:module";

const modules = `${process.argv[2]}/node_modules`;
await createRequire(`${modules}/`)("esbuild").build({
  entryPoints: ["web/main.js", "web/worker.js", "web/style.css"],
  outdir: "site",
  nodePaths: [modules],
  external: ["./pyodide/*"],
  bundle: true,
  minify: true,
  format: "esm",
});
