// What the sheets say about one piece of work: what is left, and what needs the marker's eye.

import { hasPoints, isFilled, parsePoints, sumPoints } from "./rows.js";

/** Returns the rows of every sheet for the work. Only the marker's own have an `index`. */
export function rowsFor(sheet, { student, lab }) {
  return student.names.flatMap((name) => [
    ...sheet.otherSheetsRows(name, lab.name),
    ...sheet.rows(name, lab.name).map((row, index) => ({ ...row, index })),
  ]);
}

// A new row's index is null until it is in the sheet.
export const isOwn = (row) => row.index !== undefined;

export const isOutdated = (row, work) => isFilled(row) && !["", work.version].includes(row.version);

export const hasBadPoints = (row) => hasPoints(row) && Number.isNaN(parsePoints(row.points));

/** Returns, for each member, the rows that give them points for the criterion. */
function marksByMember(rows, { student }, criterion) {
  const marks = rows.filter((row) => row.criterion === criterion.name && hasPoints(row));
  return student.ids.map((id) => marks.filter((row) => [id, student.name].includes(row.student)));
}

/** Returns why `grade` would refuse the marker's points for the criterion, if it would. */
export function criterionError(rows, work, criterion) {
  for (const marks of marksByMember(rows, work, criterion)) {
    if (!marks.some(isOwn)) continue;
    const other = marks.find((row) => !isOwn(row));
    if (other) return `${other.sheet} marks this too. Clear your points.`;
    const total = sumPoints(marks);
    if (!(total >= 0 && total <= criterion.max)) return `Give from 0 to ${criterion.max} points.`;
  }
  return "";
}

export function hasError(rows, work) {
  const isRefused = (criterion) => criterionError(rows, work, criterion);
  return rows.some(hasBadPoints) || work.lab.criteria.some(isRefused);
}

/** Whether the work has an unmarked criterion or, where there are none to mark, no comment. */
export function isLeft(rows, work, byCriteria) {
  if (!work.handedIn) return false;
  if (!byCriteria) return !rows.some(isFilled);
  const marks = work.lab.criteria.flatMap((criterion) => marksByMember(rows, work, criterion));
  return marks.some((given) => given.length === 0);
}

/** Returns the names for which the marker's edit conflicts with the stored sheet. */
export function conflictsIn(sheet, { student, lab }) {
  return student.names.filter((name) => sheet.hasConflict(name, lab.name));
}

export function blankRow({ student, lab, version }, fields) {
  const empty = { points: "", comment: "", line: null, criterion: "" };
  return { student: student.name, lab: lab.name, version, ...empty, ...fields };
}
