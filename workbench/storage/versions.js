// The list of earlier versions, each with a preview.
import { button, download, element } from "../page/dom.js";

export function when({ date }) {
  return new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

export function deletionInWords(version) {
  return `Much of your code was deleted on ${when(version)}. It is under Earlier versions.`;
}

/** `work` has the `editor` and the `filename`. */
export function versionRow(work, version, { restore, discard }) {
  const { source, reason, score, max_score } = version;
  const preview = element("pre", { hidden: true, tabIndex: 0, ariaLabel: "The earlier version" });
  const legend = element("p", { hidden: true });
  const toggle = button("Preview", () => {
    toggle.ariaExpanded = preview.hidden;
    legend.hidden = preview.hidden = !preview.hidden;
    preview.replaceChildren(...compared(source, work.editor.text));
    const first = preview.querySelector("mark");
    legend.textContent = first
      ? "The marked lines are not in your code now."
      : "Every line of this version is in your code now.";
    preview.scrollTop = (first?.offsetTop ?? 0) - 40;
    legend.parentElement.scrollIntoView({ block: "nearest" });
  });
  toggle.ariaExpanded = false;
  const scored = score === undefined ? "" : element("b", {}, ` ${score} of ${max_score}`);
  return element(
    "li",
    {},
    element("span", {}, `${when(version)}, ${reason}${scored && ":"}`, scored),
    toggle,
    button("Restore", restore),
    button("Download", () => download(work.filename, source)),
    button("Delete", discard),
    legend,
    preview,
  );
}

function compared(source, current) {
  const known = new Set(current.split("\n"));
  const shown = (line) => (known.has(line) || !line.trim() ? line : element("mark", {}, line));
  return source.split("\n").flatMap((line) => [shown(line), "\n"]);
}
