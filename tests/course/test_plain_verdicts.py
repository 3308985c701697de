"""Awkward but ordinary tests. With `same_process`, each gets the verdict that pytest gives it."""

import re
import subprocess
import sys
import textwrap

import pytest

from gamelabs.sandbox.in_process import InProcess
from gamelabs.sandbox.launch import Spawner

PROGRAM = '''
import asyncio, dataclasses, enum, logging, math, os, random, sys, time, warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import date

MODE_AT_IMPORT = os.environ.get("TOY_MODE")

def double(n):
    """
    >>> double(2)
    5
    """
    return 2 * n

def first(items): return items[0]
def root(x): return math.sqrt(x)
def mode(): return os.environ.get("TOY_OTHER")
def year(): return date.today().year
def notify(phone): phone.send("hi")
def log(): logging.getLogger("toy").warning("hey")
def warn(): warnings.warn("old", DeprecationWarning)
def draw(): return random.random()
def depth(n): return n and 1 + depth(n - 1)
def save(): open("out.txt", "w").write("z")
def ask(): return input("Name? ")
def nap(): time.sleep(0.05)
def leave(): sys.exit(3)

def fail():
    error = ValueError("v")
    error.code = 7
    raise error

def in_threads(function, items):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(function, items))

async def later(value):
    await asyncio.sleep(0.001)
    return value

class Pet:
    def speak(self): return self.sound
    def __eq__(self, other): return self.sound == other.sound

@dataclasses.dataclass
class Point:
    x: int

class Colour(enum.Enum):
    RED = 1

if __name__ == "__main__":
    print(sys.argv[1:])
'''
TESTS = """
import asyncio, dataclasses, datetime, doctest, enum, importlib, inspect, os, pickle, random, runpy
import signal, sys, threading, time, unittest
from unittest import mock
import pytest

with mock.patch.dict(os.environ, TOY_MODE="early"):
    import toy
from toy import Pet

class Cow(Pet):
    sound = "moo"

def test_patch_before_import(): assert toy.MODE_AT_IMPORT == "early"
def test_identity(): assert toy.first(items := [(1, 2)]) is items[0]
def test_subclass(): assert Cow().speak() == "moo"
def test_crashing_eq(): assert Cow() != "moo"
def test_dataclass(): assert dataclasses.asdict(toy.Point(1)) == {"x": 1}
def test_enum(): assert issubclass(toy.Colour, enum.Enum)
def test_pickle(): assert pickle.loads(pickle.dumps(toy.Point(1))) == toy.Point(1)
def test_source(): assert "2 * n" in inspect.getsource(toy.double) in open(toy.__file__).read()
def test_doctest(): assert doctest.testmod(toy).failed == 0
def test_shallow(): assert toy.depth(900) == 900
def test_deep(): assert toy.depth(5000) == 5000
def test_exit(): toy.leave()
def test_no_input(): toy.ask()
def test_asyncio(): assert asyncio.run(toy.later(1)) == 1
def test_callback_in_threads(): assert toy.in_threads(lambda x: -x, [1, 2, 3]) == [-1, -2, -3]
def test_main_thread(): assert threading.current_thread() is threading.main_thread()
async def test_coroutine(): pass

def test_ban():
    with mock.patch("math.sqrt", side_effect=AssertionError):
        assert toy.root(4) == 2

def test_environment(monkeypatch):
    monkeypatch.setenv("TOY_OTHER", "x")
    assert toy.mode() == "x"

def test_today():
    with mock.patch("toy.date") as fake:
        fake.today.return_value = datetime.date(2000, 1, 1)
        assert toy.year() == 2000

def test_mock():
    toy.notify(phone := mock.Mock())
    phone.send.assert_called_once_with("hi")

def test_attribute_of_an_error():
    with pytest.raises(ValueError) as raised:
        toy.fail()
    assert raised.value.code == 7

def test_caplog(caplog):
    toy.log()
    assert "hey" in caplog.text

def test_warns():
    with pytest.warns(DeprecationWarning):
        toy.warn()

@pytest.mark.filterwarnings("error")
def test_no_warning(): toy.warn()

def test_one_random():
    state, drawn = random.getstate(), toy.draw()
    random.setstate(state)
    assert toy.draw() == drawn

def test_one_folder():
    toy.save()
    assert open("out.txt").read() == "z"

def test_sleep():
    began = time.monotonic()
    toy.nap()
    assert time.monotonic() - began > 0.04

def test_script(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["toy.py", "a"])
    runpy.run_path(toy.__file__, run_name="__main__")
    runpy.run_module("toy", run_name="__main__")
    assert capsys.readouterr().out == "['a']\\n" * 2

@pytest.mark.skipif(sys.platform == "win32", reason="it has no alarm")
def test_alarm():
    usual = signal.signal(signal.SIGALRM, print)
    signal.alarm(0)
    signal.signal(signal.SIGALRM, usual)

def test_many_threads():
    threads = [threading.Thread(target=toy.nap) for _ in range(100)]
    [each.start() for each in threads]
    [each.join() for each in threads]

@pytest.fixture
def untidy():
    yield
    assert toy.double(1) == 3

def test_teardown(untidy): pass

class TestLater(unittest.IsolatedAsyncioTestCase):
    async def test_right(self): self.assertEqual(await toy.later(1), 1)
    async def test_wrong(self): self.assertEqual(await toy.later(1), 2)

class TestKept(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.patch = mock.patch("builtins.input", str.upper)
    @classmethod
    def tearDownClass(cls): cls.patch.stop()
    def test_1(self): self.patch.start()
    def test_2(self): self.assertEqual(toy.ask(), "NAME? ")

class TestLast(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): assert toy.double(1) == 3
    def test_1(self): pass
    def test_2(self): pass

def test_caught_input():
    with pytest.raises(OSError):
        toy.ask()

def test_reload():
    old = toy.double
    assert importlib.reload(toy).double is not old
"""


@pytest.fixture(scope="module")
def failed_under_pytest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    (folder / "toy.py").write_text(PROGRAM)
    (folder / "test_toy.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-q", "--tb=no"]
    said = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
    names = re.findall(r"(?m)^(?:FAILED|ERROR) test_toy.py::(\S+)", said)
    assert len(names) == 11, said
    return {name.replace("::", ".").replace("test_", "") for name in names}


@pytest.mark.parametrize("kind", ["default", "spawned", "in process"])
def test_each_verdict_is_plain_pytests(failures, launcher, failed_under_pytest, kind):
    where = {"default": launcher, "spawned": Spawner(), "in process": InProcess()}[kind]
    failed = failures(TESTS, PROGRAM, "same_process = true", launcher=where)
    assert failed.keys() == failed_under_pytest, failed
    assert "toy" not in sys.modules


def test_a_test_that_imports_a_script_runs_it_once(failures):
    tests = """
        def test_run(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda: "4")
            import toy
            assert (capsys.readouterr().out, open("log.txt").read()) == ("44\\n", "ran")
    """
    program = "open('log.txt', 'a').write('ran')\nprint(input() * 2)\n"
    assert failures(tests, program, "same_process = true") == {}
    failed = failures(tests, program + "1 / 0", "same_process = true")
    assert "raised ZeroDivisionError" in failed["run"]


def test_the_top_of_a_suite_sees_the_import_as_it_is(write, failures):
    write("tests/suites/helpers.py", "WANTED = '2\\n'")
    tests = """
        import contextlib, io, sys, helpers
        sys.stdin = io.StringIO("1")
        with contextlib.redirect_stdout(io.StringIO()) as out:
            import toy
        HAS = hasattr(toy, "gone")
        try:
            from toy import extra
        except ImportError:
            extra = None
        def test_output(): assert out.getvalue() == helpers.WANTED
        def test_has(): assert HAS
        def test_optional(): assert extra is None
    """
    program, own = "from helpers import ONE\nprint(int(input()) + ONE)", {"helpers.py": "ONE = 1"}
    assert [*failures(tests, program, "same_process = true", modules=own)] == ["has"]


def test_parameters_that_need_real_values_come_from_the_stub(failures):
    tests = """
        import pytest, toy
        @pytest.mark.parametrize("name", toy.NAMES)
        def test_short(name): assert toy.short(name) == name[0]
    """
    stub, short = 'NAMES = ["ab", "cd"]\n', "def short(name): return name[0]"
    assert failures(tests, stub + short, "same_process = true", stub) == {}
    failed = failures(tests, f"NAMES = []\n{short}", "same_process = true", stub)
    assert "other cases than it should" in failed["short"]


MESSAGES = {
    "assert double(2) == 4": "double(2) returned 99, but should return 4.",
    "items = [4]\nassert last(items) == 4": "last(items) raised IndexError: list index out of "
    "range. It should return 4.\nBy then, items is [4].\nOn line 2, `items[len(items)]` asks for",
    "with pytest.raises(TypeError):\n    double(None)": "double(None) should raise TypeError, but",
    "n = 2\nn = double(n)\nassert n == 4": "double(n) returned 99, but should return 4.",
    "assert double(1) < 5": "The check expects: double(1) < 5\nHere, that is: 99 < 5",
    "assert len(double(1))": "The check could not go on at `assert len(double(1))`: TypeError",
    "assert gone is not None": "Your file has no gone.",
    "with pytest.raises(Exception):\n    gone()": "Your file has no gone.",
    "import toy\nwith pytest.raises(Exception):\n    toy.gone()": "Your file has no gone.",
    "print(1)\nassert capsys.readouterr().out == '2\\n'": "Your code printed something other than",
    "TestCase().assertTrue(0, 'One.\\nTwo.')": "One.\nTwo.",
    "pytest.skip('Not today.')": "The check was skipped, and so earns nothing. Not today.",
}


def test_a_failure_names_the_call_and_its_values(failures):
    tests = "import pytest\nfrom unittest import TestCase\nfrom toy import double, gone, last\n"
    for number, body in enumerate(MESSAGES):
        tests += f"def test_{number}(capsys):\n{textwrap.indent(body, '    ')}\n"
    program = "def double(n): return 99\ndef last(items): return items[len(items)]"
    failed = failures(tests, program, "same_process = true")
    starts = [failed[str(n)][: len(start)] for n, start in enumerate(MESSAGES.values())]
    assert starts == [*MESSAGES.values()]
    assert "n is" not in failed["3"]
