// Checking the code, and showing the result.

import { defines } from "../editor/outline.js";
import { button, element } from "../page/dom.js";
import { graded } from "../python/grading.js";
import { deletionInWords } from "../storage/versions.js";
import { chart, pathIn } from "./chart.js";
import { advice, error, jump, part, row, tick, withCode } from "./feedback.js";

export async function check(bench, news = "") {
  const source = bench.editor.text;
  const result = await graded(bench, "check", { source }, (text) => bench.say(text));
  const unchecked = result.exercises.filter(({ status }) => status === "unchecked");
  const whole = unchecked.length ? null : result; // A part of the score is not the student's score.
  bench.keepScore(whole, source);
  bench.work.keepChecked(source, whole);

  const hasError = result.errors.length > 0;
  const next = hasError ? null : (unchecked[0]?.name ?? underWay(bench, result) ?? result.next);
  const isDone = whole && !hasError && result.score === result.max_score;
  bench.show(
    wayBack(bench, source),
    ...result.errors.map((each) => error(bench, each)),
    isDone && !bench.isScratch && handIn(bench),
    ...result.exercises.map((each) => exercise(bench, each, each.name === next)),
    ...result.notes.map((note) => advice("note", "Note:", note)),
  );
  const game = document.querySelector("[data-part=play]").hidden ? "" : " Now press Play!";
  const praise = isDone ? ` Everything passes.${game}` : "";
  const verdict = hasError ? " First mend the error: Python cannot run your file." : praise;
  const whose = bench.isScratch
    ? " This is your scratch copy, so your lab's score is unchanged."
    : "";
  bench.say(news + scoreInWords(result, unchecked) + verdict + whose);
  bench.sayWhenEdited(source, "You have changed your code since this check.");
  bench.lesson.show(next);
}

function scoreInWords({ score, max_score, exercises }, unchecked) {
  if (!unchecked.length) return `Score: ${score} of ${max_score}.`;
  const names = unchecked.map(({ name }) => name).join(", ");
  const rest =
    unchecked.length < exercises.length ? ` The rest earns ${score} of ${max_score}.` : "";
  return `This browser cannot check ${names}, so there is no total.${rest}`;
}

/** How to get the exercises back, if they have been deleted. */
function wayBack(bench, source) {
  const { work, exercises } = bench;
  const version = work.deleted(exercises);
  const offer = (words, label, action) =>
    element("p", { className: "note" }, `${words} `, button(label, action));
  if (version) return offer(deletionInWords(version), "Restore it", () => work.restore(version));
  const isEmptied = exercises.length > 0 && !exercises.some((name) => defines(source, name));
  const words = "Your file has none of this lab's exercises.";
  return isEmptied && offer(words, "Reset the file", () => work.reset());
}

/** The exercise that the cursor is in comes first, if it has failed. */
function underWay(bench, { exercises }) {
  const here = bench.lesson.nameAtCursor();
  return exercises.find(({ name, status }) => name === here && status === "failed")?.name;
}

/** The page's own words on what to hand in, and on what comes next. */
function handIn(bench) {
  const words = document.querySelector(".hand-in").cloneNode(true).children;
  const save = button(`Download ${bench.work.filename}`, () => bench.work.download());
  save.className = "primary";
  return element("div", { className: "finished" }, words[0], save, ...[...words].slice(1));
}

function exercise(bench, { name, status, score, max_score, parts, line, checks, message }, open) {
  const first = checks.find((each) => each.has_steps);
  const steps = ({ name: check }) =>
    bench.step((source) => graded(bench, "stepCheck", { source, exercise: name, check }));
  const write = () => {
    bench.lesson.goTo(name);
    bench.showEditor();
  };
  const draw = () => bench.start("Drawing…", chart);
  const actions = element(
    "p",
    { className: "actions" },
    status === "not_started" ? button("Write it", write) : jump(bench, line),
    first && button("Step through", () => steps(first)),
    bench.settings.chart && pathIn(message) && button("Show on the chart", draw),
  );
  const list = checks.map((each) =>
    element(
      "li",
      {},
      each.is_tried ? tick(each.score === each.max_score) : "○",
      " ",
      ...withCode(each.description),
      !each.is_tried && element("i", {}, ` ${each.message}`),
      each.has_steps && each !== first && button("Step through", () => steps(each)),
    ),
  );
  return row(
    {
      name,
      status,
      className: "result",
      score: status !== "unchecked" && `${score}/${max_score}`,
      open,
    },
    ...parts.flatMap(part),
    actions,
    status !== "not_started" && element("ul", {}, ...list),
  );
}
