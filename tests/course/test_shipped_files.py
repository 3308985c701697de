"""What goes out holds the labs that were asked for and those before them, and no litter."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.course.load import open_course
from gamelabs.publish import site as publish_site

STUB = '"""A lab."""\n\n\ndef f(x):\n    """Return x."""\n    raise NotImplementedError\n'
SUITE = """
from pathlib import Path
import pytest
from {lab} import f
{imports}
HERE = Path(__file__).parent

@pytest.mark.parametrize("path", {paths})
def test_f(path):
    assert f(path.read_text()) == path.read_text()
"""
SUITES = {
    "first": ("import shared", '[HERE / "data" / "a.txt"]'),
    "second": ("import shared, tools", '[*HERE.glob("cases/*.in"), HERE / f"table{1}.csv"]'),
    "exam": ("import shared, marking", '[HERE / "data" / "b.txt", *HERE.glob("golden/*")]'),
    "draft": ("import sketch", '[HERE / "c.txt"]'),
}
OF_FIRST = ["test_first.py", "data/a.txt"]
OF_SECOND = ["test_second.py", "tools/__init__.py", "deep.py", "cases/1.in", "table1.csv"]
SHARED = ["conftest.py", "shared.py"]
OF_OTHERS = ["marking.py", "data/b.txt", "golden/1.csv", "exam_key.csv", "sketch.py", "c.txt"]
UNUSED = ["oracle.py", "shared_old.py", "TODO.md"]
LITTER = [
    *("test_draft.py~", "test_first.py.bak", "shared.py.orig", "shared.py.swp", "#shared.py#"),
    *("test_first copy.py", "table1 - Copy.csv", "table1 (1).csv", "Copy of table1.csv"),
]


@pytest.fixture
def term(write):
    """A course of three labs and a draft. All that must not go out says so."""
    write("cs/course.toml", '[labs.first]\n[labs.second]\n[labs.exam]\nfiles = ["SECRET.txt"]')
    for name in [*OF_FIRST, *OF_SECOND, *SHARED]:
        write(f"cs/tests/suites/{name}", "")
    for name in [*OF_OTHERS, *UNUSED]:
        write(f"cs/tests/suites/{name}", "# SECRET")
    for name in LITTER:
        write(f"cs/tests/suites/{name}", "# SECRET LITTER")
    for lab, (imports, paths) in SUITES.items():
        mark = "# SECRET" if lab in ("exam", "draft") else ""
        suite = SUITE.format(lab=lab, imports=imports, paths=paths)
        write(f"cs/tests/suites/test_{lab}.py", suite + mark)
        write(f"cs/labs/{lab}.py", STUB + mark)
    write("cs/tests/suites/tools/__init__.py", "import deep")
    write("cs/tests/hidden/test_first.py", "import oracle, first\ndef test_it(): assert first.f(1)")
    write("cs/tests/hidden/test_first.py~", "# SECRET LITTER")
    write("cs/labs/earlier/first.1 copy.txt", "# SECRET LITTER")
    write("cs/labs/earlier/exam.1.txt", "# SECRET")
    write("cs/labs/SECRET.txt", "")


def files_of(archive):
    with zipfile.ZipFile(archive) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def beside_suites(names):
    return {name.split("tests/suites/")[1] for name in names if "tests/suites/" in name}


def test_a_handout_has_its_lab_and_in_its_wheel_the_earlier_ones(term, gamelabs):
    said = gamelabs("handout", "out", "--course", "cs", "--lab", "second")
    assert "Made out, with second.\nIts grader also has the labs that come before: first." in said
    assert "tests/suites/TODO.md" in said
    names = [path.as_posix() for path in folders.files_in(Path("out"))]
    assert beside_suites(names) == {*OF_SECOND, *SHARED}
    wheel = files_of(*Path("out/grader").iterdir())
    assert beside_suites(wheel) == {*OF_FIRST, *OF_SECOND, *SHARED}
    assert [name for name, data in wheel.items() if "/data/" in name and b"SECRET" in data] == []
    assert [name for name in wheel if "/data/labs/" in name] == [
        "gamelabs/data/labs/first.py",
        "gamelabs/data/labs/second.py",
    ]
    assert b'"exam"' not in wheel["gamelabs/data/course.json"]


def test_labs_with_no_order_do_not_go_out_with_each_other(term, write, gamelabs):
    write("cs/course.toml", "")
    said = gamelabs("handout", "out", "--course", "cs", "--lab", "second", "--update")
    assert "come before: rpsls, cards, rpssl, hangman.\n" in said


def test_a_file_that_a_suite_names_is_no_litter(term, write, gamelabs):
    write("cs/tests/suites/shared.py", 'SAMPLE = "table1 (1).csv"')
    gamelabs("handout", "out.zip", "--course", "cs", "--lab", "first")
    gamelabs("gradescope", "a.zip", "--course", "cs", "--lab", "first")
    for archive in "out.zip", "a.zip":
        assert beside_suites(files_of(archive)) & {*LITTER} == {"table1 (1).csv"}


@pytest.mark.parametrize(
    ("imports", "paths"),
    [("import test_exam", "[Path(__file__)]"), ("", '[*HERE.glob("data/*")]')],
)
def test_a_suite_that_needs_a_later_labs_file_is_refused(term, write, gamelabs, imports, paths):
    write("cs/tests/suites/test_first.py", SUITE.format(lab="first", imports=imports, paths=paths))
    said = gamelabs("handout", "out", "--course", "cs", "--lab", "first", code=2)
    assert "needs a file that students would not get" in said
    assert not Path("out").exists()


def test_an_autograder_has_no_litter_and_no_later_suite(term, gamelabs):
    gamelabs("gradescope", "a.zip", "--course", "cs", "--lab", "second")
    files = files_of("a.zip")
    assert [name for name, data in files.items() if b"SECRET LITTER" in data] == []
    assert "course/tests/suites/test_second.py" in files
    assert "course/tests/suites/test_exam.py" not in files


def test_a_site_has_no_litter(term, write, tmp_path):
    for name in "rules.md", "rules copy.md", "_static/logo.svg", "_static/logo.svg~":
        write(f"cs/docs/{name}", "")
    with open_course(tmp_path / "cs") as course:
        publish_site._gather_pages(course, tmp_path / "site")
    found = [*tmp_path.glob("site/docs/rules*"), *tmp_path.glob("site/docs/_static/logo*")]
    assert [path.name for path in found] == ["rules.md", "logo.svg"]


def test_an_instructors_own_gamelabs_checks_a_handout_of_one_lab(gamelabs):
    gamelabs("handout", "out", "--lab", "rpsls")
    assert "0/20" in gamelabs("check", "--path", "out", code=1)


def test_a_later_handouts_grader_checks_an_earlier_handout(term, write, gamelabs, tmp_path):
    for lab in "first", "second":
        gamelabs("handout", lab, "--course", "cs", "--lab", lab)
    shutil.unpack_archive(*Path("second/grader").iterdir(), "installed", "zip")
    write("first/labs/first.py", "def f(x): return x")
    command = [sys.executable, "-m", "gamelabs", "check", "--path", tmp_path / "first"]
    done = subprocess.run(command, cwd="installed", capture_output=True, encoding="utf-8")
    assert "1/1" in done.stdout, done.stderr


def test_a_file_that_a_test_needs_only_as_it_runs_is_missed_too(cs, write, gamelabs):
    write("cs/tests/suites/2031", "8")
    write("cs/solutions/pig.py", cs.solution.replace("PIPS = 21", "PIPS = 0"))
    due = "int(open(f'tests/suites/{2030 + 1}').read())"
    write("cs/tests/suites/test_pig.py", f"import pig\ndef test_it(): assert pig.best() == {due}")
    said = gamelabs("handout", "out", "--course", "cs", "--lab", "pig", code=2)
    assert "needs a file that students would not get" in said


def test_a_file_does_not_go_out_for_sharing_a_word_or_a_suffix(cs, write, gamelabs):
    suite = """
        import pig
        def test_the_data(): assert pig.best() == 8, "see scores.txt"
        def test_cases(): assert pig.best() == int(open(f"tests/suites/case{1}.txt").read())
        """
    write("cs/tests/suites/test_pig.py", suite)
    write("cs/solutions/pig.py", cs.solution.replace("PIPS = 21", "PIPS = 0"))
    for name in ("answers.txt", "data/key.json", "case1.txt"):
        write(f"cs/tests/suites/{name}", "8")
    said = gamelabs("handout", "out.zip", "--course", "cs", "--lab", "pig")
    assert beside_suites(files_of("out.zip")) == {"test_pig.py", "case1.txt"}
    assert "folder or pattern: tests/suites/case1.txt." in said
