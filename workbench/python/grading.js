// Having Python grade the code, whatever that code does to Python.
import { Crashed, TooDeep } from "./python.js";

/** Whatever takes Python down is named as fatal in the next try, so that it costs only itself. */
export async function graded(bench, job, request, say = () => {}) {
  const fatal = {};
  for (;;) {
    let step = null; // A pair in JSON, such as ["line", 12] or ["exercise", "deal"].
    const onProgress = (next) => {
      if (!next) return; // Only a sign of life.
      const [kind, name] = JSON.parse(next);
      if (next !== step && kind !== "line") say(`Checking ${name}…`);
      step = next;
    };
    try {
      return await bench.call(job, { ...request, fatal }, { onProgress });
    } catch (error) {
      if (!(error instanceof Crashed) || step === null || step in fatal) throw error;
      fatal[step] = error instanceof TooDeep;
      const [kind, name] = JSON.parse(step);
      const where = kind === "line" ? `line ${name}` : name;
      say(`Python had to be stopped at ${where}. Checking the rest…`);
    }
  }
}
