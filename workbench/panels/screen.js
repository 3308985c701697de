// The screen of code that is run again from its start after each line that is typed for it.
import { element } from "../page/dom.js";

const REFRESH = 100; // Milliseconds.
const SLOW = 3000; // Likewise.

export const CHANGED_COURSE =
  "Your code did not replay the same way, so its earlier lines have changed. " +
  "That happens when it depends on the clock.";

export function newSeed() {
  return Math.floor(Math.random() * 2 ** 32);
}

export class Screen {
  constructor(properties = {}) {
    this.node = element("pre", properties);
  }

  /** Gives the job's outcome, with `strayed` if it did not begin by printing what it did before. */
  async follow(bench, job, request, onSlow) {
    const before = this.node.textContent;
    let printed = "";
    const refreshing = setInterval(() => this.#show(printed), REFRESH);
    const slow = setTimeout(onSlow, SLOW);
    try {
      const onProgress = (text) => (printed += text);
      const outcome = await bench.call(job, request, { onProgress, unlimited: true });
      return { ...outcome, strayed: !outcome.is_long && !printed.startsWith(before) };
    } finally {
      clearInterval(refreshing);
      clearTimeout(slow);
      this.#show(printed);
    }
  }

  /** Only what is new is added, so that a screen reader does not read it all again. */
  #show(printed) {
    const shown = this.node.textContent;
    if (shown.startsWith(printed)) return;
    if (printed.startsWith(shown)) this.node.append(printed.slice(shown.length));
    else this.node.textContent = printed;
    this.node.scrollTop = this.node.scrollHeight;
  }
}
