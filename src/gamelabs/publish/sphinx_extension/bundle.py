"""Putting the workbench's scripts, Pyodide and the grader into the built site."""

import os
import shutil
import subprocess
import zipfile
from importlib import metadata
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging

from gamelabs.course import folders
from gamelabs.course.contents import package_files
from gamelabs.publish.sphinx_extension.browser_needs import (
    archive_for,
    archive_name,
    why_not_in_browser,
)

SOURCES = folders.ROOT / "workbench"
PYODIDE_FILES = ("pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip")
LIBRARIES = ("pytest", "pluggy", "iniconfig", "packaging", "pygments", "chardet")
ABOUT = ("*.dist-info/licenses/*", "*.dist-info/METADATA", "pytest-*.dist-info/RECORD")
PYTEST_LEXERS = ("__init__", "_mapping", "diff", "python")  # The others are 4 MB.
BUNDLES = {
    ("page/open.js", "page/workbench.css"): ("--format=iife", "--external:./workbench.js"),
    ("page/workbench.js", "python/worker.js"): (
        *("--format=esm", "--splitting", "--chunk-names=[name]"),  # Graphviz gets its own file.
        *("--external:node:*", "--external:ws"),  # Pyodide imports these only under Node.js.
    ),
}


def packages(env: BuildEnvironment) -> Path | None:
    """Return the folder of npm packages, or None if they are not installed."""
    folder: Path = folders.ROOT / env.config.workbench_packages
    return folder if (folder / "pyodide").is_dir() else None


def write(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.format != "html":
        return
    target = app.outdir / "_static" / "workbench"
    if target.exists():
        shutil.rmtree(target)
    if (installed := packages(app.env)) is None:
        advice = "The workbench is left out. To add it, run: npm ci --prefix workbench"
        logging.getLogger(__name__).info(advice)
        return
    _bundle_scripts(installed, target)
    for pattern in PYODIDE_FILES:
        for path in (installed / "pyodide").glob(pattern):
            shutil.copyfile(path, target / path.name)
    files = package_files(app.config.course, app.config.course.labs())
    files |= {name: path.read_bytes() for name, path in _library_files().items()}
    with zipfile.ZipFile(target / "grader.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    course, pyodide = app.config.course, installed / "pyodide"
    specs = [spec for spec in course.labs() if not why_not_in_browser(course, spec, pyodide)]
    for spec in filter(archive_name, specs):
        (target / archive_name(spec)).write_bytes(archive_for(spec, pyodide))
    _precompile(installed, target, [spec.name for spec in specs if not archive_name(spec)])


def _library_files() -> dict[str, Path]:
    """Return the Python files of `LIBRARIES`, with chardet's models, licences and metadata."""
    files = {}
    for name in LIBRARIES:
        for file in metadata.files(name) or ():
            is_about = any(map(file.match, ABOUT))
            is_unused = file.parent.match("pygments/lexers") and file.stem not in PYTEST_LEXERS
            if is_about or (file.suffix in (".py", ".bin") and not is_unused):
                files[file.as_posix()] = Path(file.locate())
    return files


def _precompile(installed: Path, target: Path, labs: list[str]) -> None:
    node = shutil.which("node")
    if node is None:
        raise ExtensionError("Node.js is missing, and the workbench cannot be built without it.")
    if subprocess.run(
        [node, SOURCES / "build/precompile.js", installed / "pyodide", target, *labs]
    ).returncode:
        raise ExtensionError("The suites could not be loaded in Pyodide; its reasons are above.")


def _bundle_scripts(installed: Path, target: Path) -> None:
    esbuild = shutil.which("esbuild", path=installed / ".bin")
    if esbuild is None:
        raise ExtensionError("esbuild is missing. Run: npm ci --prefix workbench")
    for names, options in BUNDLES.items():
        entries = [str(SOURCES / name) for name in names]
        usual = ["--bundle", "--minify", "--log-level=error"]
        usual += [f"--outdir={target}", "--entry-names=[name]"]
        environment = {**os.environ, "NODE_PATH": str(installed)}
        if subprocess.run([esbuild, *entries, *usual, *options], env=environment).returncode:
            raise ExtensionError("esbuild could not bundle the workbench; its reasons are above.")
