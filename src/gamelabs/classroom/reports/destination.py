"""The results folder. It changes all at once, and only where the grader itself wrote."""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from gamelabs.classroom.store import STORE_FILE
from gamelabs.errors import UsageError
from gamelabs.interrupts import ignoring_ctrl_c
from gamelabs.text import some

MANIFEST = ".gamelabs.json"  # The hash of each file that was written.
OUTPUTS = ["feedback", "gradebook.csv", "grades.csv", "index.html", "mark.html", "results.json"]
OUTPUTS += [STORE_FILE]
# Unless a run writes one of these, it may be the instructor's own.
UPLOADS = ["upload.csv", "feedback.zip", "upload-update.csv", "feedback-update.zip"]
CLUTTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
DRAFT = ".gamelabs-unfinished-"


def check_destination(out: Path, source: Path, uploads: Collection[str] = ()) -> list[str]:
    """Return the names in `out` that a run with these `uploads` replaces or removes.

    Raise `UsageError` if `out` is unsuitable, or if a person wrote or edited one of those files.
    """
    if out.resolve().is_relative_to(source.resolve()):
        raise UsageError(
            f"--out {out} is inside {source}, which holds the submissions. Choose a folder outside "
            "it."
        )
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file. Give a folder.")
    written = _manifest(out)
    names = OUTPUTS + [name for name in UPLOADS if name in written or name in uploads]
    if foreign := [n for n, digest in _hashes(out, names).items() if written.get(n) != digest]:
        raise UsageError(
            f"Grading into {out} would replace files that gamelabs did not write, or that have "
            f"been edited since: {some(foreign)}. Move them away, or choose another --out."
        )
    return names


def _manifest(out: Path) -> dict[str, str]:
    try:
        return dict(json.loads((out / MANIFEST).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return {}


@contextmanager
def drafting(out: Path, source: Path, uploads: Collection[str] = ()) -> Iterator[Path]:
    """Yield a folder to write into. On success, its contents replace the earlier results.

    `uploads` are those files that the run is sure to write, beside the usual ones.
    """
    check_destination(out, source, uploads)
    before = _manifest(out)
    draft, is_new = out / f"{DRAFT}{os.getpid()}", not out.exists()
    shutil.rmtree(draft, ignore_errors=True)
    try:
        (draft / "feedback").mkdir(parents=True)
        yield draft
        (draft / MANIFEST).write_text(
            json.dumps(_hashes(draft, OUTPUTS + UPLOADS)), encoding="utf-8"
        )
        if _manifest(out) != before:
            raise UsageError(
                f"Another run has changed {out} while this one was grading. Run this command again."
            )
        # Someone may have edited a file meanwhile.
        names = check_destination(out, source, [path.name for path in draft.iterdir()])
        with ignoring_ctrl_c():
            _swap(draft, out, [MANIFEST, *names])
    finally:
        with ignoring_ctrl_c():
            shutil.rmtree(draft, ignore_errors=True)
            if is_new and out.is_dir() and not any(out.iterdir()):
                out.rmdir()
    for left in out.glob(f"{DRAFT}*"):  # Left by runs that were killed.
        import psutil

        if (pid := left.name.removeprefix(DRAFT)).isdecimal() and not psutil.pid_exists(int(pid)):
            shutil.rmtree(left, ignore_errors=True)


def _swap(draft: Path, out: Path, names: list[str]) -> None:
    """Move the old outputs away and the new ones in. On failure, put everything back."""
    (draft / "old").mkdir()
    moves = [(out / name, draft / "old" / name) for name in names if (out / name).exists()]
    moves += [(draft / name, out / name) for name in names if (draft / name).exists()]
    for made, (old, new) in enumerate(moves):
        try:
            old.rename(new)
        except OSError:  # On Windows, for one, while Excel has the file open.
            for back, moved in reversed(moves[:made]):
                moved.rename(back)
            raise


def _hashes(folder: Path, names: list[str]) -> dict[str, str]:
    paths = [path for name in names for path in (folder / name, *(folder / name).rglob("*"))]
    files = [path for path in paths if path.is_file() and path.name not in CLUTTER]
    return {path.relative_to(folder).as_posix(): _hash(path) for path in files}


def _hash(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 18):
            digest.update(chunk)
    return digest.hexdigest()
