"""The `labs` directive: a table of the labs in course order, and their place in the sidebar."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from gamelabs import course


class Labs(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        suites = course.suites()
        lines = ["| lab | file | exercises | points |", "|---|---|--:|--:|"]
        for number, suite in enumerate(suites, start=1):
            link = f"{number}. {{doc}}`/labs/{suite.name}`"
            lines += [
                f"| {link} | `{suite.name}.py` | {len(suite.exercises)} | {suite.max_score:g} |"
            ]
        pages = [f"/labs/{suite.name}" for suite in suites]
        lines += ["", "```{toctree}", ":caption: Labs", ":hidden:", "", *pages, "```"]
        return self.parse_text_to_nodes("\n".join(lines))
