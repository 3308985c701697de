// Marking syntax errors in the editor, with the words that Check has for them.
import { element } from "../page/dom.js";
import { withCode } from "../panels/feedback.js";

export function markSyntaxErrors(bench) {
  const { python } = bench;
  const findErrors = async (source) => {
    if (!python.isReady) return []; // Typing must not start a download that has just failed.
    const errors = await bench.call("syntax", { source }).catch(() => []);
    return errors.map(({ parts, line }) => ({
      line,
      message: parts
        .map(({ text }) => element("p", {}, ...withCode(text.split("\n")[0])).textContent)
        .join("\n"),
    }));
  };
  for (const { editor } of bench.works) editor.findErrors = findErrors;
  python.addEventListener("ready", () => bench.editor.markErrors());
}
