// The state of the whole sheet: how much is left, what needs attention, and saving it.

import { allWork } from "./data.js";
import { button, byId, element } from "./dom.js";
import { conflictsIn, hasError, isOutdated, isOwn, rowsFor } from "./progress.js";
import { storage } from "./storage.js";

const STALE =
  "This browser has shown a newer mark.html, so this page's copy of your sheet is out " +
  "of date. Reload, or open the newest mark.html.";
const NO_STORAGE =
  "This browser's storage is full or turned off, so your work will not survive a reload. " +
  "Save the sheet before you leave.";

const countStudents = (list) =>
  new Set(list.filter((work) => work.handedIn).flatMap((work) => work.student.ids)).size;
const notice = (...content) => element("p", { className: "notice" }, ...content);

/** Returns the work that needs attention, in the whole class, and the rows for all work. */
function survey(sheet) {
  const rows = new Map(allWork.map((work) => [work, rowsFor(sheet, work)]));
  const hasOutdated = (work) => rows.get(work).some((row) => isOwn(row) && isOutdated(row, work));
  return {
    rows,
    conflicts: allWork.filter((work) => conflictsIn(sheet, work).length > 0),
    errors: allWork.filter((work) => hasError(rows.get(work), work)),
    outdated: allWork.filter(hasOutdated),
  };
}

/** Returns a notice with a button that steps through the work, or false if there is none. */
function workNotice(steps, list, text, ...buttons) {
  const showNext = () => steps.goTo(list[(list.indexOf(steps.view.work) + 1) % list.length]);
  const count = ` (${list.length}). `;
  return list.length > 0 && notice(text, count, button("Show", showNext), ...buttons);
}

function settleAll(steps, list, method) {
  for (const work of list) {
    for (const name of conflictsIn(steps.sheet, work)) steps.sheet[method](name, work.lab.name);
  }
  steps.view.draw();
}

function strayNotice(sheet) {
  const strays = sheet.strayEdits();
  const names = [...new Set(strays.map((edit) => edit.name))].join(", ");
  const forget = () => {
    for (const { name, lab } of strays) sheet.discard(name, lab);
  };
  const text = `Your work on ${names} is left out of the sheet: this page has nobody of that name. `;
  return strays.length > 0 && notice(text, button("Forget that work", forget));
}

function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text; // Screen readers say each change.
}

export function showStatus(steps) {
  const { sheet, list } = steps;
  const { rows, conflicts, errors, outdated } = survey(sheet);
  const left = countStudents(list.filter((work) => steps.isLeft(work, rows.get(work))));
  const what = steps.byCriteria ? "left" : "without a comment";
  setText("left", `${left} of ${countStudents(list)} ${what}`);

  const isUnsaved = sheet.isUnsaved();
  setText("saved", isUnsaved ? "Unsaved work" : "Nothing unsaved");
  byId("saved").className = isUnsaved ? "warning" : "soft";

  const notices = [
    storage.hasFailed() && notice(NO_STORAGE),
    sheet.isStale() && notice(STALE),
    strayNotice(sheet),
    workNotice(
      steps,
      conflicts,
      "Choose before you save: the stored sheet differs from your work",
      button("Use all the stored rows", () => settleAll(steps, conflicts, "discard")),
      button("Keep all mine", () => settleAll(steps, conflicts, "keep")),
    ),
    workNotice(steps, errors, "Before you save, correct the points that cannot be given"),
    workNotice(steps, outdated, "Some files have changed since you marked them"),
  ];
  const shown = byId("notices");
  const fresh = element("div", {}, ...notices);
  // Notices that are about the same work stay as they are, so that a button keeps the focus.
  const places = (found) => found.map((work) => allWork.indexOf(work));
  fresh.dataset.about = JSON.stringify([conflicts, errors, outdated].map(places));
  if (!fresh.isEqualNode(shown.firstChild)) shown.replaceChildren(fresh);
}

/** Downloads the whole sheet, unless something must be settled first. Then it shows that. */
export function saveSheet(steps) {
  const { sheet } = steps;
  const { conflicts, errors } = survey(sheet);
  const obstacle = conflicts[0] ?? errors[0];
  if (obstacle) {
    steps.goTo(obstacle);
    alert("The sheet is not saved yet. First deal with the warning shown for this student.");
  } else if (!sheet.isStale() || confirm(`${STALE} Save it all the same?`)) {
    const href = URL.createObjectURL(new Blob([sheet.save()], { type: "text/csv" }));
    element("a", { href, download: sheet.name }).click();
  }
}
