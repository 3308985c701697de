import { autocompletion, insertBracket } from "@codemirror/autocomplete";
import { indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { linter, lintGutter } from "@codemirror/lint";
import { Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { indentation } from "./indentation.js";

const PAUSE = 900; // Milliseconds without typing, before syntax errors are looked for.

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--purple)" },
  { tag: tags.string, color: "var(--green)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--orange)" },
  {
    tag: tags.function(tags.definition(tags.variableName)),
    color: "var(--blue)",
    fontWeight: "bold",
  },
  { tag: tags.comment, color: "var(--color-foreground-secondary)", fontStyle: "italic" },
]);

const lookAgain = StateEffect.define();
const setStep = StateEffect.define();
const stepLine = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setStep))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

// Left alone, CodeMirror would put a bracket or a quote round the selection, and not in its place.
const typingReplaces = EditorView.inputHandler.of((view, from, to, text) => {
  if (from === to || view.composing || !/^[([{"']$/.test(text)) return false;
  view.dispatch(view.state.replaceSelection(""), { userEvent: "input.type" });
  view.dispatch(insertBracket(view.state, text) ?? view.state.replaceSelection(text));
  return true;
});

// The rest of a wrapped line hangs further in. At the margin it would seem to end the block.
const hangingIndent = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const marks = [];
  for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { from, text } = doc.lineAt(at);
    if (text.includes("\t")) continue; // Its tab stops would move.
    const style = `--hang: ${Math.min(text.search(/[^ ]|$/) + 2, 22)}ch`;
    marks.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(marks);
});

/**
 * Fires "check" on Ctrl+Enter, "cursor" when the student has moved it, and "change" after every
 * edit. That has the text from `before`, and how many characters were `removed` and `added`.
 */
export class Editor extends EventTarget {
  /** Takes the text, and gives a promise of each error's `line` and `message`. */
  findErrors = async () => [];
  #view;

  constructor(label, text) {
    super();
    const needsRefresh = ({ transactions }) =>
      transactions.some(({ effects }) => effects.some((effect) => effect.is(lookAgain)));
    const extensions = [
      basicSetup,
      python(),
      Prec.high(typingReplaces),
      indentation,
      indentUnit.of("    "),
      autocompletion({ activateOnTyping: false }), // Or Enter would accept one unasked.
      linter(({ state }) => this.#diagnostics(state.doc), { delay: PAUSE, needsRefresh }),
      lintGutter(),
      stepLine,
      EditorView.lineWrapping,
      hangingIndent,
      syntaxHighlighting(colours),
      Prec.high(keymap.of([{ key: "Mod-Enter", run: () => this.#fire("check") }])),
      keymap.of([indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => this.#announce(update)),
    ];
    this.#view = new EditorView({ doc: text, extensions });
  }

  showIn(parent) {
    parent.replaceChildren(this.#view.dom);
    this.#centre(lineOf(this.#view.state.doc, this.cursorLine));
    this.markErrors();
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Replaces everything, as one step that can be undone. */
  set text(insert) {
    const { doc, selection } = this.#view.state;
    const replacement = this.#view.state.toText(insert);
    this.#view.dispatch({
      changes: { from: 0, to: doc.length, insert: replacement },
      selection: { anchor: Math.min(selection.main.head, replacement.length) },
      annotations: isolateHistory.of("full"),
    });
  }

  get cursorLine() {
    const { doc, selection } = this.#view.state;
    return doc.lineAt(selection.main.head).number;
  }

  focus() {
    this.#view.focus();
  }

  markErrors() {
    this.#view.dispatch({ effects: lookAgain.of(null) });
  }

  /** Puts the cursor at a line's end, or selects `text` in it so that typing replaces that. */
  goToLine(number, text = "") {
    const line = lineOf(this.#view.state.doc, number);
    const anchor = line.from + line.text.lastIndexOf(text);
    this.#view.dispatch({ selection: { anchor, head: anchor + text.length } });
    this.#centre(line);
  }

  /** Marks the line of a step. Without a number, it clears the mark. */
  markStep(number) {
    const line = number && lineOf(this.#view.state.doc, number);
    const mark = Decoration.line({ class: "cm-stepLine" });
    this.#view.dispatch({ effects: setStep.of(Decoration.set(line ? mark.range(line.from) : [])) });
    if (line) this.#centre(line, { onlyIfHidden: true });
  }

  /** Scrolls the editor alone. CodeMirror's own way would move the page too, under its header. */
  #centre({ from }, { onlyIfHidden = false } = {}) {
    const view = this.#view;
    const scroll = () => {
      const { top, bottom } = view.lineBlockAt(from);
      const { scrollTop, clientHeight } = view.scrollDOM;
      const isInView = top >= scrollTop + 40 && bottom <= scrollTop + clientHeight - 40;
      if (!(onlyIfHidden && isInView)) view.scrollDOM.scrollTop = (top + bottom - clientHeight) / 2;
    };
    scroll();
    // The heights of wrapped lines are only estimates until those lines have been drawn.
    requestAnimationFrame(() => requestAnimationFrame(scroll));
  }

  #announce({ docChanged, selectionSet, changes, startState, transactions }) {
    const isUsers = (kind) => transactions.some((each) => each.isUserEvent(kind));
    if (docChanged) {
      const edit = { before: startState.doc.toString(), removed: 0, added: 0 };
      changes.iterChangedRanges((from, to, newFrom, newTo) => {
        edit.removed += to - from;
        edit.added += newTo - newFrom;
      });
      this.#fire("change", edit);
    }
    if (selectionSet && (isUsers("select") || isUsers("input"))) this.#fire("cursor");
  }

  #fire(name, details = {}) {
    return this.dispatchEvent(Object.assign(new Event(name), details));
  }

  async #diagnostics(doc) {
    return (await this.findErrors(doc.toString())).map(({ line, message }) => {
      const { text, from, to } = lineOf(doc, line);
      return { from: from + Math.max(text.search(/\S/), 0), to, message, severity: "error" };
    });
  }
}

function lineOf(doc, number) {
  return doc.line(Math.max(1, Math.min(number, doc.lines)));
}
