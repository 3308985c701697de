// Trying the examples of the docstrings on the student's code.
import { button, element } from "../page/dom.js";
import { error, row, tick } from "./feedback.js";

const WORDS = { passed: "as shown", failed: "differs" };

export async function examples(bench) {
  const source = bench.editor.text;
  const { errors, docstrings, seed } = await bench.call("examples", { source });
  const firstWrong = docstrings.find(({ status }) => status === "failed");
  const rows = docstrings.map((docstring) => {
    const { name, status, examples } = docstring;
    const open = firstWrong ? docstring === firstWrong : status === "passed";
    const shown = examples.map((_, index) => example(bench, examples.slice(0, index + 1), seed));
    return row({ name, status, className: "docstring", words: WORDS[status], open }, ...shown);
  });
  bench.show(...errors.map((each) => error(bench, each)), ...rows);
  bench.say(
    verdict(
      docstrings.flatMap(({ examples }) => examples),
      errors,
    ),
  );
  bench.sayWhenEdited(source, "You have changed your code since.");
}

function verdict(tried, errors) {
  if (errors.length) return "First mend the error: Python cannot run your file.";
  if (!tried.length) return "There is nothing to try yet. Write an exercise first.";
  const right = tried.filter((each) => each.is_right).length;
  return `Examples that work as shown: ${right} of ${tried.length}. Only Check gives points.`;
}

/** The last of `examples`. Those before it may have set its variables. */
function example(bench, examples, seed) {
  const { code, wanted, got, is_right, error: raised } = examples.at(-1);
  const typed = `>>> ${code.replaceAll("\n", "\n... ")}`;
  if (is_right) {
    const result = got + (raised?.parts[0].text ?? "");
    return element("pre", {}, tick(true), ` ${typed}\n${result}`.trimEnd());
  }
  const entries = examples.map(({ code }) => ({ code, typed: [] }));
  const steps = (source) => bench.call("stepEntry", { source, seed, entries });
  const labelled = (label, text) => [
    element("p", {}, label),
    element("pre", {}, text || "(nothing)"),
  ];
  return element(
    "div",
    {},
    element("pre", { className: "failed" }, tick(false), ` ${typed}`),
    ...labelled("The docstring shows:", wanted),
    ...(raised && !got
      ? [element("p", {}, "Your code gives:")]
      : labelled("Your code gives:", got)),
    raised && error(bench, raised),
    element(
      "p",
      {},
      button("Step through", () => bench.step(steps)),
    ),
  );
}
