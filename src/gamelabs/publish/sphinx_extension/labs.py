"""The `labs` directive: a list of the labs in course order, and their place in the sidebar."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from gamelabs.course import course
from gamelabs.publish.sphinx_extension import bundle
from gamelabs.publish.sphinx_extension.exercises import points
from gamelabs.publish.sphinx_extension.lesson import last_score
from gamelabs.suite import Suite


class Labs(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        suites = course.suites()
        lines = [f"1. {{doc}}`/labs/{suite.name}` {_about(suite)}" for suite in suites]
        pages = [f"/labs/{suite.name}" for suite in suites]
        lines += ["", "```{toctree}", ":caption: Labs", ":hidden:", "", *pages, "```"]
        listing, *sidebar = self.parse_text_to_nodes("\n".join(lines))
        if bundle.packages(self.env):
            self.env.metadata[self.env.docname]["scores"] = True
            for item, suite in zip(listing.findall(nodes.list_item), suites, strict=True):
                item += last_score(suite)
        return [listing, *sidebar]


def _about(suite: Suite) -> str:
    settings, shares = course.current().settings, [points(suite.max_score)]
    if suite.hidden_points:
        shares.append(f"{suite.hidden_points:g} for hidden checks")
    if manual := settings.of(suite.name).manual_points:
        shares.append(f"{manual:g} from a marker")
    due = settings.due_in_words(suite.name)
    worth = f"(`{suite.name}.py`, {' and '.join(shares)})"
    return f"{worth}, due {due}" if due else worth
