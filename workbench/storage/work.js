// Keeping the student's code safe: saving it, sharing it between tabs, and replacing it.

import { Editor } from "../editor/editor.js";
import { download } from "../page/dom.js";
import { storageKey } from "../page/site.js";
import { Store, Unreadable } from "./storage.js";
import { versionRow, when } from "./versions.js";

const LARGE = 80; // Characters. A deletion of so many, or of half the code, is a large one.
const NO_STORAGE = "Not saved: this browser's storage is full or blocked. Download your work.";
const UNREADABLE =
  "Not saved: this browser holds work in a format that this page cannot read, and it is left as " +
  "it is. Reload the page, or press Reset to move it to the earlier versions.";

export class Work {
  /** Is told, in a sentence, that other code has taken the place of the student's. */
  onReplaced = () => {};
  #parts;
  #stub;
  #store;
  #saved; // The code that storage is known to hold.
  #downloaded;
  #deleting = null; // The code from before a run of deletions, and how much of it has gone.
  #owed = null; // Code from before a large deletion. Nothing is saved until it has been kept.
  #isReplacing = false;

  constructor(parts, lab, stub) {
    this.#parts = parts;
    this.#stub = stub;
    this.#store = new Store(storageKey(lab), () => this.#listEarlier());
    this.filename = `${lab}.py`;
    this.#saved = stub;
    this.#useStorage(() => (this.#saved = this.#store.load() ?? stub));
    this.editor = new Editor(parts.editor, `Your code, ${this.filename}`, this.#saved);
    this.editor.addEventListener("change", (edit) => this.#isReplacing || this.#onEdit(edit));
    this.#listEarlier();
    addEventListener("storage", (event) => this.#followOtherTab(event));
    addEventListener("beforeunload", (event) => this.#atRisk() && event.preventDefault());
  }

  /** What to say on opening, if most of the code was deleted and has not come back. */
  warning() {
    const [newest] = this.#earlier();
    if (newest?.kind !== "deletion" || this.editor.text.length * 2 > newest.source.length) return;
    this.#parts.earlier.open = true;
    return `Most of your code was deleted on ${when(newest)}. It is under Earlier versions.`;
  }

  download() {
    download(this.filename, this.editor.text);
    this.#downloaded = this.editor.text;
  }

  reset() {
    if (!confirm("Start this lab again? Your code will be kept under Earlier versions.")) return;
    this.#useStorage(() => this.#store.rescueUnreadable());
    this.#replace(this.#stub, "before a reset", "You are back at the start of this lab.");
  }

  /** Puts a file's text in the editor. It asks first if there is work in it, or a `doubt`. */
  adopt(name, text, doubt = "") {
    const question = `${doubt} Replace your code with ${name}? It will be kept under Earlier versions.`;
    if ((doubt || this.#wouldLose(text)) && !confirm(question.trim())) return false;
    return this.#replace(text, `replaced by ${name}`, `${name} is in the editor.`);
  }

  keepChecked(source, result) {
    const { score, max_score } = result ?? {};
    if (source === this.#stub) return;
    try {
      this.#store.setAside(source, { kind: "check", reason: "checked", score, max_score });
    } catch {
      // Storage is full or blocked. If that endangers the code itself, the student has been told.
    }
  }

  #restore(version) {
    const news = `The version of ${when(version)} is in the editor.`;
    const kept = this.#wouldLose(version.source) ? " The code that was there is kept too." : "";
    this.#replace(version.source, "replaced by an earlier version", news + kept);
  }

  #replace(text, reason, news) {
    const keep = () => this.#store.setAside(this.editor.text, { reason });
    const question = "This browser cannot keep a copy of your code. Replace it all the same?";
    if (this.#wouldLose(text) && !this.#useStorage(keep) && !confirm(question)) return false;
    this.#setText(text);
    this.#save();
    this.onReplaced(news);
    return true;
  }

  #setText(text) {
    this.#isReplacing = true;
    this.editor.text = text;
    this.#isReplacing = false;
    this.#deleting = null;
  }

  #onEdit({ before, removed, added }) {
    this.#deleting ??= { source: before, removed: 0, isKept: before === this.#stub };
    const run = this.#deleting;
    run.removed += removed;
    if (!run.isKept && removed && run.removed >= Math.min(LARGE, run.source.length / 2)) {
      this.#owed ??= run.source;
      run.isKept = true;
    }
    if (added) this.#deleting = null;
    if (this.editor.text === this.#owed) this.#owed = null; // The deletion has been undone.
    this.#save();
  }

  #wouldLose(replacement) {
    return ![this.#stub, replacement].includes(this.editor.text);
  }

  #atRisk() {
    return ![this.#saved, this.#downloaded].includes(this.editor.text);
  }

  #save() {
    const text = this.editor.text;
    const save = () => {
      if (this.#owed !== null) {
        this.#store.setAside(this.#owed, { kind: "deletion", reason: "before a large deletion" });
        this.#owed = null;
      }
      this.#store.save(text);
    };
    if (this.#useStorage(save)) this.#saved = text;
  }

  #followOtherTab({ key }) {
    if (key !== null && !key.startsWith(this.#store.key)) return;
    if (key !== this.#store.key) this.#listEarlier();
    if (this.editor.text !== this.#saved) return; // The next save will keep both versions.
    this.#useStorage(() => {
      const source = this.#store.load();
      if (source === null) return this.#store.save(this.editor.text); // Storage was emptied.
      this.#saved = source;
      if (source !== this.editor.text) this.#setText(source);
    });
  }

  /** Runs `action`, tells the student whether their work is being saved, and returns that. */
  #useStorage(action) {
    let problem = "";
    try {
      action();
    } catch (error) {
      problem = error instanceof Unreadable ? UNREADABLE : NO_STORAGE;
    }
    const message = problem || "Saved in this browser.";
    if (this.#parts.saved.textContent !== message) this.#parts.saved.textContent = message;
    this.#parts.saved.classList.toggle("problem", Boolean(problem));
    return !problem;
  }

  #earlier() {
    try {
      return this.#store.earlier();
    } catch {
      return []; // Storage is blocked, which the student has been told.
    }
  }

  #listEarlier() {
    const rows = this.#earlier().map((version) => {
      const discard = () => {
        if (!confirm("Delete this version for good?")) return;
        version.remove();
        this.#listEarlier();
      };
      return versionRow(this, version, { restore: () => this.#restore(version), discard });
    });
    this.#parts.earlier.hidden = rows.length === 0;
    this.#parts.earlier.lastChild.replaceChildren(...rows);
  }
}
