"""The `labs` directive: a list of the labs in course order, and their place in the sidebar."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from gamelabs import course


class Labs(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        suites = course.suites()
        lines = [
            f"1. {{doc}}`/labs/{suite.name}` (`{suite.name}.py`, {suite.max_score:g} points)"
            for suite in suites
        ]
        pages = [f"/labs/{suite.name}" for suite in suites]
        lines += ["", "```{toctree}", ":caption: Labs", ":hidden:", "", *pages, "```"]
        return self.parse_text_to_nodes("\n".join(lines))
