// Keeping the student's code safe: saving it, sharing it between tabs, and replacing it.
import { button, download, element } from "./dom.js";
import { Editor } from "./editor.js";
import { Store, Unreadable } from "./storage.js";

const SITE = new URL("../..", import.meta.url).pathname;
const NO_STORAGE = "Not saved: this browser's storage is full or blocked. Download your work.";
const UNREADABLE =
  "Not saved: this browser holds work in a format that this page cannot read, and it is left as " +
  "it is. Reload the page, or press Reset to move it to the earlier versions.";

export class Work {
  #parts;
  #stub;
  #store;
  #saved; // The code that storage is known to hold.
  #downloaded;

  constructor(parts, lab, stub) {
    this.#parts = parts;
    this.#stub = stub;
    this.#store = new Store(`gamelabs:${SITE}:${lab}`);
    this.filename = `${lab}.py`;
    this.#saved = stub;
    this.#useStorage(() => (this.#saved = this.#store.load() ?? stub));
    this.editor = new Editor(parts.editor, `Your code, ${this.filename}`, this.#saved);
    this.editor.addEventListener("change", () => this.editor.text !== this.#saved && this.#save());
    addEventListener("storage", (event) => this.#followOtherTab(event));
    addEventListener("beforeunload", (event) => this.#atRisk() && event.preventDefault());
  }

  download() {
    download(this.filename, this.editor.text);
    this.#downloaded = this.editor.text;
  }

  reset() {
    if (!confirm("Start this lab again? Your code will be kept under Earlier versions.")) return;
    this.#useStorage(() => this.#store.rescueUnreadable());
    this.#replace(this.#stub, "before a reset");
  }

  /** Puts the text of `name` in the editor, asking first if there is work in it. */
  adopt(name, text) {
    const question = `Replace your code with ${name}? It will be kept under Earlier versions.`;
    if (this.#wouldLose(text) && !confirm(question)) return false;
    return this.#replace(text, `replaced by ${name}`);
  }

  #replace(text, reason) {
    const keep = () => this.#store.setAside(this.editor.text, reason);
    const question = "This browser cannot keep a copy of your code. Replace it all the same?";
    if (this.#wouldLose(text) && !this.#useStorage(keep) && !confirm(question)) return false;
    this.editor.text = text;
    this.#save();
    return true;
  }

  #wouldLose(replacement) {
    return ![this.#stub, replacement].includes(this.editor.text);
  }

  #atRisk() {
    return ![this.#saved, this.#downloaded].includes(this.editor.text);
  }

  #save() {
    const text = this.editor.text;
    if (this.#useStorage(() => this.#store.save(text))) this.#saved = text;
  }

  #followOtherTab({ key }) {
    if (key !== null && !key.startsWith(this.#store.key)) return;
    if (this.editor.text !== this.#saved) return; // The next save will keep both versions.
    this.#useStorage(() => {
      const source = this.#store.load();
      if (source === null) return this.#store.save(this.editor.text); // Storage was emptied.
      this.#saved = source;
      if (source !== this.editor.text) this.editor.text = source;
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
    this.#listEarlier();
    return !problem;
  }

  #listEarlier() {
    let versions = [];
    try {
      versions = this.#store.earlier();
    } catch {
      // Storage is blocked, which the student has been told.
    }
    this.#parts.earlier.hidden = versions.length === 0;
    this.#parts.earlier.lastChild.replaceChildren(...versions.map((each) => this.#row(each)));
  }

  #row({ source, date, reason, remove }) {
    const discard = () => {
      if (!confirm("Delete this version for good?")) return;
      remove();
      this.#listEarlier();
    };
    return element(
      "li",
      {},
      element("span", {}, `${new Date(date).toLocaleString()}, ${reason}`),
      button("Restore", () => this.adopt("an earlier version", source)),
      button("Download", () => download(this.filename, source)),
      button("Delete", discard),
    );
  }
}
