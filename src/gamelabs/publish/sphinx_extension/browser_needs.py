"""Whether the browser's Python can run a lab, and the packages that it needs for that."""

import hashlib
import json
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.util import logging

from gamelabs.course.course import Course
from gamelabs.lab_spec import LabSpec
from gamelabs.program.files import read_course_text
from gamelabs.program.source import Source, imports_in
from gamelabs.publish.bundle import zipped
from gamelabs.text import some

LACKING = {
    **dict.fromkeys(("threading", "concurrent", "asyncio"), "threads or asyncio"),
    "turtle": "a window to draw in",
}


def why_not_in_browser(course: Course, spec: LabSpec, pyodide: Path) -> str:
    """Return what a lab needs that the workbench cannot give, or "" if there is nothing."""
    if spec.module_stubs:
        return "you to write several files"
    solution = Source(read_course_text(course.home / "solutions" / f"{spec.name}.py"))
    imports = {*spec.suite_imports, *imports_in(spec.stub.tree), *imports_in(solution.tree)}
    imports -= {path.removesuffix(".py") for path in spec.given_modules}
    if lacking := sorted(imports & LACKING.keys()):
        return LACKING[lacking[0]]
    return some(_wanted(spec)) if package_archive(_wanted(spec), pyodide) is None else ""


def archive_name(spec: LabSpec) -> str:
    """Return the name of the file with a lab's packages, or "" if it needs none."""
    digest = hashlib.sha256(repr(_wanted(spec)).encode()).hexdigest()[:8]
    return f"packages-{digest}.zip" if _wanted(spec) else ""


def archive_for(spec: LabSpec, pyodide: Path) -> bytes:
    return package_archive(_wanted(spec), pyodide) or b""


def _wanted(spec: LabSpec) -> tuple[str, ...]:
    return tuple(sorted(set(spec.setup.packages) - {"pytest"}))  # The workbench has that.


@cache
def package_archive(packages: tuple[str, ...], pyodide: Path) -> bytes | None:
    """Return one zip of the packages as built for this Pyodide, or None if pip finds no such."""
    if not packages:
        return b""
    about = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]
    target = [f"--platform=pyemscripten_{about['abi_version']}_{about['arch']}"]
    target += [f"--python-version={about['python']}", "--only-binary=:all:"]
    with TemporaryDirectory(prefix="gamelabs-wheels-") as folder:
        command = [sys.executable, "-m", "pip", "download", "-q", "-d", folder, *target, *packages]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
            logging.getLogger(__name__).warning(
                f"A lab that needs {some(packages)} gets no workbench, since pip found no build "
                f"for the browser's Python. {(errors or [done.stderr.strip()])[-1]}"
            )
            return None
        files: dict[str, bytes] = {}
        for path in sorted(Path(folder).glob("*.whl")):
            with zipfile.ZipFile(path) as wheel:
                names = [n for n in wheel.namelist() if not (n.endswith("/") or "/tests/" in n)]
                files |= {name: wheel.read(name) for name in names}
    return zipped(files)
