// Starting the page, and what its buttons and keys do.

import { allWork } from "./data.js";
import { byId } from "./dom.js";
import { saveSheet, showStatus } from "./notices.js";
import { Sheet } from "./sheet.js";
import { askForSheet } from "./start.js";
import { Steps } from "./steps.js";
import { storage, tabStorage } from "./storage.js";

const PAUSE_MS = 200;

/** Returns a function that calls `action` once its own calls have paused. */
function debounced(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, PAUSE_MS);
  };
}

function onEnter(steps, target) {
  const inputs = steps.view.pointsInputs();
  const next = inputs.includes(target) && inputs[inputs.indexOf(target) + 1];
  if (target.closest(".criterion")?.querySelector(".warning").textContent) {
    target.select();
    return;
  }
  if (next) next.focus();
  else if (target.matches(".line")) steps.view.commentOnLine();
  else steps.nextLeft();
}

function onShortcut(steps, event) {
  const { key, target } = event;
  const { view } = steps;
  const isCommand = event.ctrlKey || event.metaKey;
  const actions = new Map([
    ["n", () => steps.step(1)],
    ["p", () => steps.step(-1)],
    ["l", () => steps.nextLeft()],
    ["j", () => view.stepLine(1, ".own, .flagged")],
    ["k", () => view.stepLine(-1, ".own, .flagged")],
    ["ArrowDown", () => view.stepLine(1, ".line")],
    ["ArrowUp", () => view.stepLine(-1, ".line")],
    ["c", () => view.commentOnLine()],
    ["g", () => view.addComment(null)],
    ["m", () => view.focusMarks()],
    ["s", () => saveSheet(steps)],
  ]);
  if (target.matches(".criterion input, .line, #code")) {
    actions.set("Enter", () => onEnter(steps, target));
  }
  // A criterion's box takes only numbers, so letters are free there.
  const isTyping = target.matches(".fields *, select");
  const applies = isCommand ? key === "s" : !isTyping && !event.altKey;
  if (applies && actions.has(key) && !event.defaultPrevented) {
    event.preventDefault();
    actions.get(key)();
  }
}

function startMarking(name) {
  tabStorage.write("sheet", name);
  byId("start").hidden = true;
  byId("toolbar").hidden = false;
  byId("work").hidden = false;
  byId("save").textContent = `Save ${name}`;
  const sheet = new Sheet(name);
  sheet.open();
  const steps = new Steps(sheet);

  byId("previous").onclick = () => steps.step(-1);
  byId("next").onclick = () => steps.step(1);
  byId("next-left").onclick = () => steps.nextLeft();
  byId("student").onchange = ({ target }) => steps.show(steps.list[target.selectedIndex]);
  byId("section").onchange = () => steps.filter();
  byId("lab").onchange = () => steps.filter();
  byId("add-comment").onclick = () => steps.view.addComment(null);
  byId("save").onclick = () => saveSheet(steps);
  byId("change-sheet").onclick = () => {
    tabStorage.write("sheet", null);
    location.reload();
  };
  addEventListener("keydown", (event) => onShortcut(steps, event));
  addEventListener("finished", () => steps.view.focusMarks());
  addEventListener("beforeunload", (event) => {
    if (sheet.isUnsaved()) event.preventDefault();
  });

  // The status takes a look at the whole class, which is too slow for every keystroke.
  const updateStatus = debounced(() => showStatus(steps));
  for (const type of ["input", "click", "keydown"]) addEventListener(type, updateStatus);
  storage.watch(([, , edited]) => {
    if (steps.view.work.student.names.includes(edited)) steps.view.draw();
    updateStatus();
  });
  showStatus(steps);
  steps.view.focusMarks();
}

const chosenSheet = tabStorage.read("sheet");
if (allWork.length === 0) byId("notices").textContent = "There are no students to mark.";
else if (chosenSheet) startMarking(chosenSheet);
else askForSheet(startMarking);
