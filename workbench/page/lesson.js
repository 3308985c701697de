// The page's own text, which on a wide screen stays beside the editor and follows the student.
import { definitions } from "../editor/outline.js";

export class Lesson {
  #bench;
  #sections = new Map(); // By exercise.
  #atCursor;

  constructor(bench) {
    this.#bench = bench;
    for (const button of document.querySelectorAll("[data-write]")) {
      this.#sections.set(button.dataset.write, button.closest("section"));
    }
    bench.onEditor("cursor", () => {
      const before = this.#atCursor;
      this.#atCursor = this.nameAtCursor();
      if (this.#atCursor !== before) this.show(this.#atCursor);
    });
  }

  get #editor() {
    return this.#bench.editor;
  }

  /** Keeps `anchor` where it is on the screen, while `change` lays the page out anew. */
  dock(anchor, change) {
    const before = anchor.getBoundingClientRect().top;
    change();
    scrollBy({ top: anchor.getBoundingClientRect().top - before, behavior: "instant" });
  }

  firstUnwritten() {
    const names = [...this.#sections.keys()];
    return names.find((name) => this.#definition(name)?.gap) ?? names[0];
  }

  /** Puts the cursor where an exercise is to be written. The text stays, unless it is to `follow`. */
  goTo(name, { follow = true } = {}) {
    const { line, gap } =
      this.#definition(name) ?? definitions(this.#editor.text).find((d) => d.gap) ?? {};
    if (line) this.#editor.goToLine(gap?.line ?? line, gap?.text);
    this.#atCursor = this.nameAtCursor();
    if (follow) this.show(name);
  }

  show(name) {
    const section = this.#sections.get(name);
    if (!section) return;
    for (const each of this.#sections.values()) each.classList.toggle("current", each === section);
    const isBeside =
      getComputedStyle(document.querySelector("[data-part=bench]")).position === "fixed";
    if (isBeside) section.scrollIntoView({ block: "start", behavior: "instant" });
  }

  #definition(name) {
    return definitions(this.#editor.text).findLast((each) => each.name === name);
  }

  nameAtCursor() {
    const { text, cursorLine } = this.#editor;
    return definitions(text).findLast(({ line }) => line <= cursorLine)?.name;
  }
}
