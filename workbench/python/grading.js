// Having Python grade the code, whatever that code does to Python.
import { Crashed } from "./python.js";

/** Whatever takes Python down is named as fatal in the next try, so that it costs only itself. */
export async function graded(bench, job, request, say = () => {}) {
  const fatal = [];
  for (;;) {
    let step = null;
    const onProgress = (name) => {
      if (!name) return; // Only a sign of life.
      if (name !== step && !name.startsWith("line ")) say(`Checking ${name}…`);
      step = name;
    };
    try {
      return await bench.call(job, { ...request, fatal }, { onProgress });
    } catch (error) {
      if (!(error instanceof Crashed) || step === null || fatal.includes(step)) throw error;
      fatal.push(step);
      say(`Python had to be stopped at ${step}. Checking the rest…`);
    }
  }
}
