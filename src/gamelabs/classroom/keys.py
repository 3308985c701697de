"""Hashes of all that decides a result. A stored result is reused when they match."""

import hashlib
import platform
import sys
from collections.abc import Mapping, Sequence
from importlib import metadata

from gamelabs.classroom.records import RunSettings
from gamelabs.classroom.schema import LabFile
from gamelabs.course.contents import package_files
from gamelabs.course.course import STORED_SETTINGS


def files_key(labs: Sequence[str], files: Mapping[str, LabFile]) -> str:
    found = [(lab, file.name, file.text, file.modules) for lab, file in sorted(files.items())]
    return _hash(sorted(labs), found)


def grader_key(run: RunSettings) -> str:
    """Hash everything that decides a result, except the student's files."""
    files = package_files(run.course, run.course.labs(run.labs))
    files.pop(f"gamelabs/data/{STORED_SETTINGS}", None)  # Its points are in `run.suites`.
    installed = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return _hash(run.labs, run.seed, run.suites, files, installed, sys.version, platform.system())


def _hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]
