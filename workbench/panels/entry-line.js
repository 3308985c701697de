// The line after >>>: typing in it, going on to a further line, and its history.
const STEP = "    ";
const OPENS_A_BLOCK = /:\s*$/;

export class EntryLine {
  #parts;
  #field;
  #handlers;
  #history = [];
  #place = 0; // In the history. Its length stands for the line being typed.
  #draft = "";
  #wantsInput = false;

  constructor(parts, handlers) {
    this.#parts = parts;
    this.#field = parts.prompt;
    this.#handlers = handlers;
    this.#field.onkeydown = (event) => event.isComposing || this.#onKey(event);
    this.#field.oninput = () => this.#fit();
    parts.cancel.onclick = () => {
      handlers.onCancel();
      this.focus();
    };
  }

  /** While this is set, a line goes to `input()` and not to Python. */
  set wantsInput(wants) {
    this.#wantsInput = wants;
    this.#parts.sign.textContent = wants ? "input" : ">>>";
    this.#parts.cancel.hidden = !wants;
    this.#field.placeholder = wants ? "Type your answer" : "Try some Python on your code";
  }

  focus() {
    this.#field.focus();
  }

  /** On a narrow screen, each reply pushes the line further down the page. */
  keepInView() {
    if (document.activeElement !== this.#field) return;
    this.#field.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  remember(code) {
    if (code !== this.#history.at(-1)) this.#history.push(code);
    this.#place = this.#history.length;
  }

  #onKey(event) {
    const { value, selectionStart } = this.#field;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    if (event.key === "Enter" && this.#wantsInput) this.#handlers.onLine(this.#take());
    else if (event.key === "Enter" && (event.shiftKey || goesOn(value))) this.#newLine(before);
    else if (event.key === "Enter") this.#handlers.onLine(this.#take());
    else if (event.key === "Escape" && this.#wantsInput) this.#handlers.onCancel();
    else if (event.key === "ArrowUp" && !before.includes("\n")) this.#recall(-1);
    else if (event.key === "ArrowDown" && !after.includes("\n")) this.#recall(1);
    else if (event.key === "Backspace" && /\n( {4})+$/.test(before)) this.#unindent();
    else return;
    event.preventDefault();
  }

  #newLine(before) {
    const line = before.split("\n").at(-1);
    const indent = /^ */.exec(line)[0] + (OPENS_A_BLOCK.test(line) ? STEP : "");
    this.#replace(`\n${indent}`, this.#field.selectionStart);
  }

  #unindent() {
    const { selectionStart, selectionEnd } = this.#field;
    this.#replace("", selectionStart - (selectionStart === selectionEnd ? STEP.length : 0));
  }

  #replace(text, from) {
    this.#field.setRangeText(text, from, this.#field.selectionEnd, "end");
    this.#fit();
  }

  #recall(step) {
    if (this.#place === this.#history.length) this.#draft = this.#field.value;
    this.#place = Math.max(0, Math.min(this.#place + step, this.#history.length));
    const code = this.#history[this.#place];
    this.#field.value = code ?? this.#draft;
    this.#fit();
  }

  #take() {
    const { value } = this.#field;
    this.#field.value = "";
    this.#fit();
    return value;
  }

  #fit() {
    this.#field.style.height = "auto";
    this.#field.style.height = `${this.#field.scrollHeight}px`;
  }
}

/** As at Python's own prompt, a block goes on until an empty line. */
function goesOn(code) {
  const lines = code.split("\n");
  return lines.some((line) => OPENS_A_BLOCK.test(line)) && lines.at(-1).trim() !== "";
}

/** An example may be copied with its >>> and ..., and then with its result, which is no code. */
export function withoutSigns(text) {
  if (!/^\s*>>>/.test(text)) return text.trim();
  const lines = text.split("\n").map((line) => /^\s*(?:>>>|\.\.\.) ?(.*)/.exec(line)?.[1]);
  return lines
    .filter((line) => line !== undefined)
    .join("\n")
    .trim();
}
