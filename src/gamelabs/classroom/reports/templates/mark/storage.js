// What the browser keeps for this class. Nothing is cached, so that two tabs see the same.

import { allWork, labs, seed } from "./data.js";

const unstored = new Map(); // What the browser refused. It lasts until the page is closed.

function readItem(key, area = "localStorage") {
  if (unstored.has(key)) return structuredClone(unstored.get(key));
  try {
    return JSON.parse(window[area].getItem(key));
  } catch {
    return null;
  }
}

function writeItem(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

function itemKeys() {
  try {
    return [...new Set([...Object.keys(localStorage), ...unstored.keys()])];
  } catch {
    return [...unstored.keys()];
  }
}

/**
 * Returns the start of this class's keys. All local pages may share one storage, and two classes
 * may share a seed and labs. A regrade can add students and change files, and the page can move.
 * So a class is known by any student's file, or else by the page's path and any student.
 */
function classPrefix() {
  const key = `gamelabs-mark ${JSON.stringify([seed, labs.map((lab) => lab.name)])}`;
  const handedIn = allWork.filter((work) => work.handedIn);
  const files = new Set(handedIn.map((work) => work.student.ids[0] + work.version.slice(0, 7)));
  const ids = new Set(allWork.flatMap((work) => work.student.ids));
  const path = location.pathname;
  const hasSameFile = (other) => other.files.some((file) => files.has(file));
  const hasSamePath = (other) => other.path === path && other.ids.some((id) => ids.has(id));

  const classes = readItem(key) ?? [];
  let found = classes.find(hasSameFile) ?? classes.find(hasSamePath);
  if (!found) {
    found = {};
    classes.push(found);
  }
  Object.assign(found, { path, files: [...files], ids: [...ids] });
  writeItem(key, classes);
  return `${key} ${classes.indexOf(found)} `;
}

const prefix = classPrefix();

// A key is a list of strings. Writing null removes it.
export const storage = {
  read: (key) => readItem(prefix + JSON.stringify(key)),
  write: (key, value) => writeItem(prefix + JSON.stringify(key), value),
  keys: () =>
    itemKeys()
      .filter((key) => key.startsWith(prefix))
      .map((key) => JSON.parse(key.slice(prefix.length))),
  hasFailed: () => unstored.size > 0,

  /** Calls `listener` with each key that another tab writes for this class. */
  watch(listener) {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(prefix)) listener(JSON.parse(key.slice(prefix.length)));
    });
  },
};

// What this tab alone remembers across a reload.
export const tabStorage = {
  read: (key) => readItem(`tab ${prefix}${key}`, "sessionStorage"),
  write: (key, value) => writeItem(`tab ${prefix}${key}`, value, "sessionStorage"),
};
