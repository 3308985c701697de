// The class, as mark_page.py wrote it into the page.
//
// student  One student, or a team that is marked as one. `name` is what its new rows call it.
// work     What one student handed in for one lab.
// row      A row of an adjustments sheet. Its points are text, as they were typed.

import { byId } from "./dom.js";

export const { seed, labs, students, sheets, texts } = JSON.parse(byId("data").textContent);

export const allWork = students.flatMap((student) => {
  // Every name by which a row can concern the student.
  student.names = [...new Set([student.name, ...student.ids])];
  return student.work.map((work, index) => Object.assign(work, { student, lab: labs[index] }));
});
