"""What a student's process needs, in order to run a lab's tests itself."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from gamelabs.course.support_files import of_suite
from gamelabs.lab_spec import LabSpec
from gamelabs.sandbox.packages import distributions_of, packages_for


def in_same_process(
    spec: LabSpec, more_packages: Sequence[str], labs: Collection[str], home: Path
) -> LabSpec:
    """Return the lab with pytest and its own suite. The course in `home` has the `labs`."""
    root, suites = spec.suite.root, {spec.suite.path}
    suites |= {each.stand_in.file for each in spec.exercises if each.stand_in}
    paths = [path for suite in sorted(suites) for path in of_suite(suite, labs, home)]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    packages = (*spec.setup.packages, *more_packages)
    return replace(
        spec,
        suite=replace(spec.suite, same_process=True),
        setup=replace(spec.setup, packages=packages, has_pytest=True),
        suite_files=files | {f"labs/{name}": data for name, data in spec.files.items()},
        limits=replace(spec.limits, idle_seconds=spec.limits.test_seconds),
    )


def unlisted_packages(spec: LabSpec) -> list[str]:
    """Return the installed packages that a suite imports, and that its lab does not list."""
    there = packages_for(replace(spec.setup, has_pytest=True)).modules
    beside = [path.stem for path in spec.suite.path.parent.iterdir()]
    own = {"gamelabs", *spec.suite.lab_names, *spec.suite.modules, *beside}
    names = sorted(spec.suite_imports - own - there.keys() - sys.stdlib_module_names)
    return [package for name in names for package in distributions_of(name)[:1]]
