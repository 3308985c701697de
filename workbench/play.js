// Playing the game. A worker cannot wait for typing, so after each entry the game is replayed
// from its start, with the same random numbers and every entry so far.
import { element } from "./dom.js";

const CHANGED_COURSE =
  "This game did not replay the same way, so its earlier turns have changed. " +
  "That happens when it depends on the clock.";

export async function play(bench) {
  const game = { ...bench.request(), seed: Math.floor(Math.random() * 2 ** 32), entries: [] };
  const screen = element("pre", { role: "log", ariaLabel: "The game", tabIndex: 0 });
  const entry = element("input", { ariaLabel: "Your answer", autocapitalize: "off" });
  entry.setAttribute("autocomplete", "off");
  const form = element("form", { hidden: true }, entry, element("button", {}, "Enter"));
  form.onsubmit = (event) => {
    event.preventDefault();
    bench.run("Playing…", () => {
      game.entries.push(entry.value);
      entry.value = "";
      return advance(bench, game, screen, form);
    });
  };
  bench.show(element("div", { className: "game" }, screen, form));
  await advance(bench, game, screen, form);
}

async function advance(bench, game, screen, form) {
  const before = screen.textContent;
  let printed = "";
  let outcome = {};
  const refresh = () => {
    const shown = screen.textContent;
    if (shown.startsWith(printed)) return;
    if (printed.startsWith(shown)) screen.append(printed.slice(shown.length));
    else screen.textContent = printed;
    screen.scrollTop = screen.scrollHeight;
  };
  const refreshing = setInterval(refresh, 100);
  try {
    outcome = await bench.python.call("play", game, (text) => (printed += text));
  } finally {
    clearInterval(refreshing);
    refresh();
    form.hidden = !outcome.waiting;
  }
  if (outcome.problem) bench.complain(outcome.problem);
  else if (!printed.startsWith(before)) bench.say(CHANGED_COURSE);
  else bench.say(outcome.waiting ? "The game is waiting for you." : "The game has ended.");
  if (outcome.waiting) form.elements[0].focus();
}
