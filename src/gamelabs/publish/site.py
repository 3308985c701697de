"""`gamelabs site`: a course's pages and workbench, without the instructors' manual."""

import html
import io
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from gamelabs.course import folders
from gamelabs.course.course import Course
from gamelabs.errors import UsageError
from gamelabs.publish.bundle import instructors_folder
from gamelabs.publish.leaks import labs_to_ship, require_all_files
from gamelabs.text import decode_source, printable

DOCS_EXTRA = {"furo": "furo", "myst_parser": "myst-parser", "sphinx": "sphinx"}
FOR_STUDENTS = ("_ext/", "_static/course.css", "_front.md", "students.md", "workbench.md")
MADE = ".gamelabs-site"  # It lists the files of the last build, which alone may be replaced.
CONF = """\
import pathlib, sys
sys.path.insert(0, str(pathlib.Path(__file__).parent / "docs" / "_ext"))
from gamelabs.publish.sphinx_extension.conf import *
"""
FRONT = """\
# {title}

```{{include}} _front.md
```

```{{toctree}}
:caption: Guides
:hidden:

{pages}
```
"""
PAGE = "# {title}\n\n## Exercises\n\n```{{exercises}} {lab}\n```\n\n```{{workbench}} {lab}\n```\n"


def make_site(course: Course, out: Path) -> None:
    _require_tools()
    earlier = _earlier_build(out)
    _, shipped = labs_to_ship(course, [])
    require_all_files(course, shipped)
    with TemporaryDirectory(prefix="gamelabs-site-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        _gather_pages(course, scratch)
        _build(course, scratch, _packages(scratch))
        _publish(scratch / "site", out, earlier)


def _require_tools() -> None:
    missing = []
    if not all(map(find_spec, DOCS_EXTRA)):
        command = f"{sys.executable} -m pip install {' '.join(DOCS_EXTRA.values())}"
        missing.append(f"the docs extra of gamelabs. To install it: {command}")
    if not (shutil.which("node") and shutil.which("npm")):
        missing.append(
            "Node.js 18 or later, with npm, for the workbench. Install it from https://nodejs.org, "
            "or on Debian and Ubuntu with: sudo apt install nodejs npm"
        )
    if missing:
        raise UsageError("\n".join(f"The site needs {what}" for what in missing))


def _earlier_build(out: Path) -> set[Path]:
    if (out / MADE).is_file():
        names = (out / MADE).read_text("utf-8").splitlines()
        return {path for path in out.rglob("*") if path.relative_to(out).as_posix() in names}
    if out.is_file() or any(not path.name.startswith(".") for path in out.glob("*")):
        raise UsageError(
            f"{out} exists, and is not an earlier site, so it is never overwritten. Choose a new "
            "name."
        )
    return set()


def _gather_pages(course: Course, scratch: Path) -> None:
    """Copy the bundled pages for students into `scratch`, and the course's own over them."""
    bundled, docs = instructors_folder("docs"), scratch / "docs"
    files = {
        n: path for n, path in _files(bundled).items() if n.startswith((*FOR_STUDENTS, "labs/"))
    }
    own = _files(course.home / "docs")
    if (course.home / "conf.py").is_file():  # A checkout, whose other pages are the manual.
        own = {n: path for n, path in own.items() if n.startswith((*FOR_STUDENTS, "labs/"))}
    pages = {f"labs/{spec.name}.md": spec for spec in course.labs()}
    for name, source in (files | own).items():
        # Sphinx publishes any other file only if a page refers to it.
        if folders.is_litter(name) and (name.endswith(".md") or name.startswith("_static/")):
            continue
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        if not name.endswith(".md"):
            shutil.copyfile(source, docs / name)
        elif name in pages or not name.startswith("labs/"):
            (docs / name).write_text(decode_source(source.read_bytes()), "utf-8")
    for name, spec in pages.items():
        if not (docs / name).exists():
            (docs / name).write_text(PAGE.format(title=_plain(spec.title), lab=spec.name), "utf-8")
    if "index.md" not in own:
        others = "\n".join(path.stem for path in sorted(docs.glob("[!_]*.md")))
        front = FRONT.format(title=_plain(course.settings.title or "Game labs"), pages=others)
        (docs / "index.md").write_text(front, "utf-8")
    shutil.copytree(course.root / "labs", scratch / "labs")  # A page may quote its stub.
    (scratch / "conf.py").write_text(CONF, "utf-8")


def _files(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in folders.files_in(folder)}


def _plain(text: str) -> str:
    """Return Markdown that shows `text` literally, with its web addresses as links."""
    pieces = re.split(r"(https?://[^\s<>]*[\w/])", text)
    return "".join(
        f"<{piece}>" if number % 2 else re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", piece)
        for number, piece in enumerate(pieces)
    )


def _packages(scratch: Path) -> Path:
    """Return the workbench's `node_modules`: a checkout's own, or else a fresh install."""
    sources = instructors_folder("workbench")
    if (sources / "node_modules" / "pyodide").is_dir():
        return sources / "node_modules"
    for name in ("package.json", "package-lock.json"):
        shutil.copyfile(sources / name, scratch / name)
    command = [shutil.which("npm") or "npm", "ci", "--ignore-scripts", "--omit=dev", "--no-audit"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UsageError(
            f"{done.stderr.strip()}\n\n"
            "npm could not fetch the workbench's packages. Are you online?"
        )
    return scratch / "node_modules"


def _build(course: Course, scratch: Path, packages: Path) -> None:
    from sphinx.application import Sphinx
    from sphinx.errors import SphinxError
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    warnings = io.StringIO()
    options: dict[str, object] = {"course": course, "workbench_packages": str(packages)}
    if title := course.settings.title:
        options |= {"project": title, "html_title": html.escape(title)}
    if course.settings.hand_in:
        options["hand_in"] = _plain(course.settings.hand_in)
    folders = scratch / "docs", scratch, scratch / "site", scratch / "doctrees"
    try:
        with patch_docutils(scratch), docutils_namespace():
            Sphinx(*folders, "html", options, status=None, warning=warnings).build()
    except SphinxError as error:
        raise UsageError(f"The site could not be built. {error}") from None
    finally:
        said = re.sub(r"\x1b\[[\d;]*m", "", warnings.getvalue())
        print(printable(said.replace(str(scratch), str(course.home))), end="", file=sys.stderr)


def _publish(site: Path, out: Path, earlier: set[Path]) -> None:
    """Copy the site to `out`, replacing the `earlier` build and touching nothing else."""
    files = _files(site)
    for name in files:
        if (out / name).exists() and out / name not in earlier:
            raise UsageError(
                f"{out / name} is not from an earlier build, and is never overwritten. Move it "
                "away, or choose another folder."
            )
    out.mkdir(parents=True, exist_ok=True)
    for path in earlier:
        path.unlink()
    (out / MADE).write_text("\n".join(files), "utf-8")
    (out / ".nojekyll").touch()  # Or else GitHub Pages would leave out `_static/`.
    for name, source in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, out / name)
