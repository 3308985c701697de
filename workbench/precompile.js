// Run by Node.js while the site is built: `node precompile.js PYODIDE_FOLDER grader.zip`.
// It adds Pyodide's own bytecode to the zip, which spares each visitor the compiling of pytest.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, zip] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.FS.writeFile("grader.zip", readFileSync(zip));
pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
writeFileSync(zip, pyodide.FS.readFile("grader.zip"));
