// Each lab's last score: keeping it, and showing it on any page without starting Python.

import { Store } from "../storage/storage.js";
import { element } from "./dom.js";
import { storageKey } from "./site.js";

const FORMAT = 1;

/** The last score of a lab, unless there is none or the lab's checks have changed since. */
export function lastScore(lab, suite) {
  try {
    const record = JSON.parse(localStorage.getItem(storageKey(`${lab}:score`)));
    const fits = record.format === FORMAT && record.suite === suite;
    return fits && Number.isFinite(record.score) && record.exercises ? record : null;
  } catch {
    return null;
  }
}

/** Keeps the result of a check of `source`. Without one, it forgets the last. */
export function keepScore({ lab, suite }, result, source) {
  const key = storageKey(`${lab}:score`);
  try {
    localStorage.removeItem(key);
    if (result) {
      const { score, max_score, next } = result;
      const exercises = Object.fromEntries(result.exercises.map((e) => [e.name, e.status]));
      const has_error = result.errors.length > 0;
      const record = { suite, score, max_score, next, has_error, exercises, source };
      localStorage.setItem(key, JSON.stringify({ format: FORMAT, ...record }));
    }
  } catch {
    // Storage is full or blocked, which the student is told under the editor.
  }
  showScores();
}

export function showScores() {
  for (const place of document.querySelectorAll("[data-score-of]")) {
    const record = lastScore(place.dataset.scoreOf, place.dataset.suite);
    place.hidden = !record;
    place.replaceChildren(...(record ? standing(place.dataset.scoreOf, record) : []));
  }
  const { lab, suite } = document.querySelector(".workbench")?.dataset ?? {};
  const statuses = (lab && lastScore(lab, suite)?.exercises) || {};
  for (const mark of document.querySelectorAll("[data-status-of]")) {
    const status = statuses[mark.dataset.statusOf];
    mark.className = status ?? "";
    mark.textContent = { passed: "✓ passed", failed: "✗ not yet" }[status] ?? "";
  }
}

function standing(lab, { score, max_score, next, has_error, source }) {
  const meter = element("progress", { max: max_score, value: score, ariaHidden: "true" });
  let rest = next ? ["Next: ", element("code", {}, next)] : ["✓ Ready to hand in."];
  if (has_error) rest = ["The file has an error to mend."];
  if (isOutdated(lab, source)) rest = ["You have changed your code since."];
  return [meter, element("span", {}, `Last score: ${score} of ${max_score}. `, ...rest)];
}

function isOutdated(lab, source) {
  try {
    return (new Store(storageKey(lab)).load() ?? source) !== source;
  } catch {
    return true;
  }
}
