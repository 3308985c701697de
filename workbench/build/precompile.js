// Run by Node.js while the site is built: `node precompile.js PYODIDE_PACKAGE SITE_FOLDER LAB...`.
// Only Pyodide can make its own bytecode, which spares each visitor seconds of compiling.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const ARCHIVES = ["grader.zip", "python_stdlib.zip"];

const [installed, site, ...labs] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(installed, "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", LABS: labs.join(" ") } });
for (const name of ARCHIVES) pyodide.FS.writeFile(name, readFileSync(join(site, name)));
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
for (const name of ARCHIVES) writeFileSync(join(site, name), pyodide.FS.readFile(name));
