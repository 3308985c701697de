"""The Sphinx extension behind the lab pages. It names no lab; `docs/site.md` is its manual."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata

from gamelabs.course.course import installed_course
from gamelabs.publish.sphinx_extension import bundle
from gamelabs.publish.sphinx_extension.exercises import AllExercises, OneExercise
from gamelabs.publish.sphinx_extension.facts import add_facts, write_data_files
from gamelabs.publish.sphinx_extension.labs import Labs
from gamelabs.publish.sphinx_extension.lesson import add_to_lesson
from gamelabs.publish.sphinx_extension.picture import Picture
from gamelabs.publish.sphinx_extension.workbench import HAND_IN, Workbench, add_opener


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("course", installed_course(), "")
    app.add_config_value("workbench_packages", "workbench/node_modules", "env")
    app.add_config_value("hand_in", HAND_IN, "env")
    app.add_directive("labs", Labs)
    app.add_directive("exercises", AllExercises)
    app.add_directive("exercise", OneExercise)
    app.add_directive("picture", Picture)
    app.add_directive("workbench", Workbench)
    app.connect("env-get-outdated", every_page)
    app.connect("doctree-read", trim_examples)
    app.connect("doctree-read", add_to_lesson)
    app.connect("doctree-read", add_facts)
    app.connect("html-page-context", add_opener)
    app.connect("build-finished", bundle.write)
    app.connect("build-finished", write_data_files)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def every_page(app: Sphinx, env: BuildEnvironment, *changes: set[str]) -> set[str]:
    """Read every page afresh: Sphinx cannot see that a stub, a suite or a picture changed."""
    return env.found_docs


def trim_examples(app: Sphinx, doctree: nodes.document) -> None:
    """Drop the blank line that keeps doctest from taking a closing fence for expected output."""
    for block in doctree.findall(nodes.literal_block):
        if re.match(r"\s*>>> ", block.rawsource):
            block.rawsource = block.rawsource.rstrip()
            block[:] = [nodes.Text(block.rawsource)]
