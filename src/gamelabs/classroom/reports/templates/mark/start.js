// Choosing the sheet to work in. None is the default, or two markers would save under one name.

import { sheets } from "./data.js";
import { button, byId, element } from "./dom.js";
import { Sheet } from "./sheet.js";
import { storage } from "./storage.js";

/** Whether a browser would download the sheet under exactly this name. */
const canSaveAs = (name) => /^[^.\s][^\\/:*?"<>|~\p{C}]*\.csv$/iu.test(name);

function knownSheets() {
  const local = storage.keys().filter(([kind]) => kind === "edit");
  return [...new Set([...sheets.map((sheet) => sheet.name), ...local.map(([, name]) => name)])];
}

function knownSheetItem(name, choose) {
  if (!canSaveAs(name)) return element("li", {}, `${name} (can only be read here)`);
  const note = new Sheet(name).isUnsaved() && " has unsaved work in this browser";
  const choice = button(name, () => choose(name));
  return element("li", {}, choice, note);
}

/** Asks for a sheet, and calls `choose` with its name. */
export function askForSheet(choose) {
  const known = knownSheets();
  if (known.length > 0) {
    const list = element("ul", {}, ...known.map((name) => knownSheetItem(name, choose)));
    byId("known-sheets").append(element("h2", {}, "Or continue a sheet of yours"), list);
  }
  byId("new-sheet").addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = byId("marker").value.normalize("NFKC").toLowerCase();
    const words = typed.replace(/^marks-|\.csv$/g, "").match(/[\p{L}\p{M}\p{N}]+/gu);
    const name = `marks-${words?.join("-")}.csv`;
    const taken = knownSheets().find((other) => other.toLowerCase().split("/").at(-1) === name);
    const error = byId("name-error");
    if (!words) error.textContent = "Use some letters or digits.";
    else if (taken) error.textContent = `${taken} exists. Continue it below, or use another name.`;
    else choose(name);
  });
  byId("start").hidden = false;
  byId("marker").focus();
}
