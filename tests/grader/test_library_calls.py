"""Harmless calls that work in plain Python work for student code, and tell it nothing of ours."""

from pathlib import Path

import pytest

from gamelabs.sandbox.launch import Spawner

CALLS = [
    "getpass.getuser() == os.getlogin() == 'student'",
    "Path.home() == Path(os.path.expanduser('~')) == Path(tempfile.gettempdir()) == Path.cwd()",
    "(Path.home() / '.scores').write_text('1')",
    "platform.system() and platform.platform() and platform.uname()",
    "os.get_terminal_size() == shutil.get_terminal_size() == (80, 24)",
    "locale.setlocale(locale.LC_ALL, '') and locale.getpreferredencoding()",
    "time.strftime('%c %Z') and datetime.datetime.now().astimezone()",
    "uuid.uuid4()",
    "os.getppid() > 0",
    "os.system('cls' if os.name == 'nt' else 'clear') == 0",
    "tempfile.NamedTemporaryFile().write(b'1')",
    "tempfile.TemporaryDirectory().cleanup() is None",
    "os.makedirs('saves/old') is None",
    "Path('a').write_text('1') and shutil.copy('a', 'b') and shutil.copy2('a', 'c')",
    "shelve.open('shelf').close() is None",
    "sqlite3.connect('scores.db').executescript('create table scores(points)')",
    "mimetypes.guess_type('a.txt')[0] == 'text/plain'",
]
IMPORTS = """
import datetime, getpass, locale, mimetypes, os, platform, shelve, shutil, sqlite3, tempfile
import time, uuid, zoneinfo
from pathlib import Path
"""


@pytest.mark.parametrize("confined", [True, False])
def test_harmless_calls_work(toy, score, launcher, confined):
    has_zones = Path("/usr/share/zoneinfo/Europe/Berlin").exists()
    calls = [*CALLS, *["zoneinfo.ZoneInfo('Europe/Berlin')"] * has_zones]
    tests = "".join(f"def test_{n}(): assert toy.call({call!r})\n" for n, call in enumerate(calls))
    program = IMPORTS + "def call(text): return bool(eval(text))"
    result = score(toy("import toy\n" + tests), program, launcher if confined else Spawner())
    assert [check.message for check in result.exercises[0].checks] == [""] * len(calls)
