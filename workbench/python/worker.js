// Runs Python away from the page, so that no program can freeze it.
import { startInterpreter } from "./interpreter.js";

const MEMORY = 512 * 2 ** 20;
const PAGE = 2 ** 16;

// Runaway memory counts as a crash. Going on in a full heap could fail innocent exercises.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength + pages * PAGE <= MEMORY) return grow.call(this, pages);
  postMessage({ crashed: true });
  throw new RangeError("out of memory");
};

async function start() {
  const pyodide = await startInterpreter(self.name);
  return pyodide.pyimport("gamelabs.browser").answer;
}

function serve(answer, { name, request }) {
  try {
    const report = (progress) => postMessage({ progress });
    postMessage(JSON.parse(answer(name, JSON.stringify(request), report)));
  } catch (error) {
    // `gamelabs.browser` answers for the grader's own faults, so this is the interpreter going down.
    console.warn(error);
    postMessage({ crashed: true });
  }
}

start().then(
  (answer) => {
    self.onmessage = ({ data }) => serve(answer, data);
    postMessage({ result: "ready" });
  },
  (error) => postMessage({ failed: error.message }),
);
