// The marker's sheet: its stored rows, and the edits that this browser holds.
//
// An edit replaces all the sheet's rows for one name and lab, so it can never double a row. Each
// has its own key in the storage, so tabs do not overwrite each other. It holds:
//
// rows     The rows now. A removed one stays as a blank, so that the others keep their places.
// base     The hash of those rows as last saved, or else as stored.
// against  The hash of the whole stored sheet that the marker saw.

import { sheets, students } from "./data.js";
import { hashRows, isFilled, toCsv } from "./rows.js";
import { storage } from "./storage.js";

const pairKey = (name, lab) => JSON.stringify([name, lab]);
const classNames = new Set(students.flatMap((student) => student.names));
const storedByPair = new Map();
for (const { name, rows } of sheets) {
  for (const row of rows) {
    const key = pairKey(row.student, row.lab);
    if (!storedByPair.has(key)) storedByPair.set(key, []);
    storedByPair.get(key).push({ ...row, sheet: name });
  }
}

export class Sheet {
  constructor(name) {
    this.name = name;
    this.stored = sheets.find((stored) => stored.name === name)?.rows ?? [];
    this.hash = hashRows(this.stored);
  }

  /** Notes which stored sheet is the newest, and forgets the edits that it has taken in. */
  open() {
    const time = Date.parse(document.lastModified);
    const newest = storage.read(["newest", this.name]);
    if (newest?.time > time) return;
    storage.write(["newest", this.name], { time, hash: this.hash });
    // If the sheet now stored is one that this browser saved, nobody else has changed it.
    const isOurs = newest?.hash !== this.hash && this.savedHashes().includes(this.hash);
    for (const { name, lab, rows, base, against } of this.edits()) {
      const isStored = base === hashRows(rows) && base === hashRows(this.storedRows(name, lab));
      if (isStored && against !== this.hash) this.discard(name, lab);
      else if (isOurs) this.writeEdit(name, lab, { rows, base, against: this.hash });
    }
  }

  /** Whether this browser has seen a newer page, in which the stored sheet is different. */
  isStale() {
    return (storage.read(["newest", this.name])?.hash ?? this.hash) !== this.hash;
  }

  storedRows(name, lab) {
    return (storedByPair.get(pairKey(name, lab)) ?? []).filter((row) => row.sheet === this.name);
  }

  otherSheetsRows(name, lab) {
    return (storedByPair.get(pairKey(name, lab)) ?? []).filter((row) => row.sheet !== this.name);
  }

  rows(name, lab) {
    return this.readEdit(name, lab)?.rows ?? this.storedRows(name, lab);
  }

  readEdit(name, lab) {
    return storage.read(["edit", this.name, name, lab]);
  }

  writeEdit(name, lab, edit) {
    storage.write(["edit", this.name, name, lab], edit);
  }

  /** Returns every edit, with its name and lab. */
  edits() {
    const keys = storage.keys().filter(([kind, sheet]) => kind === "edit" && sheet === this.name);
    return keys.map(([, , name, lab]) => ({ name, lab, ...this.readEdit(name, lab) }));
  }

  /** Changes the row at `index`, or adds one if there is none. Returns the row's index. */
  put(row, index) {
    const { student: name, lab } = row;
    const stored = this.storedRows(name, lab);
    const edit = this.readEdit(name, lab) ?? { rows: stored, base: hashRows(stored) };
    const place = Math.min(index ?? edit.rows.length, edit.rows.length);
    const { points, comment, line, criterion, version } = row;
    edit.rows[place] = { student: name, lab, points, comment, line, criterion, version };
    if (!this.hasConflict(name, lab)) edit.against = this.hash;
    this.writeEdit(name, lab, edit);
    return place;
  }

  /** Whether someone else has changed the stored rows that an edit would replace. */
  hasConflict(name, lab) {
    const edit = this.readEdit(name, lab);
    if (!edit || edit.against === this.hash) return false;
    return ![edit.base, hashRows(edit.rows)].includes(hashRows(this.storedRows(name, lab)));
  }

  /** Settles a conflict in favour of the edit. */
  keep(name, lab) {
    const base = hashRows(this.storedRows(name, lab));
    this.writeEdit(name, lab, { rows: this.rows(name, lab), base, against: this.hash });
  }

  discard(name, lab) {
    this.writeEdit(name, lab, null);
  }

  savedHashes() {
    return storage.read(["saved", this.name]) ?? [];
  }

  isUnsaved() {
    const isChanged = (edit) => classNames.has(edit.name) && edit.base !== hashRows(edit.rows);
    return this.edits().some(isChanged);
  }

  /** Returns the edits for names that are no longer in the class, which `grade` would refuse. */
  strayEdits() {
    return this.edits().filter((edit) => !classNames.has(edit.name) && edit.rows.some(isFilled));
  }

  /** Returns the whole sheet as CSV, and counts it as saved. */
  save() {
    const edits = this.edits().filter((edit) => classNames.has(edit.name));
    const edited = new Set(edits.map((edit) => pairKey(edit.name, edit.lab)));
    const untouched = this.stored.filter((row) => !edited.has(pairKey(row.student, row.lab)));
    edits.sort((a, b) => a.name.localeCompare(b.name) || a.lab.localeCompare(b.lab));
    const all = [...untouched, ...edits.flatMap((edit) => edit.rows)];
    for (const { name, lab, rows, base } of edits) {
      const saved = hashRows(rows);
      if (saved !== base) this.writeEdit(name, lab, { rows, base: saved, against: this.hash });
    }
    storage.write(["saved", this.name], [...this.savedHashes(), hashRows(all)]);
    return toCsv(all);
  }
}
