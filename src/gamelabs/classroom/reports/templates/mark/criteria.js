// The boxes for a criterion's points.

import { outdatedNote } from "./comments.js";
import { element, isolated } from "./dom.js";
import { blankRow, criterionError, isOutdated, isOwn, rowsFor } from "./progress.js";
import { hasPoints, parsePoints, rounded, sumPoints } from "./rows.js";

/** Whether the row is nothing but a criterion's points, and so is shown in that criterion's box. */
export function isBareMark(row, work) {
  return !row.comment && work.lab.criteria.some((criterion) => criterion.name === row.criterion);
}

/** Returns one box, or one for each member of a team that a sheet marks one by one. */
export function criterionBoxes(sheet, work, criterion) {
  const { name, ids } = work.student;
  const rows = () => rowsFor(sheet, work).filter((row) => row.criterion === criterion.name);
  const marks = rows().filter(hasPoints);
  const marked = marks.map((row) => row.student);
  const wanted = ids.some((id) => marked.includes(id)) ? ids : [name];
  const error = element("p", { className: "warning", role: "alert" });
  const check = () => {
    error.textContent = criterionError(rows(), work, criterion);
  };
  const boxes = [...new Set([...marked, ...wanted])].map((each) =>
    pointsBox(sheet, work, criterion, each, () => rows().filter((row) => row.student === each)),
  );
  const group = element("div", { className: "criterion" }, ...boxes, error);
  for (const type of ["input", "focusin"]) group.addEventListener(type, check);
  check();
  return group;
}

function pointsBox(sheet, work, criterion, name, rows) {
  const marks = rows().filter(hasPoints);
  const own = marks.filter(isOwn);
  const other = own.length === 0 && marks[0];
  const input = element("input", {
    value: shownPoints(other ? marks : own),
    disabled: Boolean(other),
    inputMode: "decimal",
    autocomplete: "off",
  });
  const title = name === work.student.name ? criterion.name : `${criterion.name} for ${name}`;
  const box = element(
    "div",
    {},
    element("label", {}, isolated(title), input, ` of ${criterion.max}`),
    other && element("p", { className: "soft" }, "Marked in ", isolated(other.sheet)),
  );
  const ownRows = () => rows().filter(isOwn);

  function confirm() {
    for (const row of ownRows()) sheet.put({ ...row, version: work.version }, row.index);
    box.querySelector(".outdated")?.remove();
  }

  input.addEventListener("beforeinput", (event) => {
    // A stray letter would replace the points, which are selected.
    if (event.data && !/[\p{N}.,]/u.test(event.data)) event.preventDefault();
  });
  input.addEventListener("input", () => {
    const blank = blankRow(work, { student: name, criterion: criterion.name });
    setTotal(sheet, ownRows(), blank, input.value.trim());
    confirm();
  });
  input.addEventListener("focus", () => {
    input.value = shownPoints(ownRows().filter(hasPoints));
    input.select();
  });
  if (marks.some((row) => isOutdated(row, work))) box.append(outdatedNote(!other && confirm));
  return box;
}

function shownPoints(marks) {
  return marks.length > 1 ? String(sumPoints(marks)) : (marks[0]?.points ?? "");
}

/** Makes the rows add up to what was typed. Those that have a comment keep their points. */
function setTotal(sheet, rows, blank, typed) {
  const [bare, ...surplus] = rows.filter((row) => !row.comment);
  const commented = rows.filter((row) => row.comment && hasPoints(row));
  const rest = rounded(parsePoints(typed) - sumPoints(commented));
  sheet.put({ ...blank, points: Number.isNaN(rest) ? typed : String(rest) }, bare?.index);
  for (const row of surplus) sheet.put(blank, row.index);
}
