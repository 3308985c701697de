// Connects the buttons of workbench.html to what they do.
import { chart } from "./chart.js";
import { check } from "./check.js";
import { element } from "./dom.js";
import { play } from "./play.js";
import { Crashed, Python, Stopped } from "./python.js";
import { Work } from "./work.js";

const LARGEST_UPLOAD = 1_000_000; // Bytes.
const CRASHED = "Your code had to be stopped. Look for a loop or a recursion that never ends.";

export function open(root) {
  const found = [...root.querySelectorAll("[data-part]")];
  const parts = Object.fromEntries(found.map((part) => [part.dataset.part, part]));
  parts.closed.hidden = true;
  parts.bench.hidden = false;
  const bench = new Bench(parts, root.dataset);
  const start = (saying, job) => () =>
    bench.run(saying, () => {
      bench.show();
      return job(bench);
    });

  parts.check.onclick = start("Checking…", check);
  parts.play.onclick = start("Playing…", play);
  if (parts.chart) parts.chart.onclick = start("Drawing…", chart);
  parts.stop.onclick = () => bench.python.stop();
  parts.download.onclick = () => bench.work.download();
  parts.reset.onclick = () => bench.work.reset();
  parts.upload.onclick = () => bench.busy || parts.file.click();
  parts.file.onchange = () => upload(bench, parts.file);
  parts.enlarge.hidden = !document.fullscreenEnabled;
  parts.enlarge.onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : parts.bench.requestFullscreen();
  bench.editor.addEventListener("check", parts.check.onclick);

  parts.bench.scrollIntoView({ block: "start" });
  bench.editor.focus();
  bench.say("Write your code, then press Check.");
  bench.python.start().catch(() => {}); // A head start. If it fails, the first job tries again.
}

function upload(bench, chooser) {
  const [file] = chooser.files;
  chooser.value = "";
  if (!file) return;
  bench.run("Reading your file…", async () => {
    if (file.size > LARGEST_UPLOAD) return bench.say(`${file.name} is too big to be a lab.`);
    const data = [...new Uint8Array(await file.arrayBuffer())];
    const text = await bench.python.call("decode", { name: file.name, data });
    if (text === null || text.includes("\0") || text.startsWith("%PDF")) {
      return bench.say(`${file.name} is not a Python file.`);
    }
    if (!bench.work.adopt(file.name, text)) return bench.say("Your code is as it was.");
    bench.show();
    bench.say(`${file.name} is in the editor.`);
  });
}

/** What the jobs (check, play, chart) share. */
class Bench {
  python = new Python();
  busy = false;
  #parts;
  #onEdit = () => {};

  constructor(parts, settings) {
    this.#parts = parts;
    this.settings = settings;
    this.work = new Work(parts, settings.lab, settings.stub);
    this.editor = this.work.editor;
    this.editor.addEventListener("change", () => this.#onEdit());
  }

  request() {
    return { lab: this.settings.lab, source: this.editor.text };
  }

  /** Runs a job, unless one is under way. */
  async run(saying, job) {
    if (this.busy) return;
    this.#setBusy(true);
    try {
      this.say("Starting Python. The first time, this takes a little while…");
      await this.python.start();
      this.say(saying);
      await job();
    } catch (error) {
      if (error instanceof Stopped) this.say("Stopped.");
      else if (error instanceof Crashed) this.say(CRASHED);
      else this.complain(error.message, "The workbench failed, so there is no result.");
    } finally {
      this.#setBusy(false);
      this.#parts.status.parentElement.scrollIntoView({ block: "nearest" });
    }
  }

  show(...content) {
    this.#parts.output.replaceChildren(...content);
  }

  say(text) {
    this.#parts.status.textContent = text;
    this.#onEdit = () => {};
  }

  complain(details, headline = "Your code cannot do this yet.") {
    this.say(headline);
    this.#parts.output.append(element("pre", { className: "failed" }, details));
  }

  /** Adds `warning` to what was last said, whenever the code differs from `source`. */
  sayWhenEdited(source, warning) {
    const status = this.#parts.status;
    const note = status.appendChild(element("span", { className: "stale" }, ` ${warning}`));
    this.#onEdit = () => (note.hidden = this.editor.text === source);
    this.#onEdit();
  }

  #setBusy(busy) {
    const { check, play, chart, upload, stop, output } = this.#parts;
    this.busy = busy;
    // Not `disabled`, which would take the keyboard's focus away.
    for (const button of [check, play, chart, upload]) button?.setAttribute("aria-disabled", busy);
    if (!busy && document.activeElement === stop) check.focus();
    stop.hidden = !busy;
    output.ariaBusy = busy;
  }
}
