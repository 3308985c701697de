// A comment's box. Every keystroke goes straight into the sheet, so there is no draft to lose.

import { allWork } from "./data.js";
import { button, element, isolated } from "./dom.js";
import { hasBadPoints, isOutdated, isOwn, rowsFor } from "./progress.js";
import { isFilled } from "./rows.js";

const MAX_SUGGESTIONS = 6;

/** Returns the comments made so far on the lab, the most used first. */
function earlierComments(sheet, lab) {
  const found = new Map();
  for (const work of allWork.filter((each) => each.lab === lab)) {
    for (const row of rowsFor(sheet, work)) {
      const comment = row.comment.trim();
      const points = row.criterion ? "" : row.points;
      const key = `${points} ${comment}`;
      if (comment) found.set(key, { comment, points, uses: (found.get(key)?.uses ?? 0) + 1 });
    }
  }
  return [...found.values()].sort((a, b) => b.uses - a.uses);
}

function matchingComments(comments, typed) {
  const words = typed.toLowerCase().split(/\s+/);
  const matches = ({ comment }) => words.every((word) => comment.toLowerCase().includes(word));
  return comments.filter((each) => each.comment !== typed.trim() && matches(each));
}

/** Returns the warning for a row that was made on another file. `confirm` is for one's own row. */
export function outdatedNote(confirm) {
  const text = "The file has changed since this was written. ";
  return element("p", { className: "outdated" }, text, confirm && button("Still applies", confirm));
}

function caption(row, work) {
  const parts = [
    !isOwn(row) && row.sheet,
    row.student !== work.student.name && `for ${row.student}`,
    row.line > (work.files[0]?.lines.length ?? 0) && `line ${row.line}`,
    row.criterion,
  ].filter(Boolean);
  return parts.length > 0 && element("p", { className: "soft" }, isolated(parts.join(" · ")));
}

export function commentText({ points, comment }) {
  return element("span", {}, points && element("b", {}, `${points} `), isolated(comment));
}

export function commentBox(sheet, work, row) {
  const box = element("div", { className: "comment" }, caption(row, work));
  if (isOwn(row)) addEditor(box, sheet, work, row);
  else box.append(commentText(row), isOutdated(row, work) ? outdatedNote() : "");
  return box;
}

function addEditor(box, sheet, work, row) {
  const ariaLabel = row.line ? `Comment on line ${row.line}` : "Comment on the whole lab";
  const text = element("textarea", { value: row.comment, rows: 1, dir: "auto", ariaLabel });
  const points = element("input", {
    value: row.points,
    placeholder: "±",
    ariaLabel: "Points added or taken off",
    ariaInvalid: String(hasBadPoints(row)),
  });
  const suggestions = element("div", { className: "suggestions" });
  let earlier = [];

  function store() {
    Object.assign(row, { comment: text.value, points: points.value.trim(), version: work.version });
    row.index = sheet.put(row, row.index);
    points.ariaInvalid = String(hasBadPoints(row));
    box.querySelector(".outdated")?.remove();
  }

  function finish() {
    box.dispatchEvent(new Event("finished", { bubbles: true }));
    if (!isFilled(row)) box.remove();
  }

  function replaceWith(other) {
    text.value = other.comment;
    points.value = other.points;
    store();
    finish();
  }

  function suggest() {
    const found = matchingComments(earlier, text.value).slice(0, MAX_SUGGESTIONS);
    const choices = found.map((other) => {
      const reuse = () => replaceWith({ ...other, points: other.points || points.value });
      return Object.assign(button(commentText(other), reuse), { tabIndex: -1 });
    });
    suggestions.replaceChildren(...choices);
  }

  function onKey(event) {
    if (event.isComposing || event.shiftKey) return;
    const { key, target } = event;
    const choices = [text, ...suggestions.children];
    const place = choices.indexOf(target);
    const isAtEnd = text.selectionStart === text.value.length;
    if (key === "Escape" || (key === "Enter" && target.tagName !== "BUTTON")) finish();
    else if (key === "ArrowDown" && place >= 0 && isAtEnd) choices[place + 1]?.focus();
    else if (key === "ArrowUp" && place > 0) choices[place - 1].focus();
    else return;
    event.preventDefault();
  }

  box.addEventListener("input", store);
  box.addEventListener("keydown", onKey);
  text.addEventListener("input", suggest);
  text.addEventListener("focus", () => {
    earlier = earlierComments(sheet, work.lab);
    suggest();
  });
  // Safari gives a clicked button no focus, which would hide the list before the click lands.
  suggestions.addEventListener("mousedown", (event) => event.preventDefault());

  const remove = button("Remove", () => replaceWith({ comment: "", points: "" }));
  const typing = element("div", { className: "typing" }, text, suggestions);
  box.append(element("div", { className: "fields" }, typing, points, remove));
  if (isOutdated(row, work)) box.append(outdatedNote(store));
}
