// Runs Python away from the page, so that no program can freeze it.
import { startInterpreter } from "./interpreter.js";

const MEMORY = 512 * 2 ** 20;
const PAGE = 2 ** 16;
const STACK_IS_FULL = /call stack size|too much recursion/; // As the browsers word it.

// Runaway memory counts as a crash. Going on in a full heap could fail innocent exercises.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * PAGE <= MEMORY) return grow.call(this, pages);
  postMessage({ crashed: true });
  throw new RangeError("out of memory");
};

async function start() {
  const pyodide = await startInterpreter(self.name);
  pyodide.pyimport("gamelabs.browser.browser_limits").let_caches_recurse();
  return pyodide.pyimport("gamelabs.browser").answer;
}

async function serve(answer, { name, request }) {
  try {
    const report = (progress) => postMessage({ progress });
    const args = [name, JSON.stringify(request), report];
    // Such a call gets a stack of its own, which is twice the size of a worker's in Chromium.
    const reply = WebAssembly.promising ? await answer.callPromising(...args) : answer(...args);
    postMessage(JSON.parse(reply));
  } catch (error) {
    // `gamelabs.browser` answers for the grader's own faults, so this is the interpreter going down.
    console.warn(error);
    postMessage({ crashed: true, tooDeep: STACK_IS_FULL.test(error?.message) });
  }
}

start().then(
  (answer) => {
    self.onmessage = ({ data }) => serve(answer, data);
    postMessage({ result: "ready" });
  },
  (error) => postMessage({ failed: error.message }),
);
