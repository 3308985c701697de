// Keeping the student's code safe: saving it, sharing it between tabs, and replacing it.

import { Editor } from "../editor/editor.js";
import { defines } from "../editor/outline.js";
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
  /** Is told that other code is in the editor: a sentence, and whether it should get a score. */
  onReplaced = () => {};
  #parts;
  #start;
  #onReset;
  #isShown = false;
  #problem = ""; // Why the code is not being saved.
  #store;
  #saved; // The code that storage is known to hold.
  #downloaded;
  #deleting = null; // The code from before a run of deletions, and how much of it has gone.
  #owed = null; // Code from before a large deletion. Nothing is saved until it has been kept.
  #isReplacing = false;

  /**
   * `name` is its key in storage, and `start` gives the code that it begins with. `onReset` has
   * the `question` before a reset, and the `news` after it.
   */
  constructor(parts, { name, filename, start, onReset }) {
    this.#parts = parts;
    this.#start = start;
    this.#onReset = onReset;
    this.#store = new Store(storageKey(name), () => this.#listEarlier());
    this.filename = filename;
    this.#saved = start();
    this.#useStorage(() => (this.#saved = this.#store.load() ?? this.#saved));
    this.editor = new Editor(`Your code, ${this.filename}`, this.#saved);
    this.editor.addEventListener("change", (edit) => this.#isReplacing || this.#onEdit(edit));
    addEventListener("storage", (event) => this.#followOtherTab(event));
    addEventListener("beforeunload", (event) => this.#atRisk() && event.preventDefault());
  }

  /** Takes the editor's place and the parts under it, until `hide` is called. */
  show() {
    this.#isShown = true;
    if (!this.#store.isUsed && this.editor.text === this.#saved) {
      this.#saved = this.#start();
      if (this.#saved !== this.editor.text) this.#setText(this.#saved);
    }
    this.editor.showIn(this.#parts.editor);
    this.#listEarlier();
    this.#showProblem();
  }

  hide() {
    this.#isShown = false;
  }

  /** The version from before a deletion, if most of the code or one of `names` is still gone. */
  deleted(names) {
    const { text } = this.editor;
    const lacking = names.filter((name) => !defines(text, name));
    return this.#earlier().find(({ kind, source }, index) => {
      const isHalved = index === 0 && text.length * 2 <= source.length;
      return kind === "deletion" && (isHalved || lacking.some((name) => defines(source, name)));
    });
  }

  download() {
    download(this.filename, this.editor.text);
    this.#downloaded = this.editor.text;
  }

  reset() {
    if (!confirm(`${this.#onReset.question} Your code will be kept under Earlier versions.`))
      return;
    this.#useStorage(() => this.#store.rescueUnreadable());
    this.#replace(this.#start(), "before a reset", this.#onReset.news);
  }

  /** Puts a file's text in the editor. It asks first if there is work in it, or a `doubt`. */
  adopt(name, text, doubt = "") {
    const question = `${doubt} Replace your code with ${name}? It will be kept under Earlier versions.`;
    if ((doubt || this.#wouldLose(text)) && !confirm(question.trim())) return false;
    return this.#replace(text, `replaced by ${name}`, `${name} is in the editor.`);
  }

  keepChecked(source, result) {
    const { score, max_score } = result ?? {};
    if (source === this.#start()) return;
    try {
      this.#store.setAside(source, { kind: "check", reason: "checked", score, max_score });
    } catch {
      // Storage is full or blocked. If that endangers the code itself, the student has been told.
    }
  }

  restore(version) {
    const news = `The version of ${when(version)} is in the editor.`;
    const kept = this.#wouldLose(version.source) ? " The code that was there is kept too." : "";
    const isScored = this.#earlier().some(({ score }) => score !== undefined);
    this.#replace(version.source, "replaced by an earlier version", news + kept, isScored);
  }

  #replace(text, reason, news, wantsScore = false) {
    const keep = () => this.#store.setAside(this.editor.text, { reason });
    const question = "This browser cannot keep a copy of your code. Replace it all the same?";
    if (this.#wouldLose(text) && !this.#useStorage(keep) && !confirm(question)) return false;
    this.#setText(text);
    this.#save();
    this.onReplaced(news, wantsScore);
    return true;
  }

  #setText(text) {
    this.#isReplacing = true;
    this.editor.text = text;
    this.#isReplacing = false;
    this.#deleting = null;
  }

  #onEdit({ before, removed, added }) {
    this.#deleting ??= { source: before, removed: 0, isKept: before === this.#start() };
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
    return ![this.#start(), replacement].includes(this.editor.text);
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
    if (key === null || key.startsWith(`${this.#store.key}:earlier:`)) this.#listEarlier();
    if (key !== this.#store.key && (key !== null || !this.#store.isUsed)) return;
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
    try {
      action();
      this.#problem = "";
    } catch (error) {
      this.#problem = error instanceof Unreadable ? UNREADABLE : NO_STORAGE;
    }
    this.#showProblem();
    return !this.#problem;
  }

  #showProblem() {
    if (!this.#isShown) return;
    const message = this.#problem || "Saved in this browser.";
    if (this.#parts.saved.textContent !== message) this.#parts.saved.textContent = message;
    this.#parts.saved.classList.toggle("problem", Boolean(this.#problem));
  }

  #earlier() {
    try {
      return this.#store.earlier();
    } catch {
      return []; // Storage is blocked, which the student has been told.
    }
  }

  #listEarlier() {
    if (!this.#isShown) return;
    const rows = this.#earlier().map((version) => {
      const discard = () => {
        if (!confirm("Delete this version for good?")) return;
        version.remove();
        this.#listEarlier();
      };
      return versionRow(this, version, { restore: () => this.restore(version), discard });
    });
    this.#parts.earlier.hidden = rows.length === 0;
    this.#parts.earlier.lastChild.replaceChildren(...rows);
  }
}
