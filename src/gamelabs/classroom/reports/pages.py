"""HTML from the templates, with every value escaped."""

import re
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from gamelabs import __version__
from gamelabs.classroom.records import LISTED_LINES, Grade, RunSettings
from gamelabs.classroom.reports.plain_feedback import scaled_in_words
from gamelabs.classroom.seeds import how_to_repeat
from gamelabs.classroom.tables import figure
from gamelabs.render.feedback import parts
from gamelabs.results import next_step
from gamelabs.text import counted, printable, shorten

# A hint may quote a student's string, and the backticks in that are the student's own.
STRING = r"""(?: "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' )"""
STRING_OR_CODE = re.compile(
    rf"""
    (?<!\w) {STRING}
    | ` (?P<code>
        (?: [^`'"\n] | {STRING} )+  # Code with whole strings in it,
        | [^`\n]+  # or with a quote on its own.
    ) `
    """,
    re.VERBOSE,
)


def with_code(text: str) -> Markup:
    """Return the grader's text as HTML, with the parts between backticks set as code."""
    pieces, done = [], 0
    for found in STRING_OR_CODE.finditer(text):
        if code := found["code"]:
            pieces += [text[done : found.start()], Markup("<code>{}</code>").format(code)]
            done = found.end()
    return Markup().join([*pieces, text[done:]])


def signed(points: float) -> str:
    """Return a change of score with its sign, such as +2."""
    sign = "+" if points > 0 else "\N{MINUS SIGN}" if points < 0 else ""
    return sign + figure(abs(points))


TEMPLATES = Environment(
    loader=PackageLoader("gamelabs.classroom.reports"),
    autoescape=True,
    extensions=["jinja2.ext.do"],
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(LISTED_LINES=LISTED_LINES, how_to_repeat=how_to_repeat)
TEMPLATES.filters.update(
    counted=counted, figure=figure, parts=parts, shorten=shorten, signed=signed, with_code=with_code
)


def render(name: str, **values: object) -> str:
    return printable(TEMPLATES.get_template(f"{name}.html").render(values, version=__version__))


def feedback_page(run: RunSettings, grade: Grade) -> str:
    result = grade.result
    return render(
        "feedback",
        run=replace(run, seed=result.seed, suites=result.suites, python=result.python),
        grade=grade,
        person=grade.person,
        scaled=scaled_in_words(run, grade),
        next_step=next_step([lab for lab in grade.labs if lab.file]),
    )
