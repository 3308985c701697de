// Stepping through recorded steps, forwards and backwards. The editor marks each one's line.
import { element } from "../page/dom.js";
import { withCode } from "./feedback.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class Stepper {
  #parts;
  #bench;
  #steps = { moments: [] };
  #index = 0;
  #cameFrom = null;

  constructor(parts, bench) {
    this.#parts = parts;
    this.#bench = bench;
    parts.back.onclick = () => this.#go(this.#index - 1);
    parts.forward.onclick = () => this.#go(this.#index + 1);
    parts.slider.oninput = () => this.#go(parts.slider.valueAsNumber);
    parts.leave.onclick = () => {
      this.close();
      this.#cameFrom?.focus();
    };
    parts.steps.onkeydown = (event) => {
      if (event.key === "Escape") parts.leave.click();
      if (!(event.key in KEYS) || event.target === parts.slider) return;
      event.preventDefault();
      this.#go(this.#index + KEYS[event.key]);
    };
    bench.onEditor("change", () => this.close()); // The lines are no longer the same.
  }

  wait() {
    this.#cameFrom = document.activeElement;
    this.#open({ moments: [], ending: "Recording the steps…" });
  }

  /** `source` is the code that they were recorded of. */
  show(steps, source) {
    if (this.#parts.steps.hidden || source !== this.#bench.editor.text) return this.close();
    this.#open(steps);
    this.#parts[steps.moments.length ? "forward" : "leave"].focus({ preventScroll: true });
  }

  close() {
    if (this.#parts.steps.hidden) return;
    this.#setOpen(false);
    const { editor } = this.#bench;
    queueMicrotask(() => editor.markStep(null)); // Not in the middle of the editor's update.
  }

  #open(steps) {
    const { slider, back, forward, bench } = this.#parts;
    this.#steps = steps;
    for (const control of [slider, back, forward]) control.hidden = steps.moments.length === 0;
    slider.max = steps.moments.length - 1;
    this.#setOpen(true);
    bench.scrollIntoView({ block: "start" });
    this.#go(0);
  }

  #setOpen(isOpen) {
    this.#parts.steps.hidden = !isOpen;
    this.#parts.bench.classList.toggle("stepping", isOpen);
  }

  #go(index) {
    const { title, moments, ending } = this.#steps;
    const { slider, back, forward, moment: place } = this.#parts;
    const last = Math.max(moments.length - 1, 0);
    slider.value = this.#index = Math.max(0, Math.min(index, last));
    back.ariaDisabled = this.#index === 0;
    forward.ariaDisabled = this.#index === last;
    const moment = moments[this.#index];
    const content = [
      moment && element("p", { className: "title" }, element("code", {}, title)),
      ...(moment ? described(moment, `Step ${this.#index + 1} of ${moments.length}`) : []),
      this.#index === last &&
        ending &&
        element("pre", { className: "ending" }, ...withCode(ending)),
    ];
    place.replaceChildren(...content.filter(Boolean));
    this.#bench.editor.markStep(moment?.line);
  }
}

function described({ line, code, calls, says, changed, variables, outside }, count) {
  const where = [line ? `line ${line}` : "typed at the prompt", calls.join(" › ")];
  return [
    element("p", {}, element("b", {}, `${count}: `), where.filter(Boolean).join(", in ")),
    element("pre", {}, code),
    element("ul", {}, ...says.map((text) => element("li", {}, text))),
    table(`Variables of ${calls.at(-1)}`, variables, changed),
    table("Variables outside any function", outside, changed),
  ];
}

function table(caption, variables, changed) {
  const rows = Object.entries(variables).map(([name, value]) =>
    element(
      "tr",
      { className: changed.includes(name) ? "changed" : "" },
      element("th", { scope: "row" }, name),
      element("td", {}, value),
    ),
  );
  return rows.length > 0 && element("table", {}, element("caption", {}, caption), ...rows);
}
