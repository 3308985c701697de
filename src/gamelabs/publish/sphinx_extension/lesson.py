"""What the text of a page gains from its workbench: the last score, Write it, and Try it."""

import doctest
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from html import escape

from docutils import nodes
from sphinx.application import Sphinx

from gamelabs import __version__
from gamelabs.lab_spec import BARE, LabSpec
from gamelabs.program.names import Names
from gamelabs.program.source import Source


def add_to_lesson(app: Sphinx, doctree: nodes.document) -> None:
    if (lab := app.env.metadata[app.env.docname].get("workbench")) is None:
        return
    for section in doctree.findall(nodes.section):
        if section.parent is doctree:
            go_on = _html(f'<p class="go-on">{_button("Go on with this lab")}</p>')
            section[1:1] = [last_score(app.config.course.lab(lab)), go_on]
        elif name := section.get("exercise"):
            write = _button("Write it", {"data-write": name, "aria-description": name})
            status = f'<span data-status-of="{escape(name)}"></span>'
            section.insert(1, _html(f'<p class="doing">{write} {status}</p>'))
    earlier: list[str] = []
    for block in [*doctree.findall(nodes.literal_block)]:
        if entries := _examples(block.rawsource):
            sent = json.dumps([*_set_up(entries, earlier), *entries])
            button = _button("Try it", {"data-try": sent, "title": "Run this at the prompt"})
            block.parent.insert(block.parent.index(block), _html(button))
            earlier += entries


def fingerprint(spec: LabSpec) -> str:
    """Hash what decides a lab's score, so that a score saved under another hash is not shown."""
    points = [exercise.points for exercise in spec.exercises]
    scoring = (
        __version__,
        spec.suite.path.read_bytes(),
        spec.files,
        spec.limits.call_seconds,
        points,
        *([spec.setup] if spec.setup != BARE else []),
    )
    return hashlib.sha256(repr(scoring).encode()).hexdigest()[:16]


def last_score(spec: LabSpec) -> nodes.raw:
    place = f'data-score-of="{escape(spec.name)}" data-suite="{fingerprint(spec)}"'
    return _html(f"<p {place} hidden></p>")


def _set_up(entries: list[str], earlier: list[str]) -> Iterator[str]:
    """Return the `earlier` examples that define the variables which `entries` use."""
    needed, chosen = set[str](), set[int]()
    for number, code in reversed([*enumerate([*earlier, *entries])]):
        for statement in reversed(Names(Source(code)).statements):
            if number >= len(earlier) or statement.builds & needed:
                needed = needed - statement.binds | statement.reads
                chosen.add(number)
    return (code for number, code in enumerate(earlier) if number in chosen)


def _examples(text: str) -> list[str]:
    if not text.lstrip().startswith(">>> "):
        return []
    with suppress(ValueError):  # Such as a `>>>` without its space.
        return [example.source.rstrip() for example in doctest.DocTestParser().get_examples(text)]
    return []


def _button(label: str, attributes: dict[str, str] | None = None) -> str:
    """Return the HTML of a button, which is hidden until a script gives it something to do."""
    written = "".join(f' {name}="{escape(text)}"' for name, text in (attributes or {}).items())
    return f'<button class="to-the-bench"{written} hidden>{label}</button>'


def _html(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")
