// Showing one piece of work: its code, the grader's findings, and the marks and comments on it.

import { commentBox, commentText } from "./comments.js";
import { criterionBoxes, isBareMark } from "./criteria.js";
import { texts } from "./data.js";
import { button, byId, element, isolated } from "./dom.js";
import { blankRow, conflictsIn, rowsFor } from "./progress.js";
import { isFilled } from "./rows.js";

export class WorkView {
  constructor(sheet, work) {
    this.sheet = sheet;
    this.work = work;
    this.draw();
    this.moveTo(this.lines.find((line) => line.matches(".own")) ?? this.lines[0]);
    document.querySelector("aside").scrollTop = 0;
    const pane = byId("code");
    pane.scrollTop = (this.cursor?.offsetTop ?? 0) - pane.clientHeight / 4;
  }

  draw() {
    const { sheet, work } = this;
    const score = work.score ? `The checks gave ${work.score}.` : "The checks gave no score.";
    byId("who").replaceChildren(isolated(work.student.label));
    byId("score").textContent = `${work.lab.name}: ${work.handedIn ? score : "No work handed in."}`;
    this.drawCode();
    this.drawFindings();

    const conflicts = conflictsIn(sheet, work).map((name) => this.conflictBox(name));
    byId("conflicts").replaceChildren(...conflicts);

    const rows = rowsFor(sheet, work).filter(isFilled);
    const isWanted = ({ name }) => work.handedIn || rows.some((row) => row.criterion === name);
    const criteria = work.lab.criteria.filter(isWanted);
    byId("criteria").replaceChildren(...criteria.map((each) => criterionBoxes(sheet, work, each)));

    byId("comments").replaceChildren();
    for (const row of rows) if (!isBareMark(row, work)) this.drawComment(row);
  }

  drawCode() {
    const { files, lab } = this.work;
    const given = new Set(lab.given);
    const listings = files.map((file, index) => {
      const lines = file.lines.map((text, place) => {
        const isOwnLine = texts[text].trim() && (index > 0 || !given.has(text));
        const number = element("span", { className: "line-number" }, String(place + 1));
        const code = element("code", {}, texts[text]);
        return element("div", { className: isOwnLine ? "line own" : "line" }, number, code);
      });
      return { name: file.name, lines };
    });
    const cursor = this.lines?.indexOf(this.cursor);
    this.lines = listings[0]?.lines ?? [];
    this.moveTo(this.lines[cursor]);
    for (const line of this.lines) {
      line.tabIndex = -1;
      line.onclick = () => {
        if (!getSelection().isCollapsed) return; // The marker is copying some code.
        this.moveTo(line);
        this.commentOnLine();
      };
    }
    const parts = listings.flatMap(({ name, lines }) => [
      element("h2", {}, isolated(name)),
      ...lines.map((line) => element("div", {}, line)),
    ]);
    if (parts.length === 0) parts.push(element("h2", {}, "No file"));
    byId("code").replaceChildren(element("div", {}, ...parts));
  }

  drawFindings() {
    const { findings, remarks, handedIn } = this.work;
    const list = byId("findings");
    list.replaceChildren(...remarks.map((text) => element("p", {}, texts[text])));
    for (const [title, message, hint, number] of handedIn ? findings : []) {
      const box = element(
        "div",
        { className: "finding" },
        element("b", {}, texts[title]),
        texts[message] && element("pre", {}, texts[message]),
        texts[hint] && element("p", {}, `Hint: ${texts[hint]}`),
      );
      const line = this.lines[number - 1];
      if (line) {
        line.classList.add("flagged");
        line.parentNode.append(box);
        const link = button(`line ${number}`, () => this.focusLine(line));
        list.append(element("p", { className: "finding" }, `${texts[title]} `, link));
      } else {
        list.append(box);
      }
    }
  }

  drawComment(row) {
    const box = commentBox(this.sheet, this.work, row);
    (this.lines[row.line - 1]?.parentNode ?? byId("comments")).append(box);
    return box;
  }

  conflictBox(name) {
    const lab = this.work.lab.name;
    const stored = this.sheet.storedRows(name, lab).map((row) => {
      const place = [row.criterion, row.line && `line ${row.line}`].filter(Boolean).join(", ");
      return element("li", {}, place && `${place}: `, commentText(row));
    });
    const settle = (method) => () => {
      this.sheet[method](name, lab);
      this.draw();
    };
    return element(
      "div",
      { className: "notice" },
      "The stored sheet has changed, and differs from your work below. It has ",
      stored.length > 0 ? element("ul", {}, ...stored) : element("p", {}, "no rows for this."),
      button("Use the stored rows", settle("discard")),
      button("Keep mine", settle("keep")),
    );
  }

  addComment(line) {
    const box = this.drawComment(blankRow(this.work, { line, index: null }));
    box.querySelector("textarea").focus();
    box.querySelector(".suggestions").scrollIntoView({ block: "nearest" });
  }

  commentOnLine() {
    this.addComment(this.cursor ? this.lines.indexOf(this.cursor) + 1 : null);
  }

  moveTo(line) {
    this.cursor?.classList.remove("cursor");
    this.cursor = line;
    line?.classList.add("cursor");
  }

  focusLine(line) {
    this.moveTo(line);
    line.focus({ preventScroll: true });
    line.parentNode.scrollIntoView({ block: "nearest" });
  }

  /** Moves the cursor down (1) or up (-1), to the nearest line that matches the selector. */
  stepLine(direction, selector) {
    const lines = direction > 0 ? this.lines : [...this.lines].reverse();
    const found = lines.slice(lines.indexOf(this.cursor) + 1).find((it) => it.matches(selector));
    if (found) this.focusLine(found);
  }

  pointsInputs() {
    return [...byId("criteria").querySelectorAll("input:enabled")];
  }

  /** Puts the focus on the first criterion without points, or else where the keys work. */
  focusMarks() {
    const inputs = this.pointsInputs();
    const target = inputs.find((input) => !input.value) ?? inputs[0] ?? byId("code");
    target.focus({ preventScroll: true });
    target.select?.();
  }
}
