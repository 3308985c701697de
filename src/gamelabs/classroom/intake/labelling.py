"""Whose each file or folder at the top of a download is."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from gamelabs.classroom.files import MB, Entry
from gamelabs.classroom.intake import platforms
from gamelabs.classroom.intake.platforms import Label
from gamelabs.classroom.platforms.gradescope import gradescope_labels
from gamelabs.classroom.times import Stamp
from gamelabs.course.saved import Unreadable
from gamelabs.text import decode_source, printable

ARCHIVE = re.compile(r"(.+?)\.(zip|7z|rar|t[gbx]z|tbz2|tar(\.\w+)?)", re.I)
RECEIPT_ZONE = re.compile(
    r"\d:\d\d(?::\d\d)?(?: o.clock)?(?:\s[AP]M)? ((?![AP]M)[A-Z]\S+)\s*$", re.M
)


def label_tops(tops: dict[str, list[Entry]], roster: Collection[str]) -> dict[str, Label]:
    plain, canvas, others = {}, {}, {}
    for top, entries in tops.items():
        is_folder = any(entry.path[1:] or not entry.chunks for entry in entries)
        if (
            label := platforms.moodle(top)
            or platforms.blackboard(top)
            or platforms.brightspace(top)
        ):
            others[top] = label
            continue
        if is_folder and top != "..":
            plain[top] = Label("", top, top)
        elif archive := ARCHIVE.fullmatch(top):
            plain[top] = Label("", archive[1], archive[1], top)
        if not is_folder and (label := platforms.canvas(top, roster)):
            canvas[top] = label
    # Canvas's pattern is loose enough for an odd file among plain folders to fit it by chance.
    if len(canvas) < len(plain.keys() - canvas.keys()):
        canvas = {top: label for top, label in canvas.items() if label.id in roster}
    return (
        plain | canvas | others | _blackboard_names(others, tops, roster) | gradescope_labels(tops)
    )


def _blackboard_names(
    labels: dict[str, Label], tops: dict[str, list[Entry]], roster: Collection[str]
) -> dict[str, Label]:
    """Splits "<assignment>_<username>". Both may hold a "_", so receipts and `roster` decide."""
    labels = {top: label for top, label in labels.items() if label.platform == "Blackboard"}
    ids = sorted({label.id for label in labels.values()})
    title = ids[0] if ids else ""
    while title and not all(both.startswith(f"{title}_") for both in ids):
        title = title.rpartition("_")[0]
    names = {both: (both.removeprefix(f"{title}_"),) * 2 for both in ids}
    for both in ids:
        endings = (both[at + 1 :] for at, character in enumerate(both) if character == "_")
        if user := next((ending for ending in endings if ending in roster), ""):
            names[both] = user, user
    zones = {}
    for top, label in labels.items():
        with suppress(Unreadable):
            receipt = "" if label.file else decode_source(tops[top][0].read(MB))[:500]
            found = re.match(r"[^:\n]+: *(.+) \((.+)\)", printable(receipt))
            if found and label.id.endswith(f"_{found[2]}"):
                names[label.id] = found[1], found[2]
            if zone := RECEIPT_ZONE.search(receipt):
                zones[label.id, label.attempt] = zone[1]
    return {
        top: replace(
            label,
            student=names[label.id][0],
            id=names[label.id][1],
            when=Stamp(label.attempt, zones.get((label.id, label.attempt), "")),
        )
        for top, label in labels.items()
    }
