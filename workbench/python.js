// The page's side of the worker: one request at a time, and a way out of any of them.
const PATIENCE = 10; // Seconds without a word from the worker, before it is ended.

/** The student's code took Python down, or hung where Python could not stop it. */
export class Crashed extends Error {}
export class Stopped extends Error {}

export class Python {
  #worker = null;
  #listener = null;
  #started = null;

  /** Starts Python unless it is running. Rejects if its files cannot be fetched. */
  start() {
    if (this.#worker === null) {
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#listener?.(data);
      this.#worker.onerror = (event) => this.#listener?.({ failed: event.message ?? "no reply" });
      this.#started = this.#reply().catch((error) => {
        if (error instanceof Stopped) throw error;
        throw new Error(`Python did not load (${error.message}). Check your connection.`);
      });
    }
    return this.#started;
  }

  /** Calls a function of glue.py. What it reports on the way goes to `onProgress`. */
  async call(name, request, onProgress = () => {}) {
    await this.start();
    // Counting ticks, not reading the clock, keeps a sleeping laptop from looking like a hang.
    let silence = 0;
    const tick = () => ++silence > PATIENCE && this.#listener({ crashed: true });
    const watchdog = setInterval(tick, 1000);
    this.#worker.postMessage({ name, request });
    try {
      return await this.#reply((progress) => {
        silence = 0;
        onProgress(progress);
      });
    } finally {
      clearInterval(watchdog);
    }
  }

  stop() {
    this.#listener?.({ stopped: true });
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
        if (message.stopped) reject(new Stopped());
        else reject(message.crashed ? new Crashed() : new Error(message.failed));
      };
    });
  }
}
