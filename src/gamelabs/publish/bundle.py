"""The grader as a wheel, made from its installed files, and the zips that carry it."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Iterable, Mapping
from importlib import metadata
from pathlib import Path

from gamelabs.course import folders
from gamelabs.course.contents import version_of
from gamelabs.errors import UsageError

Files = Mapping[str, bytes]

TEMPLATES = Path(__file__).parent / "templates"
WHEEL = b"Wheel-Version: 1.0\nGenerator: gamelabs\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
FOR_INSTRUCTORS = ("cattrs", "dateparser", "pyyaml")  # Only `grade` needs them.


def template(name: str) -> bytes:
    return (TEMPLATES / name).read_bytes().replace(b"\r\n", b"\n")


def instructors_folder(name: str) -> Path:
    """Return a folder that comes with gamelabs, or raise `UsageError` in a student's copy."""
    if not (folders.ROOT / name).is_dir():
        raise UsageError(
            "This gamelabs is a student's, from a handout. Install it from its repository or wheel."
        )
    return folders.ROOT / name


def grader(package: Files, others: Iterable[str] = ()) -> Files:
    """Return a wheel of the `package` files, and a `requirements.txt` for it and the `others`."""
    files, version = dict(package), version_of(package)
    info, installed = f"gamelabs-{version}.dist-info", metadata.distribution("gamelabs")
    fields = ["Metadata-Version: 2.1", "Name: gamelabs", f"Version: {version}"]
    fields += [f"Requires-Python: {installed.metadata['Requires-Python']}"]
    needs = [need for need in installed.requires or [] if "extra ==" not in need]
    fields += [f"Requires-Dist: {need}" for need in needs if not need.startswith(FOR_INSTRUCTORS)]
    files[f"{info}/METADATA"] = "\n".join([*fields, ""]).encode()
    files[f"{info}/WHEEL"] = WHEEL
    for name in ("entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    record = [f"{name},sha256={_digest(data)},{len(data)}" for name, data in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    wheel = f"grader/gamelabs-{version}-py3-none-any.whl"
    listing = "".join(f"{line}\n" for line in dict.fromkeys([f"./{wheel}", *others]))
    return {wheel: zipped(files), "requirements.txt": listing.encode()}


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def zipped(files: Files) -> bytes:
    """Return a zip of the files, with scripts executable. The same files give the same bytes."""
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
