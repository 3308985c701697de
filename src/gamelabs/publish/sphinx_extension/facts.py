"""What the course says of a lab, under the title of its page: number, points, date and files."""

import shutil
from html import escape
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from gamelabs.course.course import Course
from gamelabs.lab_spec import LabSpec
from gamelabs.publish.sphinx_extension.exercises import points

DATA = "_static/data"


def add_facts(app: Sphinx, doctree: nodes.document) -> None:
    for number, spec in enumerate(app.config.course.labs(), start=1):
        if app.env.docname == f"labs/{spec.name}":
            for section in [*doctree.findall(nodes.section)][:1]:
                section.insert(
                    1, nodes.raw("", _markup(app.config.course, number, spec), format="html")
                )


def _markup(course: Course, number: int, spec: LabSpec) -> str:
    settings, words = course.settings, [f"Lab {number}, {points(spec.max_score)}."]
    if later := settings.later_points_in_words(spec.name, spec.hidden_points):
        words.append(later)
    if due := settings.due_in_words(spec.name):
        words += [f"Due {due}.", settings.lateness_in_words()]
    text = escape(" ".join(words).strip())
    links = [f'<a href="../{DATA}/{quote(n)}" download>{escape(n)}</a>' for n in spec.files]
    if links:
        text += f" Your code finds these files beside it: {', '.join(links)}."
    return f'<p class="facts">{text}</p>'


def write_data_files(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    shutil.rmtree(app.outdir / DATA, ignore_errors=True)
    for spec in app.config.course.labs():
        for name, data in spec.files.items():
            (app.outdir / DATA / name).parent.mkdir(parents=True, exist_ok=True)
            (app.outdir / DATA / name).write_bytes(data)
