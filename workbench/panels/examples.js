// Judging the examples in the docstrings, and trying them on the student's code.
import { button, element } from "../page/dom.js";
import { error, jump, part, row, tick, withCode } from "./feedback.js";

const WORDS = { passed: "as shown", failed: "differs" };

export async function examples(bench) {
  const source = bench.editor.text;
  const { errors, rows, note, seed } = await bench.call("examples", { source });
  const next = nextToRead(rows);
  const shown = rows.map((each) => {
    const { name, judgement, is_valid, examples } = each;
    const [status, words] = is_valid
      ? [each.status, WORDS[each.status]]
      : ["failed", "an example is not valid"];
    const open = each === next || (status === "passed" && !hasMistake(next));
    const results = examples.map((result) => example(bench, result, seed));
    const worth = judgement && judged(bench, judgement);
    // What there is to mend comes first.
    const content = is_valid && status === "failed" ? [...results, worth] : [worth, ...results];
    return row({ name, status, className: "docstring", words, open }, ...content);
  });
  const unjudged = note ? [element("p", {}, note)] : [];
  bench.show(...errors.map((each) => error(bench, each)), ...shown, ...unjudged);
  bench.say(verdict(rows, errors));
  bench.sayWhenEdited(source, "You have changed your code since.");
}

/** The row with a mistake, or else the next exercise to write examples for. */
function nextToRead(rows) {
  const toWrite = rows.find(({ status, judgement }) => status === "not_started" && judgement);
  return rows.find(hasMistake) ?? toWrite;
}

function hasMistake(row) {
  return row && (row.status === "failed" || !row.is_valid);
}

function verdict(rows, errors) {
  if (errors.length) return "First mend the error: Python cannot run your file.";
  if (rows.some(({ is_valid }) => !is_valid)) return "First fix the example that is not valid.";
  const tried = rows.flatMap(({ examples }) => examples);
  if (tried.length) {
    const right = tried.filter((each) => each.is_right).length;
    return `Examples that work as shown: ${right} of ${tried.length}. Only Check gives points.`;
  }
  if (rows.some(({ judgement }) => judgement)) {
    return "No example is wrong. There is no code of yours to try them on yet.";
  }
  return "There is nothing to try yet. Write an exercise first.";
}

/** What the examples of one function are worth, whatever the student's code does. */
function judged(bench, { parts: [message, ...rest], line }) {
  const sentences = message.text.split("\n").map((text) => element("p", {}, ...withCode(text)));
  const content = [...sentences, ...rest.flatMap(part), jump(bench, line)];
  return element("div", { className: "judgement" }, ...content);
}

function example(bench, result, seed) {
  const { code, wanted, earlier, printed, returned, is_right, error: raised } = result;
  const typed = `>>> ${code.replaceAll("\n", "\n... ")}`;
  if (is_right) {
    const shown = printed + returned + (raised?.parts[0].text ?? "");
    return element("pre", {}, tick(true), ` ${typed}\n${shown}`.trimEnd());
  }
  const entries = [...earlier, code].map((each) => ({ code: each, typed: [] }));
  const steps = (source) => bench.call("stepEntry", { source, seed, entries });
  const labelled = (label, text) => [element("p", {}, label), element("pre", {}, text)];
  return element(
    "div",
    {},
    element("pre", { className: "failed" }, tick(false), ` ${typed}`),
    ...labelled("The docstring shows:", wanted || "(nothing)"),
    ...(printed ? labelled("Your code printed:", printed) : []),
    ...(raised && !returned ? [] : labelled("Your code returned:", returned || "None")),
    raised && error(bench, raised),
    element(
      "p",
      {},
      button("Step through", () => bench.step(steps)),
    ),
  );
}
