"""Where gamelabs is installed, and listing the files of a course's folders."""

import re
from pathlib import Path

from gamelabs.program.own_modules import imported

PACKAGE = Path(__file__).resolve().parents[1]
# The installed course. A package has a checkout's layout under `data`.
ROOT = PACKAGE / "data" if (PACKAGE / "data").is_dir() else PACKAGE.parents[1]
LITTER = re.compile(
    r"""
    ~$ | ^~\$ | ^\#.*\#$ | ^(thumbs\.db|desktop\.ini)$
    | \.(bak|backup|old|orig|rej|save|sw[op]|tmp|pyc)\d*(\.|$)
    | ^copy\ of\  | \ copy(\ \d+)?(\.|$) | \((\d+|.*\bcopy\b.*)\)(\.|$)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def suite_path(root: Path, lab: str) -> Path:
    return root / "tests" / "suites" / f"test_{lab}.py"


def versions_path(root: Path, lab: str) -> Path:
    return root / "tests" / "suites" / f"versions_{lab}.py"


def hidden_path(root: Path, lab: str) -> Path:
    return root / "tests" / "hidden" / f"test_{lab}.py"


def stub_path(root: Path, lab: str) -> Path:
    return root / "labs" / f"{lab}.py"


def earlier_stubs(root: Path, lab: str) -> list[Path]:
    """Return the stubs that were handed out before the present one, which students may have."""
    return sorted((root / "labs" / "earlier").glob(f"{lab}.*.txt"))


def lab_name(suite: Path) -> str:
    return suite.stem.removeprefix("test_")


def labs_in(folder: Path) -> list[str]:
    """Return the labs that have a test file in a folder."""
    paths = [path for path in sorted(folder.glob("test_*.py")) if not LITTER.search(path.name)]
    return [lab_name(path) for path in paths if not _is_helper(path, paths)]


def _is_helper(path: Path, suites: list[Path]) -> bool:
    """Whether a file is only named like a suite, as `test_utils.py` may be. It has no stub."""
    if stub_path(path.absolute().parents[2], lab_name(path)).is_file():
        return False
    texts = (suite.read_bytes().decode(errors="replace") for suite in suites)
    return any(path.stem in imported(text) for text in texts)


def suite_files(root: Path) -> list[Path]:
    """Return the suites, with whatever they keep beside them."""
    return files_in(root / "tests" / "suites")


def files_in(folder: Path) -> list[Path]:
    """Return every file below a folder, without bytecode and hidden files."""
    paths = sorted(folder.rglob("*"))
    ignored = ("__pycache__", ".")
    return [
        path
        for path in paths
        if path.is_file() and not any(p.startswith(ignored) for p in path.relative_to(folder).parts)
    ]


def is_litter(name: str | Path) -> bool:
    """Whether a relative path is named as editors and file managers name backups and copies."""
    return any(map(LITTER.search, Path(name).parts))
