"""Finding and reading the lab files in a student's own folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gamelabs.course.course import Course
from gamelabs.course.version import require_fresh_grader
from gamelabs.errors import UsageError
from gamelabs.lab_spec import LabSpec
from gamelabs.limits import FILE_BYTES
from gamelabs.program.files import Unreadable, read_program, size_limit
from gamelabs.program.own_modules import module_of, module_path, own_modules
from gamelabs.program.source import Source
from gamelabs.results import LabResult
from gamelabs.text import printable

PACKED = (".zip", ".gz", ".bz2", ".xz", ".zst", ".tar", ".tgz", ".7z", ".rar")


def find_work(course: Course, names: Sequence[str], path: Path | None) -> dict[str, Path]:
    """Return the file of each named lab, or else of every lab that has one."""
    require_fresh_grader(course, path)
    return lab_files(course, course.lab_names(names), path, required=bool(names))


def lab_files(
    course: Course, names: Sequence[str], path: Path | None, *, required: bool
) -> dict[str, Path]:
    if path and path.is_file():
        raise UsageError(f"{path} is a file. Give the folder that it is in: {path.parent}")
    if path and not path.is_dir():
        raise UsageError(f"There is no folder {path}. Check its spelling, and where you are.")
    folders = [path, path / "labs"] if path else [Path("labs"), Path()]
    folders = [folder for folder in folders if folder.is_dir()]
    folder = next((folder for folder in folders if _files(course, folder, names)), folders[0])
    files = _files(course, folder, names)
    missing = [f"{name}.py" for name in names if name not in files]
    if files and not (required and missing):
        return files
    stems = tuple(name for name in names if name not in files)
    near = [file for file in sorted(folder.iterdir()) if file.name.lower().startswith(stems)]
    advice = "Go to the folder with your labs, or name it with --path."
    if near and near[0].is_file():
        is_packed = near[0].suffix.lower() in PACKED
        advice = f"If {near[0].name} is your lab, {'unpack' if is_packed else 'rename'} it."
    raise UsageError(f"There is no {' or '.join(missing)} in {folder.resolve()}. {advice}")


def _files(course: Course, folder: Path, names: Sequence[str]) -> dict[str, Path]:
    # Capitals do not matter on Windows, so they do not here. The exact name sorts last, and wins.
    present = {file.name.lower(): file for file in sorted(folder.iterdir()) if file.is_file()}
    files = {}
    for name in names:
        script, notebook = (present.get(f"{name}.{kind}".lower()) for kind in ("py", "ipynb"))
        if notebook and not (script and course.has_work(name, read_work(script))):
            files[name] = notebook
        elif script:
            files[name] = script
    return files


def notes_on_notebooks(spec: LabSpec, file: Path, text: str, result: LabResult) -> list[str]:
    """Return a note on each notebook beside `file` that has an exercise which `file` lacks."""
    failed = [e.name for e in result.exercises if e.status != "passed"]
    notes = []
    for notebook in sorted(file.parent.iterdir()) if failed else ():
        if notebook.suffix.lower() == ".ipynb" and notebook != file and notebook.is_file():
            with suppress(UsageError):
                written = _written(read_work(notebook), spec) - _written(text, spec)
                if names := [name for name in failed if name in written]:
                    notes.append(printable(_not_checked(notebook, file, spec.name, names)))
    return notes


def _written(text: str, spec: LabSpec) -> set[str]:
    """Return the names of the lab's definitions that the student has written in `text`."""
    source = Source(text)
    return {
        name
        for name in source.definitions.keys() & spec.definitions
        if not source.is_unwritten(name, spec.stub)
    }


def _not_checked(notebook: Path, file: Path, lab: str, names: Sequence[str]) -> str:
    rename = "" if notebook.stem.lower() == lab.lower() else f", and name the notebook {lab}.ipynb"
    return (
        f"{notebook.name} was not checked, but has your {', '.join(names)}. To have it "
        f"checked instead, move {file.name} out of this folder{rename}."
    )


def read_work(path: Path) -> str:
    """Return the program in a Python file or a notebook, or raise `UsageError`."""
    most = size_limit(path.name)
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
        if len(data) > most:
            raise UsageError(f"{path} is over {most:,} bytes. Is it the right file?")
        return read_program(path.name, data)
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from error
    except Unreadable as reason:
        advice = "Put your code in a plain text file, with an editor for code such as IDLE."
        raise UsageError(f"{path} cannot be read: {reason}. {advice}") from None


def read_lab(path: Path, spec: LabSpec) -> tuple[str, dict[str, str]]:
    """Return a lab file's program, and the student's own modules that it or the lab needs."""
    text = read_work(path)
    return text, modules_beside(path, text, spec.suite.modules)


def modules_beside(path: Path, text: str, further: Sequence[str] = ()) -> dict[str, str]:
    """Return the student's own modules that `text`, the lab file at `path`, imports.

    The lab's `further` modules count as imported.
    """

    def find(name: str) -> dict[str, str]:
        files, size = {}, 0
        for file in _files_of(name, path.parent):
            with suppress(UsageError):  # Then importing it fails, and the feedback says so.
                files[module_path(file.relative_to(path.parent).parts)] = code = read_work(file)
                size += len(code)
            if size > FILE_BYTES:  # The module is already too large to be used.
                break
        return files

    return own_modules(text, find, further)


def _files_of(module: str, top: Path) -> Iterator[Path]:
    """Yield the files of a module or package in `top`. As in `grade`, links are not followed."""
    for folder, folders, names in os.walk(top):
        here = Path(folder).relative_to(top).parts
        folders[:] = [f for f in folders if module_of((*here, f, "__init__.py")) == module]
        files = (Path(folder, name) for name in names if module_of((*here, name)) == module)
        yield from (file for file in files if file.is_file() and not file.is_symlink())
