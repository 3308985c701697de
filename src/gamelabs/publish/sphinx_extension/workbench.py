"""The `workbench` directive: the markup that the scripts in `workbench/` bring to life."""

import json
from typing import Any, ClassVar

import jinja2
from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.typing import OptionSpec

from gamelabs.interactive import ENTRY
from gamelabs.publish.sphinx_extension import bundle
from gamelabs.publish.sphinx_extension.browser_needs import archive_name, why_not_in_browser
from gamelabs.publish.sphinx_extension.lab_directive import LabDirective
from gamelabs.publish.sphinx_extension.lesson import fingerprint

HAND_IN = "Upload it where your course collects work, such as Canvas, Moodle or Gradescope."
WHAT_TO_HAND_IN = """\
**To hand in** this lab you need {files}. {get} {how}
Nothing is handed in from this page.
"""
LEFT_OUT = """\
```{{note}}
This copy of the site has no workbench. Edit `labs/{lab}.py` and run `gamelabs check {lab}`.

To add the workbench, run `npm ci --prefix workbench` and build the site again.
```
"""
WORK_LOCALLY = """\
```{{note}}
This lab needs {what}, so it has no workbench. Do it on your own computer: unzip your course's
handout, edit {files} in its `labs` folder, and run its `check.py`, which installs what is needed.
The {{doc}}`student guide </students>` has the steps.
```
"""


class Workbench(LabDirective):
    option_spec: ClassVar[OptionSpec] = {
        "chart": directives.unchanged_required,
        "chart-text": directives.unchanged_required,
    }

    def run(self) -> list[nodes.Node]:
        if (installed := bundle.packages(self.env)) is None:
            note = self.parse_text_to_nodes(LEFT_OUT.format(lab=self.spec.name))
            return [*note, self.hand_in("It is in your `labs` folder.")]
        if what := why_not_in_browser(self.course, self.spec, installed / "pyodide"):
            note = self.parse_text_to_nodes(WORK_LOCALLY.format(what=what, files=self.files))
            return [*note, self.hand_in("Look in your `labs` folder.")]
        template = (bundle.SOURCES / "page/workbench.html").read_text(encoding="utf-8")
        markup = jinja2.Template(template, autoescape=True).render(
            lab=self.spec.name,
            suite=fingerprint(self.spec),
            has_game=ENTRY in self.spec.stub.definitions,
            seconds=self.spec.limits.call_seconds,
            packages=archive_name(self.spec),
            stub=self.spec.stub.text,
            labs=json.dumps({spec.name: spec.definitions for spec in self.course.labs()}),
            options=self.options,
        )
        self.env.metadata[self.env.docname]["workbench"] = self.spec.name
        return [nodes.raw("", markup, format="html"), self.hand_in("**Download** gives it to you.")]

    @property
    def files(self) -> str:
        return ", ".join(f"`{name}`" for name in (f"{self.spec.name}.py", *self.spec.module_stubs))

    def hand_in(self, get: str) -> nodes.container:
        """Return the instructions for handing in. The workbench repeats them at full marks."""
        names = [spec.name for spec in self.course.labs()]
        later = names[names.index(self.spec.name) + 1 :]
        after = f"**Next lab:** {{doc}}`/labs/{later[0]}`" if later else "This is the last lab."
        files = f"one file, {self.files}, under that name"
        if self.spec.module_stubs:
            files = f"these files, under these names: {self.files}"
        text = WHAT_TO_HAND_IN.format(files=files, get=get, how=self.config.hand_in)
        words = self.parse_text_to_nodes(text)
        settings = self.course.settings
        if more := settings.later_points_in_words(self.spec.name, self.spec.hidden_points):
            words.append(nodes.paragraph(text=more))  # A criterion's name is not Markdown.
        words += self.parse_text_to_nodes(after)
        return nodes.container("", *words, classes=["hand-in"])


def add_opener(app: Sphinx, page: str, *details: Any) -> None:
    about = app.env.metadata.get(page, {})
    if "workbench" in about or "scores" in about:
        app.add_js_file("workbench/open.js", loading_method="defer")
    if "workbench" in about:
        app.add_css_file("workbench/workbench.css")
