// Putting a file from the student's computer into the editor.
import { definitions } from "./outline.js";

const LARGEST = 1_000_000; // Bytes.

export function upload(bench, chooser) {
  const [file] = chooser.files;
  chooser.value = "";
  if (!file) return;
  bench.run("Reading your file…", async () => {
    if (file.size > LARGEST) return bench.say(`${file.name} is too big to be a lab.`);
    const data = [...new Uint8Array(await file.arrayBuffer())];
    const text = await bench.call("decode", { name: file.name, data });
    if (text === null || text.includes("\0") || text.startsWith("%PDF")) {
      return bench.say(`${file.name} is not a Python file.`);
    }
    if (!bench.work.adopt(file.name, text, doubt(bench.settings, file.name, text))) {
      bench.say("Your code is as it was.");
    }
  });
}

/** A warning, if the file has more of another lab's exercises than of this one's. */
function doubt({ lab, labs }, filename, text) {
  const defined = definitions(text).map(({ name }) => name);
  const exercises = JSON.parse(labs);
  const count = (each) => exercises[each].filter((name) => defined.includes(name)).length;
  const likeliest = Object.keys(exercises).reduce((a, b) => (count(b) > count(a) ? b : a), lab);
  return likeliest === lab
    ? ""
    : `${filename} looks like the lab ${likeliest}, and this is ${lab}.`;
}
