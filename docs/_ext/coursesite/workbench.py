"""The `workbench` directive: the markup that the scripts in `workbench/` bring to life."""

from typing import Any, ClassVar

import jinja2
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.typing import OptionSpec

from coursesite import bundle
from coursesite.lab_directive import LabDirective


class Workbench(LabDirective):
    option_spec: ClassVar[OptionSpec] = {
        "chart": directives.unchanged_required,
        "chart-text": directives.unchanged_required,
    }

    def run(self) -> list[nodes.Node]:
        template = (bundle.SOURCES / "workbench.html").read_text(encoding="utf-8")
        markup = jinja2.Template(template, autoescape=True).render(
            lab=self.suite.name, stub=self.stub, options=self.options
        )
        if bundle.packages(self.env) is None:
            return self.parse_text_to_nodes(LEFT_OUT.format(lab=self.suite.name))
        self.env.metadata[self.env.docname]["workbench"] = True
        return [nodes.raw("", markup, format="html")]


LEFT_OUT = """\
```{{note}}
This copy of the site has no workbench. Edit `labs/{lab}.py` and run `gamelabs check {lab}`.

To add the workbench, run `npm ci --prefix workbench` and build the site again.
```
"""


def add_opener(app: Sphinx, page: str, *details: Any) -> None:
    if "workbench" in app.env.metadata.get(page, {}):
        app.add_js_file("workbench/open.js", loading_method="defer")
        app.add_css_file("workbench/workbench.css")
