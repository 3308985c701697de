// Drawing the student's chart with Graphviz, which is fetched only when it is first needed.
import { element } from "../page/dom.js";
import { graded } from "../python/grading.js";
import { error } from "./feedback.js";

const MOST_CHARACTERS = 10_000; // Graphviz runs on the page, which a huge chart would freeze.
const LOOK = {
  graphAttributes: { bgcolor: "transparent", ranksep: 0.3 },
  nodeAttributes: { fontname: "Helvetica", fontsize: 12, height: 0.4, margin: 0.04 },
  edgeAttributes: { fontname: "Helvetica", fontsize: 12 },
};
const PATH_COLOUR = "#d9480f";

/** The boxes on a line such as `a -> b -> c` of a check's message. */
export function pathIn(message) {
  return /^ +(\S.* -> .*)$/m.exec(message)?.[1].split(" -> ");
}

export async function chart(bench) {
  const { chart, chartText } = bench.settings;
  const source = bench.editor.text;
  const expressions = [chart, chartText].filter(Boolean);
  const { values, error: raised, names } = await bench.call("chart", { source, expressions });
  const { errors, exercises } = await graded(bench, "check", { source });
  const wrong = exercises.find(({ name, status }) => names.includes(name) && status !== "passed");
  const [dot, text = dot] = values;
  const path = wrong && pathIn(wrong.message);
  const problems = errors.length ? errors : [wrong ?? raised].filter(Boolean);
  const told = problems.map((each) => error(bench, each));
  if (dot === undefined || dot.length > MOST_CHARACTERS) {
    bench.show(...told);
    bench.say(dot ? "This chart is too big to draw." : "There is no chart to draw yet.");
  } else {
    const asText = element(
      "details",
      {},
      element("summary", {}, "As text"),
      element("pre", {}, text),
    );
    bench.show(await drawing(dot, path ?? []), ...told, asText);
    const marked = path ? " The thick path is the one that went wrong." : "";
    bench.say(`This is the chart that your code describes.${marked}`);
  }
  bench.sayWhenEdited(source, "You have changed your code since it was drawn.");
}

async function drawing(dot, path) {
  const graphviz = await (await import("@viz-js/viz")).instance();
  const svg = graphviz.renderSVGElement(dot, LOOK);
  const taken = [...path, ...path.slice(1).map((box, index) => `${path[index]}->${box}`)];
  for (const group of svg.querySelectorAll(".node, .edge")) {
    if (!taken.includes(group.querySelector("title").textContent)) continue;
    group.classList.add("taken");
    for (const shape of group.querySelectorAll("path, polygon, ellipse")) {
      Object.assign(shape.style, { stroke: PATH_COLOUR, strokeWidth: 3 });
      if (shape.matches(".edge polygon")) shape.style.fill = PATH_COLOUR; // The arrow's head.
    }
  }
  // As an image, the drawing can hold no live link or script.
  const src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  return element("img", { className: "chart", src, alt: "Your chart. Its text follows." });
}
