// The >>> prompt: running entries on the student's code, and showing what came of each.
import { interruption, STARTING, STILL_RUNNING } from "../page/bench.js";
import { button, element } from "../page/dom.js";
import { NotLoaded } from "../python/python.js";
import { EntryLine, withoutSigns } from "./entry-line.js";
import { error } from "./feedback.js";
import { CHANGED_COURSE, newSeed, Screen } from "./screen.js";

const MOST_SHOWN = 100; // Entries.
const RESTARTED = "Your code has changed, so the prompt starts afresh with it.";

export class Prompt {
  #bench;
  #list;
  #line;
  #session = null; // The code that it began with, its seed, and the entries that have ended.
  #waiting = null; // The turn that wants a line of input.

  constructor(bench, parts) {
    this.#bench = bench;
    this.#list = parts.entries;
    this.#line = new EntryLine(parts, {
      onLine: (text) => bench.occupy(() => this.#take(text)),
      onCancel: () => this.#cancel(),
    });
    new ResizeObserver(() => this.#showLatest()).observe(this.#list);
  }

  /**
   * Runs pieces of code in turn, as if each were typed, until one is stopped or wants input.
   * `origin` is the button in the lesson that has sent them.
   */
  send(codes, origin) {
    this.#line.focus();
    return this.#bench.occupy(async () => {
      this.#cancel();
      for (const code of codes) if (!(await this.#advance(this.#begin(code)))) break;
      this.#offerWayBack(origin);
    });
  }

  /** A line may have been typed ahead, so only now is it known whether `input()` wants it. */
  async #take(text) {
    const [turn, code] = [this.#waiting, withoutSigns(text)];
    this.#setWaiting(null);
    turn?.entry.typed.push(text);
    if (turn || code) await this.#advance(turn ?? this.#begin(code));
  }

  #cancel() {
    if (this.#waiting) this.#waiting.note.textContent = "Cancelled.";
    this.#setWaiting(null);
  }

  #showLatest() {
    this.#list.scrollTop = this.#list.scrollHeight;
    this.#line.keepInView();
  }

  #setWaiting(turn) {
    this.#waiting = turn;
    this.#line.wantsInput = turn !== null;
  }

  #begin(code) {
    this.#line.remember(code);
    this.#bench.favourPrompt(true);
    const source = this.#bench.editor.text;
    if (source !== this.#session?.source) {
      if (this.#session) this.#list.append(element("p", { className: "restart" }, RESTARTED));
      this.#session = { source, seed: newSeed(), entries: [] };
    }
    const entry = { code, typed: [] };
    const request = { ...this.#session, entries: [...this.#session.entries, entry] };
    const [screen, note] = [new Screen({ className: "printed" }), element("p", {})];
    const typed = element("pre", { className: "code" }, `>>> ${code.replaceAll("\n", "\n... ")}`);
    const node = element("div", { className: "entry" }, typed, screen.node, note);
    this.#list.append(node);
    while (this.#list.children.length > MOST_SHOWN) this.#list.firstChild.remove();
    return { entry, request, screen, note, node };
  }

  /** Returns whether the turn has come to its own end. */
  async #advance(turn) {
    const { request, screen, note, node } = turn;
    const say = (text) => {
      note.textContent = text;
      this.#showLatest();
    };
    try {
      say(this.#bench.python.isReady ? "" : STARTING);
      await this.#bench.python.start();
      say("");
      const outcome = await screen.follow(this.#bench, "enter", request, () => say(STILL_RUNNING));
      const hasEnded = this.#conclude(turn, outcome);
      say(outcome.strayed ? CHANGED_COURSE : outcome.farewell);
      return hasEnded;
    } catch (problem) {
      if (!(problem instanceof NotLoaded)) this.#offerSteps(node, request);
      say(problem instanceof NotLoaded ? problem.message : interruption(problem));
      this.#bench.startPython();
      return false;
    }
  }

  #conclude(turn, outcome) {
    if (outcome.waiting) {
      this.#setWaiting(turn);
      return false;
    }
    const className = outcome.is_call ? "returned" : "value";
    if (outcome.returned) turn.note.before(element("pre", { className }, outcome.returned));
    const errors = [outcome.error, ...outcome.syntax_errors].filter(Boolean);
    turn.node.append(...errors.map((each) => error(this.#bench, each)));
    if (outcome.has_steps) this.#offerSteps(turn.node, turn.request);
    if (outcome.is_kept) this.#session.entries = turn.request.entries;
    return true;
  }

  /** On a narrow screen, the prompt is far from the example. */
  #offerWayBack(origin) {
    const back = button("Back to the example", () => {
      origin.scrollIntoView({ block: "center" });
      origin.focus({ preventScroll: true });
    });
    this.#list.querySelector(".way-back")?.remove();
    this.#list.append(element("p", { className: "way-back" }, back));
    this.#showLatest();
  }

  #offerSteps(node, request) {
    const bench = this.#bench;
    const steps = (source) => bench.call("stepEntry", { ...request, source }, { unlimited: true });
    node.prepend(button("Step through", () => bench.step(steps)));
  }
}
