"""The `labs` directive: a list of the labs in course order, and their place in the sidebar."""

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from gamelabs.course.course import Course
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.sphinx_extension import bundle
from gamelabs.publish.sphinx_extension.exercises import points
from gamelabs.publish.sphinx_extension.lesson import last_score


class Labs(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        specs = self.config.course.labs()
        lines = [
            f"1. {{doc}}`/labs/{spec.name}` {_about(self.config.course, spec)}" for spec in specs
        ]
        pages = [f"/labs/{spec.name}" for spec in specs]
        lines += ["", "```{toctree}", ":caption: Labs", ":hidden:", "", *pages, "```"]
        listing, *sidebar = self.parse_text_to_nodes("\n".join(lines))
        if bundle.packages(self.env):
            self.env.metadata[self.env.docname]["scores"] = True
            for item, spec in zip(listing.findall(nodes.list_item), specs, strict=True):
                item += last_score(spec)
        return [listing, *sidebar]


def _about(course: Course, spec: LabSpec) -> str:
    settings, shares = course.settings, [points(spec.max_score)]
    if spec.hidden_points:
        shares.append(f"{spec.hidden_points:g} for hidden checks")
    if manual := settings.of(spec.name).manual_points:
        shares.append(f"{manual:g} from a marker")
    due = settings.due_in_words(spec.name)
    worth = f"(`{spec.name}.py`, {' and '.join(shares)})"
    return f"{worth}, due {due}" if due else worth
