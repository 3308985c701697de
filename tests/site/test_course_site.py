"""`gamelabs site`, for a course with two bundled labs and one of its own."""

import json
import re
import subprocess
import sys
import zipfile

import pytest

TITLE = "CS <b>101</b> & *more*"
SETTINGS = f"""
title = "{TITLE}"
timezone = "Europe/Berlin"
hand_in = "Use <the> *box* at https://example.edu/a_b_c."
[late]
percent_per_day = 10
[labs.rpssl]
[labs.cards]
due = 2030-10-05T23:59:00
points = {{ war = 10 }}
[labs.pig]
files = ["scores.txt"]
seconds = 3
points = {{ pig = 4 }}
manual = {{ "<b>*style*" = 2 }}
"""
STUB = '''\
"""Pig."""


class Scores:
    """Past scores."""

    def __init__(self, name: str) -> None:
        """Read a file of numbers."""
        raise NotImplementedError

    def mean(self) -> float:
        """Return their mean."""
        raise NotImplementedError
'''
SUITE = """
import pytest
from pig import Scores

def test_the_mean():
    assert Scores("scores.txt").mean() == pytest.approx(4.667, abs=0.001)

def test_a_missing_file():
    with pytest.raises(OSError):
        Scores("none.txt")

def test_it_is_a_float():
    assert type(Scores("scores.txt").mean()) is float
"""
WORK = """\
class Scores:
    def __init__(self, name):
        self.all = [int(line) for line in open(name)]

    def mean(self):
        return sum(self.all) / len(self.all)
"""
FILES = {
    "course.toml": SETTINGS,
    "labs/pig.py": STUB,
    "labs/scores.txt": "2\n4\n8\n",
    "tests/suites/test_pig.py": SUITE,
    "tests/hidden/test_pig.py": "import pig\ndef test_okapi(): assert pig.Scores('scores.txt')",
    "docs/syllabus.md": "# Syllabus\n",
}


def gamelabs(home, *args, code=0):
    command = [sys.executable, "-m", "gamelabs", *map(str, args)]
    done = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert done.returncode == code, done.stderr
    return done


@pytest.fixture(scope="module")
def home(tmp_path_factory, www, browser):
    home = tmp_path_factory.mktemp("course")
    for name, text in FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text, "utf-8")
    assert gamelabs(home, "site", www / "cs").stderr == ""
    return home


def test_it_has_the_course_and_nothing_else(home, www, visitor):
    pages = {path.stem for path in (www / "cs").rglob("*.html")} - {"index", "search"}
    assert pages == {"rpssl", "cards", "pig", "students", "workbench", "syllabus"}
    with zipfile.ZipFile(www / "cs/_static/workbench/grader.zip") as grader:
        texts = [name.encode() + grader.read(name) for name in grader.namelist()]
    texts += [path.read_bytes() for path in (www / "cs").rglob("*") if path.is_file()]
    assert not any(re.search(b"test_okapi|test_hangman", text) for text in texts)

    page = visitor.read("cards", "cs").page
    assert page.locator(".sidebar-brand-text").inner_text() == TITLE
    facts = "Lab 2, 34 points. Due Saturday 5 October 2030, 23:59 (Europe/Berlin). Late work loses"
    assert page.locator(".facts").inner_text().startswith(facts)
    assert "10 points" in page.locator("#war .points").inner_text()
    assert "Use <the> *box* at" in page.locator(".hand-in").inner_text()
    assert page.locator(".hand-in a").first.get_attribute("href") == "https://example.edu/a_b_c"

    page = visitor.read("pig", "cs").page
    assert "Hidden checks are worth 1 more point." in page.locator(".facts").inner_text()
    for place in (".facts", ".hand-in"):
        assert "up to 2 more points for <b>*style*." in page.locator(place).inner_text()
    with page.expect_download() as started:
        page.get_by_role("link", name="scores.txt").click()
    assert started.value.path().read_text() == FILES["labs/scores.txt"]


def test_the_workbench_gives_the_command_lines_score(home, visitor, tmp_path):
    bench = visitor.open("pig", "cs")
    spin = "end = time.time() + 1.5\n        while time.time() < end: pass"
    slow = WORK.replace("return sum", f"import time; {spin}\n        return sum")
    for work, score in ((WORK.replace(" / ", " // "), 1.34), (slow, 4)):
        (tmp_path / "pig.py").write_text(work)
        options = "--course", ".", "--path", tmp_path, "--json"
        assert (
            json.loads(gamelabs(home, "check", *options, code=score < 4).stdout)["score"] == score
        )
        bench.write(work)
        bench.press("check")
        assert bench.scores() == {"pig": f"{score}/4"}
    assert bench.wait() == "Score: 4 of 4. Everything passes."
    assert bench.part("play").is_hidden()
    assert bench.ask('Scores("scores.txt").all') == "[2, 4, 8]"


def test_building_again_replaces_only_the_last_build(home, tmp_path):
    out = tmp_path / "public"
    out.mkdir()
    (out / "index.html").write_text("mine")
    assert "never overwritten" in gamelabs(home, "site", out, code=2).stderr
    (out / "index.html").unlink()
    for lab in ("rpsls", "hangman"):
        (tmp_path / "course.toml").write_text(f"[labs.{lab}]")
        assert gamelabs(tmp_path, "site", out).stderr == ""
        assert [path.name for path in (out / "labs").iterdir()] == [f"{lab}.html"]
        assert (out / "CNAME").exists() == (lab == "hangman")
        (out / "CNAME").touch()
