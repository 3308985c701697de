// Laying out what the grader has said. It has chosen the words.
import { button, element } from "../page/dom.js";

export const STATUSES = {
  passed: ["✓", "passed"],
  failed: ["✗", "not yet"],
  not_started: ["○", "not started"],
  unchecked: ["?", "cannot be checked here"],
};
// A message quotes the student's strings and indents their lines. Backticks in those are theirs.
const CODE_OR_QUOTATION = /`([^`\n]+)`|"(?:\\.|[^"\\\n])*"|(?<!\w)'[^'\n]*'|^ {2}.*/gm;

/** An error, with a way to its line. */
export function error(bench, { parts, line }) {
  const [why, ...rest] = parts.flatMap(part);
  why.className = "failed";
  return element("div", {}, why, ...rest, jump(bench, line));
}

/** A row that unfolds, for one exercise. */
export function row({ name, status, className, words, score, open }, ...content) {
  const [mark, verdict] = STATUSES[status];
  const summary = element(
    "summary",
    {},
    element("span", { className: "mark", ariaHidden: "true" }, mark),
    element("code", {}, name),
    element("span", { className: "verdict" }, words ?? verdict),
    score && element("span", { className: "score" }, score),
  );
  return element("details", { className: `${className} ${status}`, open }, summary, ...content);
}

export function tick(isRight) {
  const [mark, words] = STATUSES[isRight ? "passed" : "failed"];
  return element("span", { role: "img", ariaLabel: words }, mark);
}

export function part({ kind, label, text }) {
  if (kind === "hint") return [advice(kind, label, text)];
  if (kind === "stand_ins") return [element("p", {}, text)];
  if (kind === "message") return [element("pre", {}, ...withCode(text))];
  return [...(label ? [element("p", {}, label)] : []), element("pre", {}, text)];
}

export function advice(className, label, text) {
  return element("p", { className }, element("b", {}, `${label} `), ...withCode(text));
}

export function jump(bench, line) {
  const go = () => {
    bench.editor.goToLine(line);
    bench.showEditor();
  };
  return line && button(`Go to line ${line}`, go);
}

/** A message, with what it has between backticks as code. */
export function withCode(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: whole, 1: code, index } of text.matchAll(CODE_OR_QUOTATION)) {
    if (code === undefined) continue;
    pieces.push(text.slice(done, index), element("code", {}, code));
    done = index + whole.length;
  }
  return [...pieces, text.slice(done)];
}
