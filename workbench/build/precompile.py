"""Adds to two archives the bytecode of all that a check imports. `precompile.js` runs this."""

import importlib
import os
import py_compile
import site
import sys
import zipfile
from pathlib import Path

PACKAGES = Path(site.getsitepackages()[0])
LIBRARY = Path(zipfile.__file__).parents[1]  # A zip, from which Python imports directly.
UNDATED = py_compile.PycInvalidationMode.UNCHECKED_HASH  # Unpacking changes a file's time.


def add(archive: zipfile.ZipFile, name: Path, bytecode: Path) -> None:
    archive.writestr(zipfile.ZipInfo(name.as_posix()), bytecode.read_bytes(), zipfile.ZIP_DEFLATED)


with (
    zipfile.ZipFile("grader.zip", "a") as grader,
    zipfile.ZipFile("python_stdlib.zip", "a") as library,
):
    grader.extractall(PACKAGES)
    importlib.invalidate_caches()
    sys.dont_write_bytecode = False  # So that pytest keeps the suites as it has rewritten them.
    importlib.import_module("gamelabs.browser")
    course = importlib.import_module("gamelabs.course.course").installed_course()
    for spec in map(course.lab, os.environ["LABS"].split()):
        importlib.import_module("gamelabs.pytest_adapter.assemble").declared_mistakes(spec)
        if spec.same_process:
            importlib.import_module("gamelabs.same_process.dispatcher").prepare([])
    files = {getattr(module, "__file__", None) or "" for module in [*sys.modules.values()]}
    for path in map(Path, sorted(files)):
        if path.is_relative_to(PACKAGES):
            py_compile.compile(str(path), invalidation_mode=UNDATED)
        elif path.is_relative_to(LIBRARY):
            name = path.relative_to(LIBRARY)
            source = library.extract(name.as_posix(), "sources")
            py_compile.compile(source, "module.pyc", str(path), invalidation_mode=UNDATED)
            add(library, name.with_suffix(".pyc"), Path("module.pyc"))
    for path in sorted(PACKAGES.rglob("*.pyc")):
        add(grader, path.relative_to(PACKAGES), path)
