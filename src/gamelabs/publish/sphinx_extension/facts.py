"""What the course says of a lab, under the title of its page: number, points, date and files."""

import shutil
from html import escape
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from gamelabs.course import course
from gamelabs.publish.sphinx_extension.exercises import points
from gamelabs.suite import Suite

DATA = "_static/data"


def add_facts(app: Sphinx, doctree: nodes.document) -> None:
    for number, suite in enumerate(course.suites(), start=1):
        if app.env.docname == f"labs/{suite.name}":
            for section in [*doctree.findall(nodes.section)][:1]:
                section.insert(1, nodes.raw("", _markup(number, suite), format="html"))


def _markup(number: int, suite: Suite) -> str:
    settings, words = course.current().settings, [f"Lab {number}, {points(suite.max_score)}."]
    if later := settings.later_points_in_words(suite.name, suite.hidden_points):
        words.append(later)
    if due := settings.due_in_words(suite.name):
        words += [f"Due {due}.", settings.lateness_in_words()]
    text = escape(" ".join(words).strip())
    links = [f'<a href="../{DATA}/{quote(n)}" download>{escape(n)}</a>' for n in suite.files]
    if links:
        text += f" Your code finds these files beside it: {', '.join(links)}."
    return f'<p class="facts">{text}</p>'


def write_data_files(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    shutil.rmtree(app.outdir / DATA, ignore_errors=True)
    for suite in course.suites():
        for name, data in suite.files.items():
            (app.outdir / DATA / name).parent.mkdir(parents=True, exist_ok=True)
            (app.outdir / DATA / name).write_bytes(data)
