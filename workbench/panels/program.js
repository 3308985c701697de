// Run and Play: a program on a screen, with a line to type its input in.
import { STILL_RUNNING } from "../page/bench.js";
import { element } from "../page/dom.js";
import { error } from "./feedback.js";
import { CHANGED_COURSE, newSeed, Screen } from "./screen.js";

const GAME = {
  job: "play",
  label: "The game",
  saying: "Playing…",
  waiting: "The game is waiting for you.",
  ended: "The game has ended.",
  failed: "Your code cannot do this yet.",
  edited: "This game runs your code as it was before your edit. Press Play to use the new code.",
};
const FILE = {
  job: "run",
  label: "What your program prints",
  saying: "Running…",
  waiting: "Your program is waiting for you.",
  ended: "Your program has ended.",
  failed: "Your program stopped with an error.",
  edited: "This is your code as it was before your edit. Press Run to use the new code.",
};
const SKIPS_GAME = "Run skips the game, because you have added lines after it. Play starts it.";

export const play = (bench) => begin(bench, GAME);
export const run = (bench) => begin(bench, FILE);

function begin(bench, words) {
  const request = { source: bench.editor.text, seed: newSeed(), typed: [] };
  const screen = new Screen({ role: "log", ariaLabel: words.label, tabIndex: 0 });
  const entry = element("input", { ariaLabel: "Your answer", autocapitalize: "off" });
  entry.setAttribute("autocomplete", "off");
  const form = element("form", { hidden: true }, entry, element("button", {}, "Enter"));

  async function advance() {
    let outcome = {};
    try {
      outcome = await screen.follow(bench, words.job, request, () => bench.say(STILL_RUNNING));
    } finally {
      form.hidden = !outcome.waiting;
    }
    if (outcome.skips_game && !outcome.waiting) bench.add(element("p", {}, SKIPS_GAME));
    if (outcome.error) bench.add(error(bench, outcome.error));
    bench.say(headline(outcome, words, screen.node.textContent));
    bench.sayWhenEdited(request.source, words.edited);
    if (outcome.waiting) entry.focus();
  }

  // As in a terminal, a line may be typed before it is asked for. It then waits for its turn.
  form.onsubmit = (event) => {
    event.preventDefault();
    const line = entry.value;
    entry.value = "";
    bench.whenFree(() => {
      if (form.hidden || !form.isConnected) return;
      request.typed.push(line);
      bench.run(words.saying, advance);
    });
  };
  bench.show(element("div", { className: "game" }, screen.node, form));
  return advance();
}

function headline({ error, strayed, waiting, farewell }, words, printed) {
  if (error) return words.failed;
  if (strayed) return CHANGED_COURSE;
  if (waiting) return words.waiting;
  return farewell || (printed ? words.ended : `${words.ended} It printed nothing.`);
}
