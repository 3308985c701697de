// Drawing the student's chart with Graphviz, which is fetched only when it is first needed.
import { element } from "./dom.js";

const MOST_CHARACTERS = 10_000; // Graphviz runs on the page, which a huge chart would freeze.
const LOOK = {
  format: "svg",
  graphAttributes: { bgcolor: "transparent", ranksep: 0.3 },
  nodeAttributes: { fontname: "Helvetica", fontsize: 12, height: 0.4, margin: 0.04 },
  edgeAttributes: { fontname: "Helvetica", fontsize: 12 },
};

export async function chart(bench) {
  const { chart, chartText } = bench.settings;
  const request = { ...bench.request(), expressions: [chart, chartText].filter(Boolean) };
  const { values, problem } = await bench.python.call("evaluate", request);
  if (problem) return bench.complain(problem);
  const [dot, text = dot] = values;
  if (dot.length > MOST_CHARACTERS) return bench.complain("This chart is too big to draw.");
  const graphviz = await (await import("@viz-js/viz")).instance();
  // As an image, the drawing can hold no live link or script.
  const src = `data:image/svg+xml,${encodeURIComponent(graphviz.renderString(dot, LOOK))}`;
  bench.show(
    element("img", { className: "chart", src, alt: "Your chart. Its text follows." }),
    element("details", {}, element("summary", {}, "As text"), element("pre", {}, text)),
  );
  bench.say("This is the chart that your code describes.");
  bench.sayWhenEdited(request.source, "You have changed your code since it was drawn.");
}
