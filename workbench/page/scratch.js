// Going between the lab and its scratch copy, which is for experiments and counts for nothing.
import { storageKey } from "./site.js";

const FRESH = "This is a copy of your lab. Change what you like: your lab stays as it is.";
const AS_LEFT = "This is your scratch copy as you left it. Reset makes a new copy of your lab.";
const BACK = "You are back in your lab. Your scratch copy is kept.";

export function offerScratch(bench, parts) {
  // A reload must not put the student back in the lab unawares, so the tab remembers.
  const key = storageKey(`${bench.settings.lab}:in-scratch`);

  function go(toScratch) {
    bench.switchTo(toScratch ? bench.scratchWork : bench.labWork);
    parts.scratch.hidden = toScratch;
    parts["in-scratch"].hidden = !toScratch;
    const isFresh = bench.scratchWork.editor.text === bench.labWork.editor.text;
    const about = isFresh ? FRESH : AS_LEFT;
    bench.say(toScratch ? about : BACK);
    bench.showEditor();
    withSession((storage) => (toScratch ? storage.setItem(key, "yes") : storage.removeItem(key)));
  }

  parts.scratch.onclick = () => bench.busy || go(true);
  parts["leave-scratch"].onclick = () => bench.busy || go(false);
  if (withSession((storage) => storage.getItem(key))) go(true);
}

function withSession(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null; // It is blocked. Then no work is saved either, which the student is told.
  }
}
