// Starting Pyodide with the grader in it.
//
// Left to fetch its own files, Pyodide only logs a failure, and may then wait for ever. So they
// are fetched and looked over here, and it is handed them.
import { loadPyodide } from "pyodide";
import { download } from "./download.js";
import { makeFreeingSafe } from "./freeing.js";

const WASM = "pyodide.asm.wasm";
const ZIP_END = { bytes: 22, mark: "PK\x05\x06" }; // The last record of a zip without a comment.

/** Resolves to Pyodide, or rejects with the cause. `packages` names a further archive, if any. */
export async function startInterpreter(packages) {
  const [createPyodideModule, wasm, lockFileContents, library, ...archives] = await Promise.all([
    download("pyodide.asm.mjs", asFunction),
    download(WASM, async (file) => WebAssembly.compile(await file.arrayBuffer())),
    download("pyodide-lock.json", async (file) => JSON.parse(await file.text())),
    download("python_stdlib.zip", asZip),
    ...["grader.zip", packages].filter(Boolean).map((name) => download(name, asZip)),
  ]);
  const stdLibURL = URL.createObjectURL(library);
  const pyodide = await loadWith(wasm, {
    indexURL: new URL(".", import.meta.url).href,
    createPyodideModule,
    lockFileContents,
    stdLibURL,
    env: { PYTHONHASHSEED: "0" },
  });
  URL.revokeObjectURL(stdLibURL);
  makeFreeingSafe(pyodide);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) {
    pyodide.unpackArchive(await archive.arrayBuffer(), "zip", { extractDir });
  }
  return pyodide;
}

/** Pyodide has no option for a compiled module, so the two calls that it would make are answered. */
function loadWith(module, options) {
  const usualFetch = self.fetch;
  return new Promise((resolve, reject) => {
    self.fetch = async (url) => (url.href.endsWith(WASM) ? new Response() : usualFetch(url));
    WebAssembly.instantiateStreaming = async (_, imports) => {
      try {
        return { module, instance: await WebAssembly.instantiate(module, imports) };
      } catch (error) {
        reject(new Error(`${WASM} could not be started: ${error.message}`));
        throw error;
      }
    };
    loadPyodide(options).then(resolve, reject);
  }).finally(() => (self.fetch = usualFetch));
}

/** A script's default export. The type is set here, because many hosts do not know `.mjs`. */
async function asFunction(file) {
  const url = URL.createObjectURL(new Blob([file], { type: "text/javascript" }));
  const script = await import(url).finally(() => URL.revokeObjectURL(url));
  if (!script.default) throw new Error("its end is missing");
  return script.default;
}

async function asZip(file) {
  const end = await file.slice(-ZIP_END.bytes).text();
  if (!end.startsWith(ZIP_END.mark)) throw new Error("its end is missing");
  return file;
}
