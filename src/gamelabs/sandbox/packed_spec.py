"""A `LabSpec` as text, for a student's process that is to run the lab's tests."""

import base64
import pickle
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from gamelabs.lab_spec import BARE, ExerciseSpec, LabSpec
from gamelabs.program.source import Source


@lru_cache
def packed(spec: LabSpec) -> str:
    """Return the lab without its hidden checks, its files, and any object of the suite's."""
    exercises = tuple(_without_stand_in(each) for each in spec.exercises)
    bare = replace(spec, hidden=None, files={}, suite_files={}, given={}, setup=BARE)
    bare = replace(bare, exercises=exercises, stub=Source(spec.stub.text))
    return base64.b64encode(pickle.dumps(bare)).decode()


def _without_stand_in(exercise: ExerciseSpec) -> ExerciseSpec:
    return replace(exercise, stand_in=exercise.stand_in and replace(exercise.stand_in, value=None))


@lru_cache(maxsize=1)
def unpacked(text: str, home: Path) -> LabSpec:
    """Return the lab, with its suite in the folder `home`. The text must be the grader's."""
    spec: LabSpec = pickle.loads(base64.b64decode(text))

    def moved(path: Path) -> Path:
        return home.joinpath(*path.parts[-3:])

    exercises = [
        replace(each, stand_in=replace(each.stand_in, file=moved(each.stand_in.file)))
        if each.stand_in
        else each
        for each in spec.exercises
    ]
    stubs = spec.suite.stubs and home / "labs"
    suite = replace(spec.suite, path=moved(spec.suite.path), stubs=stubs, stub=spec.stub)
    return replace(spec, suite=suite, exercises=tuple(exercises))
