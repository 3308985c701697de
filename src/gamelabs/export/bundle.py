"""The grader as a wheel, made from its installed files, and the zips that carry it."""

import base64
import hashlib
import io
import re
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from gamelabs import __version__, course
from gamelabs.author.drift import answers
from gamelabs.author.verify import stub_problems
from gamelabs.course.work import read_work
from gamelabs.errors import UsageError
from gamelabs.sandbox.launch import open_launcher

Files = Mapping[str, bytes]

TEMPLATES = Path(__file__).parent / "templates"
WHEEL = b"Wheel-Version: 1.0\nGenerator: gamelabs\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")


def grader() -> Files:
    """A wheel with every lab, and the `requirements.txt` that installs it."""
    files = {name: path.read_bytes() for name, path in course.package_files().items()}
    _refuse_leaks(files)
    # pip keeps an installed version that has the same number, so the number follows the contents.
    version = f"{__version__}+h{hashlib.sha256(repr(files).encode()).hexdigest()[:8]}"
    info, installed = f"gamelabs-{version}.dist-info", metadata.distribution("gamelabs")
    fields = ["Metadata-Version: 2.1", "Name: gamelabs", f"Version: {version}"]
    fields += [f"Requires-Python: {installed.metadata['Requires-Python']}"]
    fields += [
        f"Requires-Dist: {need}" for need in installed.requires or [] if "extra ==" not in need
    ]
    files[f"{info}/METADATA"] = "\n".join([*fields, ""]).encode()
    files[f"{info}/WHEEL"] = WHEEL
    for name in ("entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    wheel = f"grader/gamelabs-{version}-py3-none-any.whl"
    return {wheel: zipped(files), "requirements.txt": f"./{wheel}\n".encode()}


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _refuse_leaks(files: Files) -> None:
    def squeezed(text: str) -> str:
        return re.sub(r"\s", "", text)

    course_files = {
        n: squeezed(data.decode(errors="replace")) for n, data in files.items() if "/data/" in n
    }
    problems = []
    with open_launcher() as launcher:
        for suite in course.suites():
            problems += stub_problems(course.ROOT, suite, launcher)
            solution = course.ROOT / "solutions" / f"{suite.name}.py"
            for exercise, code in answers(
                suite, read_work(solution) if solution.exists() else ""
            ).items():
                problems += [
                    f"{name.partition('/data/')[2]} holds the solution's code for {exercise}"
                    for name, text in course_files.items()
                    if squeezed(code) in text
                ]
    if problems:
        listed = "".join(f"\n  - {problem}" for problem in problems)
        raise UsageError(f"Nothing was made, since students must get untouched stubs:{listed}")


def zipped(files: Files) -> bytes:
    """The same bytes for the same files. Scripts are made executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the zip was made.
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_new(files: Mapping[Path, bytes]) -> None:
    """Write all of these or none, and never over another file."""
    for path in files:
        if path.exists() or path.is_symlink():
            raise UsageError(f"{path} exists already, and is never overwritten. Choose a new name.")
    made: list[Path] = []
    try:
        for path, data in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                made.append(path)
                file.write(data)
    except BaseException:
        for path in made:
            path.unlink()
        raise
