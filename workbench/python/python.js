// The page's side of the worker: one request at a time, and a way out of any of them.
const PATIENCE = 10; // Seconds without a word from the worker, before it is ended.

/** The student's code took Python down, or hung where Python could not stop it. */
export class Crashed extends Error {}
/** It filled the browser's own stack, which is far smaller than Python's on a computer. */
export class TooDeep extends Crashed {}
export class Stopped extends Error {}
export class NotLoaded extends Error {}

/** Fires "ready" each time that it has started. */
export class Python extends EventTarget {
  isReady = false;
  callSeconds = 1; // What the lab allows for one call.
  packages = ""; // The file that has the lab's packages, if it needs any.
  #worker = null;
  #listener = null;
  #started = null;
  #queue = Promise.resolve();
  #stops = 0;

  /** Starts Python unless it is running. Rejects if its files cannot be fetched. */
  start() {
    if (this.#worker === null) {
      const options = { type: "module", name: this.packages };
      this.#worker = new Worker(new URL("worker.js", import.meta.url), options);
      this.#worker.onmessage = ({ data }) => this.#listener?.(data);
      this.#worker.onerror = ({ message = "it is missing, or did not arrive whole" }) =>
        this.#listener?.({ failed: `worker.js could not run: ${message}` });
      this.#started = this.#reply().then(
        () => {
          this.isReady = true;
          this.dispatchEvent(new Event("ready"));
        },
        (error) => {
          if (error instanceof Stopped) throw error;
          throw new NotLoaded(`Python did not load (${error.message}). Check your connection.`);
        },
      );
    }
    return this.#started;
  }

  /**
   * Has the package `gamelabs.browser` do a job, after those that were asked for earlier. What it reports on
   * the way goes to `onProgress`. A job that is `unlimited` runs until the student stops it.
   */
  call(name, request, options = {}) {
    const stops = this.#stops;
    const result = this.#queue.then(() => {
      if (stops !== this.#stops) throw new Stopped();
      return this.#ask({ name, request }, options);
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  stop() {
    this.#stops++;
    this.#listener?.({ stopped: true });
  }

  async #ask(message, { onProgress = () => {}, unlimited = false }) {
    await this.start();
    // Counting ticks, not reading the clock, keeps a sleeping laptop from looking like a hang.
    let silence = 0;
    const most = PATIENCE * Math.max(1, this.callSeconds);
    const tick = () => ++silence > most && !unlimited && this.#listener({ crashed: true });
    const watchdog = setInterval(tick, 1000);
    this.#worker.postMessage(message);
    try {
      return await this.#reply((progress) => {
        silence = 0;
        onProgress(progress);
      });
    } finally {
      clearInterval(watchdog);
    }
  }

  #reply(onProgress) {
    return new Promise((resolve, reject) => {
      this.#listener = (message) => {
        if ("progress" in message) return onProgress(message.progress);
        this.#listener = null;
        if ("result" in message) return resolve(message.result);
        this.#worker.onmessage = this.#worker.onerror = null;
        this.#worker.terminate();
        this.#worker = null;
        this.isReady = false;
        if (message.stopped) reject(new Stopped());
        else if (message.tooDeep) reject(new TooDeep());
        else reject(message.crashed ? new Crashed() : new Error(message.failed));
      };
    });
  }
}
