"""The learning platforms, with one class for all that is particular to each."""

from collections.abc import Collection

from gamelabs.classroom.platforms.base import Label, Platform, Tops
from gamelabs.classroom.platforms.blackboard import Blackboard
from gamelabs.classroom.platforms.brightspace import Brightspace
from gamelabs.classroom.platforms.canvas import Canvas
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.platforms.gradescope import Gradescope
from gamelabs.classroom.platforms.moodle import Moodle
from gamelabs.classroom.schema import StoredGradebook
from gamelabs.classroom.tables import parse_table

# By name. Those whose files are easiest to tell come first.
PLATFORMS: dict[str, type[Platform]] = {
    each.name: each for each in (Gradescope, Moodle, Blackboard, Brightspace, Canvas, Platform)
}


def label_download(tops: Tops, ids: Collection[str]) -> dict[str, Label]:
    """Return a label that says who owns each file or folder at the top of a download."""
    labels: dict[str, Label] = {}
    for platform in PLATFORMS.values():
        labels |= platform.labels({top: tops[top] for top in tops if top not in labels}, ids)
    return labels


def read_gradebook(stored: StoredGradebook) -> Gradebook:
    table = parse_table(stored.name, stored.data)
    for platform in Brightspace, Blackboard, Canvas, Moodle:
        if book := platform.read(table, stored.column):
            return book
    raise table.error(
        "this is not a gradebook that gamelabs knows. Give Canvas's gradebook export, Moodle's "
        "grading worksheet, or an export from Brightspace or Blackboard. It must list students, "
        "and have a column of points."
    )
