// Connects the buttons of workbench.html, and those in the lesson, to what they do.

import { markSyntaxErrors } from "../editor/syntax.js";
import { upload } from "../editor/upload.js";
import { chart } from "../panels/chart.js";
import { check } from "../panels/check.js";
import { examples } from "../panels/examples.js";
import { play, run } from "../panels/program.js";
import { Prompt } from "../panels/prompt.js";
import { Python } from "../python/python.js";
import { Bench } from "./bench.js";
import { offerScratch } from "./scratch.js";

const JOBS = {
  check: ["Checking…", check],
  run: ["Running…", run],
  examples: ["Trying the examples…", examples],
  play: ["Playing…", play],
  chart: ["Drawing…", chart],
};

const python = new Python();
let bench;
let prompt;

/** Gives Python a head start. If that fails, the first job tries again. */
export function warmUp() {
  python.start().catch(() => {});
}

/** `button` is the one that was pressed: an exercise's Write it, an example's Try it, or another. */
export function open(root, button) {
  const isFirst = !bench;
  if (isFirst) setUp(root);
  const { write, try: entries } = button.dataset;
  bench.lesson.dock(button, () => bench.setOpen(true));
  if (!entries || isFirst) bench.lesson.goTo(write ?? bench.nextExercise(), { follow: !entries });
  if (entries) prompt.send(JSON.parse(entries), button);
  else bench.showEditor();
}

function setUp(root) {
  const found = [...root.querySelectorAll("[data-part]")];
  const parts = Object.fromEntries(found.map((part) => [part.dataset.part, part]));
  python.callSeconds = Number(root.dataset.seconds);
  python.packages = root.dataset.packages;
  bench = new Bench(parts, root.dataset, python);
  prompt = new Prompt(bench, parts);
  markSyntaxErrors(bench);

  for (const [name, [saying, job]] of Object.entries(JOBS)) {
    if (parts[name]) parts[name].onclick = () => bench.start(saying, job);
  }
  bench.onEditor("check", parts.check.onclick);
  for (const work of bench.works) work.onReplaced = afterReplacing;
  parts.stop.onclick = () => python.stop();
  parts.download.onclick = () => bench.work.download();
  parts.reset.onclick = () => bench.busy || bench.work.reset();
  parts.upload.onclick = () => bench.busy || parts.file.click();
  parts.file.onchange = () => upload(bench, parts.file);
  parts.close.onclick = () => {
    bench.setOpen(false);
    parts.open.focus();
  };
  bench.say("Write your code, then press Check.");
  offerScratch(bench, parts);
  bench.warnOfDeletion();
  bench.startPython();
}

/** A restored version gets its score from a new check, since the checks may have changed. */
function afterReplacing(news, wantsScore) {
  bench.keepScore();
  bench.show();
  bench.say(news);
  if (wantsScore) bench.whenFree(() => bench.start("Checking…", () => check(bench, `${news} `)));
}
