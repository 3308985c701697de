"""Run this file to check your labs. There is nothing in it to change, or to hand in.

The first time, it offers to install the grader into the folder `.venv` beside it.
With `--install`, it does only that, and does not ask.
"""

# Python 3.6 must be able to read this file, so that it can say that it is too old.
import os
import sys

# Python looks here first for modules, and would find a student's random.py before its own.
HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [entry for entry in sys.path if entry and os.path.realpath(entry) != HERE]

import io
import re
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

OLDEST = (3, 10)
VENV = Path(HERE, ".venv")
COMMANDS = VENV / ("Scripts" if os.name == "nt" else "bin")
VENV_PYTHON = COMMANDS / ("python.exe" if os.name == "nt" else "python")
PROMPT = "Your choice: "  # What the grader prints when it waits for an answer.
WIDTH = "76"  # IDLE's window has 80 columns, and draws a tick wider than a letter.

TOO_OLD = """\
This is Python {}.{}, and the labs need Python {}.{} or newer.
Install the newest Python from https://www.python.org/downloads/ and close this window.
Then run check.py again: from the IDLE that came with the new Python, or in a new terminal.
If you use Thonny, install the newest Thonny instead. Your work stays as it is."""
OFFER = """\
The grader for these labs is not installed yet. Installing it takes a minute,
needs the internet, and changes only the folder {}."""


class Trouble(Exception):
    """Why nothing can be checked, and what to do about it."""


def main() -> int:
    if sys.argv[1:] not in ([], ["--install"]):
        raise Trouble("check.py takes only --install. README.md has the other commands.")
    if sys.version_info < OLDEST:
        raise Trouble(TOO_OLD.format(*sys.version_info[:2], *OLDEST))
    print_anything()
    version = handout_version()
    if sys.argv[1:]:
        install()
        return 0
    for python in (VENV_PYTHON, own_python()):
        if has_grader(python, version):
            return check(python)
    print(OFFER.format(VENV))
    if ask("Install it now? Press Enter for yes, or type n: ") not in ("", "y", "yes"):
        raise Trouble("Nothing was installed. Run check.py again when you are ready.")
    install()
    return check(VENV_PYTHON)


def handout_version() -> str:
    """Another week's grader may be installed, and could give another score."""
    listing = Path(HERE, "requirements.txt")
    text = listing.read_text("utf-8", "replace") if listing.is_file() else ""
    found = re.search(r"grader/gamelabs-([^-]+)-.*\.whl", text)
    if not (found and Path(HERE, found[0]).is_file()):
        raise Trouble(
            f"The handout's requirements.txt or its grader folder is missing from {HERE}.\n"
            "Unzip the whole handout, and run the check.py that is in it."
        )
    return found[1]


def own_python() -> Path:
    """On Windows, IDLE runs on pythonw.exe, whose programs print nothing in a terminal."""
    python = Path(sys.executable)
    return python.with_name(re.sub(r"(?i)^pythonw(?=.*\.exe$)", "python", python.name))


def has_grader(python: Path, version: str) -> bool:
    code = f"from importlib.metadata import version; sys.exit(version('gamelabs') != {version!r})"
    return works(script(python, code))


def install() -> None:
    print("Installing the grader...", flush=True)
    if not is_sound():
        make_venv()
    require(
        module(
            VENV_PYTHON, "pip", "install", "-q", "--no-input", "--no-user", "-r", "requirements.txt"
        ),
        "The grader could not be installed. Check that you are online, and run check.py again.",
    )
    print("The grader is installed.\n")


def is_sound() -> bool:
    """A `.venv` may be too old, half made, or moved from where its commands expect it."""
    new_enough = script(VENV_PYTHON, f"sys.exit(sys.version_info < {OLDEST})")
    return works(new_enough) and works([str(COMMANDS / "pip"), "--version"])


def make_venv() -> None:
    python = own_python()
    if VENV in python.parents:  # It is about to be moved.
        python = python.resolve()
    if os.path.lexists(VENV):  # It is not deleted, since some editors save work in there.
        number = 1
        while os.path.lexists(f"{VENV}-old-{number}"):
            number += 1
        VENV.rename(f"{VENV}-old-{number}")
        print(f"The .venv that was here cannot be used. It is now .venv-old-{number}.")
    VENV.mkdir()
    try:
        require(
            module(python, "venv", str(VENV)),
            "Python could not make the folder .venv. Mend what it says, and run check.py again.",
        )
    except BaseException:
        shutil.rmtree(VENV, ignore_errors=True)
        raise


def check(python: Path) -> int:
    """Pass on what the grader prints and asks. An editor's window is no file that it could use."""
    code = "from gamelabs.cli import main; sys.exit(main(['check', '--menu']))"
    line, has_just_asked = "", False
    with start(script(python, code)) as grader:
        try:
            for letter in letters(grader):
                line += letter
                has_just_asked = line == PROMPT
                if has_just_asked:
                    print(ascii(ask(PROMPT) or "")[1:-1], file=grader.stdin, flush=True)
                    line = ""
                elif letter == "\n":
                    print(line, end="", flush=True)
                    line = ""
        except BaseException:
            grader.kill()
            raise
    if not has_just_asked:
        raise Trouble("The check has stopped.")
    return grader.returncode


def letters(process: "subprocess.Popen[str]") -> Iterator[str]:
    output = process.stdout
    assert output
    return iter(lambda: output.read(1), "")


def script(python: Path, code: str) -> "list[str]":
    """A command for `code`, which imports nothing from the handout's folder."""
    return [str(python), "-c", f"import sys; sys.path[:] = filter(None, sys.path); {code}"]


def module(python: Path, name: str, *arguments: str) -> "list[str]":
    code = f"import runpy; runpy.run_module({name!r}, run_name='__main__', alter_sys=True)"
    return [*script(python, code), *arguments]


def start(command: "list[str]") -> "subprocess.Popen[str]":
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    settings = {"PYTHONPATH": "", "PYTHONIOENCODING": f"{encoding}:replace", "COLUMNS": WIDTH}
    return subprocess.Popen(
        command,
        cwd=HERE,
        env={**os.environ, **settings},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding=encoding,
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def works(command: "list[str]") -> bool:
    try:
        require(command, "")
    except (Trouble, OSError):
        return False
    return True


def require(command: "list[str]", advice: str) -> None:
    with start(command) as process:
        said, _ = process.communicate()
    if process.returncode:
        raise Trouble("\n".join([*said.strip().splitlines()[-12:], "", advice]))


def ask(question: str) -> "str | None":
    """None if nobody is there to answer."""
    try:
        return input(question).strip().lower()
    except (EOFError, RuntimeError):
        print()
        return None


def print_anything() -> None:
    """As `gamelabs` does: a pipe gets UTF-8, and no character stops the program."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        is_settled = sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING")
        sys.stdout.reconfigure(encoding=None if is_settled else "utf-8", errors="replace")


def may_vanish() -> bool:
    """The window of a double click closes with the program. An editor's does not."""
    keyboard = sys.__stdin__
    return keyboard is not None and keyboard is sys.stdin and keyboard.isatty() and not sys.argv[1:]


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
    except (Trouble, OSError) as trouble:
        print(trouble)
        if may_vanish():
            ask("\nPress Enter to close.")
        sys.exit(2)
