"""Adds to `grader.zip` the bytecode of all that a check imports from it. See `precompile.js`."""

import importlib
import py_compile
import site
import sys
import zipfile
from pathlib import Path

PACKAGES = Path(site.getsitepackages()[0])

with zipfile.ZipFile("grader.zip", "a") as archive:
    archive.extractall(PACKAGES)
    importlib.invalidate_caches()
    sys.dont_write_bytecode = False  # So that pytest keeps the suites as it has rewritten them.
    importlib.import_module("glue").course.suites()
    for module in [*sys.modules.values()]:
        source = getattr(module, "__file__", None) or ""
        if Path(source).is_relative_to(PACKAGES):
            # The usual kind holds the file's time, which unpacking changes.
            py_compile.compile(
                source, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH
            )
    for path in sorted(PACKAGES.rglob("*.pyc")):
        entry = zipfile.ZipInfo(path.relative_to(PACKAGES).as_posix())
        archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
