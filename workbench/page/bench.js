// What the jobs (check, run, play and so on) share: the code, Python, and a place for the answer.

import { Stepper } from "../panels/stepper.js";
import { Crashed, NotLoaded, Stopped, TooDeep } from "../python/python.js";
import { deletionInWords } from "../storage/versions.js";
import { Work } from "../storage/work.js";
import { button, element } from "./dom.js";
import { Lesson } from "./lesson.js";
import { keepScore, lastScore, showScores } from "./scores.js";

export const STARTING = "Starting Python. The first time, this takes a little while…";
export const STILL_RUNNING = "Still running. If it should have ended by now, press Stop.";
const CRASHED = "Your code had to be stopped. Look for a loop or a recursion that never ends.";
const TOO_DEEP =
  "Your code needs a deeper recursion than this browser has room for. That is a limit of the " +
  "browser, and not a mistake, as long as the recursion has an end.";
const FAILED = "The workbench failed, so there is no result.";
const NOT_LOADED = "Python could not start.";
const JOBS = [
  "check",
  "run",
  "examples",
  "play",
  "chart",
  "upload",
  "reset",
  "scratch",
  "leave-scratch",
];

/** Why a job came to no end of its own, in a sentence. */
export function interruption(error) {
  if (error instanceof Stopped) return "Stopped.";
  if (error instanceof NotLoaded) return NOT_LOADED;
  if (error instanceof TooDeep) return TOO_DEEP;
  return error instanceof Crashed ? CRASHED : FAILED;
}

export class Bench {
  #parts;
  #job = null;
  #onEdit = () => {};

  constructor(parts, settings, python) {
    this.#parts = parts;
    this.settings = settings;
    this.python = python;
    const { lab, stub, labs } = settings;
    this.exercises = JSON.parse(labs)[lab];
    this.labWork = new Work(parts, {
      name: lab,
      filename: `${lab}.py`,
      start: () => stub,
      onReset: {
        question: "Start this lab again?",
        news: "You are back at the start of this lab.",
      },
    });
    this.scratchWork = new Work(parts, {
      name: `${lab}:scratch`,
      filename: `scratch_${lab}.py`,
      start: () => this.labWork.editor.text,
      onReset: {
        question: "Make a new copy of your lab?",
        news: "This is a new copy of your lab.",
      },
    });
    this.works = [this.labWork, this.scratchWork];
    this.work = this.labWork;
    this.work.show();
    this.lesson = new Lesson(this);
    this.stepper = new Stepper(parts, this);
    this.onEditor("change", () => {
      this.#onEdit();
      showScores();
    });
  }

  get editor() {
    return this.work.editor;
  }

  get isScratch() {
    return this.work === this.scratchWork;
  }

  onEditor(event, listener) {
    for (const { editor } of this.works) editor.addEventListener(event, listener);
  }

  switchTo(work) {
    this.show();
    this.work.hide();
    this.work = work;
    work.show();
    document.body.classList.toggle("in-scratch", this.isScratch);
  }

  /** Keeps the result of a check as the lab's last score. Without one, it forgets that. */
  keepScore(result, source) {
    if (!this.isScratch) keepScore(this.settings, result, source);
  }

  /** Says so if code was deleted and has not come back. */
  warnOfDeletion() {
    const version = this.work.deleted(this.exercises);
    if (!version) return;
    this.#parts.earlier.open = true;
    this.say(deletionInWords(version));
  }

  get busy() {
    return this.#job !== null;
  }

  setOpen(isOpen) {
    this.#parts.closed.hidden = isOpen;
    this.#parts.bench.hidden = !isOpen;
    document.body.classList.toggle("at-the-bench", isOpen);
  }

  showEditor() {
    this.#parts.bench.scrollIntoView({ block: "start", behavior: "instant" });
    this.editor.focus();
  }

  nextExercise() {
    const { lab, suite } = this.settings;
    return lastScore(lab, suite)?.next ?? this.lesson.firstUnwritten();
  }

  call(name, request, options) {
    return this.python.call(name, { lab: this.settings.lab, ...request }, options);
  }

  /** Starts Python ahead of the first job, and says so if it cannot be had. */
  async startPython() {
    try {
      await this.python.start();
    } catch (error) {
      const again = () => this.start("Python is ready.", () => {});
      if (this.busy) return;
      this.#report(error, again);
      this.warnOfDeletion(); // Lost code is the bigger news.
    }
  }

  /** Runs a job in place of the last answer, unless one is under way. */
  start(saying, job) {
    return this.run(saying, () => {
      this.show();
      return job(this);
    });
  }

  /** Calls `action` once no job is under way, and after those that were waiting before it. */
  async whenFree(action) {
    while (this.#job) await this.#job;
    return action();
  }

  /** Like `start`, but the last answer stays for the job to add to. */
  async run(saying, job) {
    if (this.busy) return;
    await this.occupy(async () => {
      try {
        this.stepper.close();
        this.say(STARTING);
        await this.python.start();
        this.say(saying);
        await job();
      } catch (error) {
        this.#report(error, () => this.start(saying, job));
      }
    });
    const { output, status } = this.#parts;
    const wanted = output.contains(document.activeElement) ? document.activeElement : status;
    wanted.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  /** Has Python to itself for the length of `job`, after any job that is under way. */
  occupy(job) {
    return this.whenFree(async () => {
      let release;
      this.#setJob(new Promise((resolve) => (release = resolve)));
      try {
        return await job();
      } finally {
        this.#setJob(null);
        release();
      }
    });
  }

  /** Opens the stepper on what `getSteps` gives. The last answer stays behind it. */
  async step(getSteps) {
    if (this.busy) return;
    const source = this.editor.text;
    this.favourPrompt(false);
    this.stepper.wait();
    await this.occupy(async () => {
      try {
        this.stepper.show(await getSteps(source), source);
      } catch (error) {
        this.stepper.show({ moments: [], ending: interruption(error) }, source);
        if (error instanceof Stopped) this.startPython();
      }
    });
  }

  /** The answer and the prompt share their room. Whichever was used last gets the most. */
  favourPrompt(isFavoured) {
    this.#parts.bench.classList.toggle("prompting", isFavoured);
  }

  show(...content) {
    this.stepper.close();
    this.favourPrompt(false);
    this.#parts.output.replaceChildren(...content.filter(Boolean));
    this.#parts.output.scrollTop = 0;
  }

  add(...content) {
    this.#parts.output.append(...content);
    this.#parts.output.scrollTop = this.#parts.output.scrollHeight;
  }

  say(text) {
    this.#parts.status.textContent = text;
    this.#onEdit = () => {};
  }

  /** Adds `warning` to what was last said, whenever the code differs from `source`. */
  sayWhenEdited(source, warning) {
    const status = this.#parts.status;
    const note = status.appendChild(element("span", { className: "stale" }, ` ${warning}`));
    this.#onEdit = () => (note.hidden = this.editor.text === source);
    this.#onEdit();
  }

  #report(error, again) {
    this.say(interruption(error));
    if (error instanceof Stopped || error instanceof Crashed) {
      this.python.start().catch(() => {}); // So that the next job need not wait for it.
    } else {
      const retry = error instanceof NotLoaded && button("Try again", again);
      this.show(element("pre", { className: "failed" }, error.message), retry);
    }
  }

  #setJob(job) {
    const { check, stop, output } = this.#parts;
    this.#job = job;
    // Not `disabled`, which would take the keyboard's focus away.
    for (const name of JOBS) this.#parts[name]?.setAttribute("aria-disabled", this.busy);
    if (!job && document.activeElement === stop) check.focus();
    stop.hidden = !job;
    output.ariaBusy = this.busy;
  }
}
