"""Finding and reading the lab files in a student's own folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from gamelabs import course, limits
from gamelabs.errors import UsageError
from gamelabs.text import decode_source

if TYPE_CHECKING:
    from gamelabs.suite import Suite


def find_work(names: Sequence[str], path: Path | None) -> list[tuple["Suite", Path]]:
    """The named labs with their files, or else every lab that has one."""
    suites = course.suites(names)
    files = lab_files([suite.name for suite in suites], path, required=bool(names))
    return [(suite, files[suite.name]) for suite in suites if suite.name in files]


def lab_files(names: Sequence[str], path: Path | None, *, required: bool) -> dict[str, Path]:
    if path and path.is_file():
        raise UsageError(f"{path} is a file. Give the folder that it is in: {path.parent}")
    if path and not path.is_dir():
        raise UsageError(f"There is no folder {path}. Check its spelling, and where you are.")
    folders = [path, path / "labs"] if path else [Path("labs"), Path()]
    folders = [folder for folder in folders if folder.is_dir()]
    folder = next((folder for folder in folders if _files(folder, names)), folders[0])
    files = _files(folder, names)
    missing = [f"{name}.py" for name in names if name not in files]
    if files and not (required and missing):
        return files
    stems = tuple(name for name in names if name not in files)
    near = [file for file in sorted(folder.iterdir()) if file.name.lower().startswith(stems)]
    advice = "Go to the folder with your labs, or name it with --path."
    if near and near[0].is_file():
        advice = f"If {near[0].name} is your lab, rename it."
    raise UsageError(f"There is no {' or '.join(missing)} in {folder.resolve()}. {advice}")


def _files(folder: Path, names: Sequence[str]) -> dict[str, Path]:
    # Capitals do not matter on Windows, so they do not here. The exact name sorts last, and wins.
    present = {file.name.lower(): file for file in sorted(folder.iterdir()) if file.is_file()}
    return {name: present[key] for name in names if (key := f"{name}.py".lower()) in present}


def read_work(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"{path} is over {limits.FILE_BYTES:,} bytes. Is it the right file?")
    return decode_source(data)
