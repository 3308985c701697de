"""`check`, `hint` and pytest, as a student runs them."""

import io
import json
import os
import queue
import re
import shutil
import subprocess
import sys
import threading

import pytest
from rich.console import Console

from gamelabs.cli.terminal import clear
from gamelabs.course import folders
from gamelabs.course.course import installed_course

course = installed_course()

TEN_BUG = """
def card_lt(a, b):
    print("\\x1b]0;title\\x07\\x1b[31mcomparing \\x08\\x9b [bold]", a)
    return (VALUES.index(a[0]), SUITS.index(a[-1])) > (VALUES.index(b[0]), SUITS.index(b[-1]))
"""


def scores(done):
    return {
        e["name"]: e["score"] for lab in json.loads(done.stdout)["labs"] for e in lab["exercises"]
    }


def test_solutions_get_full_marks(run):
    done = run("check", "--path", folders.ROOT / "solutions", "--json", "--seed", 7)
    report = json.loads(done.stdout)
    assert (done.returncode, report["format"], report["seed"]) == (0, 1, 7)
    assert report["score"] == report["max_score"] >= 100
    assert report["suites"] == course.suites_hash()
    assert all(lab["notes"] == [] for lab in report["labs"])


def test_stubs_are_not_started(run):
    done = run("check", "--json", cwd=folders.ROOT)
    report = json.loads(done.stdout)
    assert (done.returncode, report["score"]) == (1, 0)
    assert {e["status"] for lab in report["labs"] for e in lab["exercises"]} == {"not_started"}
    text = run("check", "rpsls", cwd=folders.ROOT).stdout
    assert "name_to_number is not started" in text
    assert "Error" not in text


def test_feedback_names_the_call_and_the_line(run, write):
    path = write("cards", TEN_BUG)
    line = len(path.read_text("utf-8").splitlines())
    text = run("check").stdout
    assert "cards  25/30" in text
    assert f"card_lt, labs{os.sep}cards.py:{line}" in text
    assert 'card_lt("9♣", "10♣") raised ValueError' in text
    assert "It should return True." in text
    assert re.findall(r"line \d+, in (\w+)", text) == ["card_lt"]
    assert "| comparing \\x08\\x9b [bold] 9♣" in text
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)


@pytest.mark.parametrize("folder", ["solutions", "labs", "wrong"])
def test_pytest_agrees_with_check(run, write, tmp_path, folder):
    write("cards", TEN_BUG, folder="wrong")
    write("rpsls", "def broken(:", folder="wrong")
    for name in ("conftest.py", "random.py"):
        (tmp_path / "wrong" / name).write_text("raise SystemExit('hijacked')")
    (tmp_path / "wrong" / "pytest.ini").write_text("[pytest]\naddopts = --collect-only")
    path = (tmp_path if folder == "wrong" else folders.ROOT) / folder
    report = json.loads(run("check", "--json", "--path", path).stdout)
    option = [] if folder == "labs" else ["--submission", path]
    done = run("tests/suites", *option, "-rpf", module="pytest", cwd=folders.ROOT)
    assert re.search(rf"gamelabs: the suites grade .*{folder}/", done.stdout)
    assert f"total  {report['score']}/{report['max_score']}" in done.stdout
    checks = [check for lab in report["labs"] for e in lab["exercises"] for check in e["checks"]]
    passed = {check["name"] for check in checks if check["score"]}
    failed = set(re.findall(r"FAILED \S+::(\w+)", done.stdout))
    assert set(re.findall(r"PASSED \S+::(\w+)", done.stdout)) - failed == passed
    assert failed.isdisjoint(passed)
    assert done.returncode == (folder != "solutions")


def test_students_can_run_the_doctests_and_editing_them_changes_no_score(run, write):
    path = write("rpsls")
    config = ["-c", folders.ROOT / "pyproject.toml", "--rootdir", "."]
    assert "4 passed" in run(*config, path, module="pytest").stdout
    path.write_text(path.read_text("utf-8").replace("    'spock'\n", "    'kirk'\n"), "utf-8")
    assert "1 failed" in run(*config, path, module="pytest").stdout
    assert run("check").returncode == 0


def test_files_beside_the_labs_hijack_nothing(run, write, tmp_path):
    write("rpsls", folder=".")
    for name in ("random", "json", "argparse", "inspect"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('hijacked')")
    assert "20/20" in run("check").stdout


def test_an_edit_of_the_same_length_is_seen(run, write):
    path = write("rpsls")
    assert run("check").returncode == 0
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"randint(1, 5)", b"randint(1, 4)"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scores(run("check", "--json"))["computer_choice"] == 0


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["check", "chess"], "no lab called 'chess'. The labs are: "),
        (["check", "--path", "nowhere"], "no folder nowhere"),
        (["check", "--path", "labs/rpsls.py"], "is a file. Give the folder"),
        (["check", "cards"], "If cards.py.txt is your lab, rename it."),
        (["check", "hangman"], "There is no hangman.py in "),
        (["check", "rpssl"], "over 1,000,000 bytes"),
        (["check", "--menu", "--json"], "cannot go with --json or --watch"),
        (["hint", "cardlt"], "Did you mean card_lt?"),
    ],
)
def test_plain_messages(run, write, tmp_path, args, message):
    write("rpsls")
    (tmp_path / "labs" / "cards.py.txt").touch()
    (tmp_path / "labs" / "rpssl.py").write_bytes(b"#" * 1_000_001)
    done = run(*args)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_a_syntax_error_scores_zero_with_its_line(run, tmp_path):
    (tmp_path / "rpsls.py").write_text("x = 1\ndef name_to_number(name)\n    return 1\n")
    done = run("check")
    assert done.returncode == 1
    assert "0/20" in done.stdout
    assert "syntax error on line 2" in done.stdout
    assert "def name_to_number(name)" in done.stdout


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_narrow_consoles_and_unusual_folders(run, write, tmp_path, encoding):
    write("cards", TEN_BUG, folder="мои labs 実験")
    done = run("check", "--path", "мои labs 実験", PYTHONIOENCODING=encoding, NO_COLOR="1")
    assert (done.returncode, done.stderr) == (1, "")
    assert "[ok] DECK" in done.stdout
    assert 'card_lt("9[club suit]", "10[club suit]")' in done.stdout


@pytest.mark.parametrize("command", [["check"], ["hint"], ["trace", "cards"], ["check", "--menu"]])
def test_a_pipe_gets_utf_8_whatever_the_system_would_choose(run, write, command):
    write("cards", TEN_BUG)
    narrow = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    assert 'card_lt("9♣", "10♣")' in run(*command, **narrow).stdout


@pytest.mark.parametrize(
    ("screen", "written", "commands"),
    [
        ({"force_terminal": True, "legacy_windows": False}, "\x1b[2J\x1b[H", []),
        ({"force_terminal": True, "legacy_windows": True}, "", ["cls"]),
        ({"force_terminal": False, "legacy_windows": True}, "-" * 40 + "\n", []),
        ({"force_terminal": True, "_environ": {"TERM": "dumb"}}, "-" * 40 + "\n", []),
    ],
)
def test_every_kind_of_screen_is_wiped_or_ruled_off(monkeypatch, screen, written, commands):
    ran = []
    monkeypatch.setattr(subprocess, "run", lambda command, **_: ran.append(command))
    out = Console(file=io.StringIO(), **{"_environ": {}, **screen})
    clear(out)
    assert (out.file.getvalue(), ran) == (written, commands)


def test_the_menu_gives_each_hint_in_turn_a_trace_and_another_check(run, write):
    write("cards", TEN_BUG)
    done = run("check", "--menu", typed="h\nH\nt\nc\nh\nh\n\nc\n")
    assert done.returncode == 1
    seen = re.findall(r"25/30|Hint \d|step by step", done.stdout)
    assert seen == ["25/30", "Hint 1", "Hint 2", "step by step", "25/30", "Hint 3", "Hint 1"]
    assert "gamelabs " not in done.stdout


def test_the_menu_judges_examples(run, write):
    write("cards", TEN_BUG)
    assert (
        "Your examples catch 0 of 6 wrong versions." in run("check", "--menu", typed="e\n").stdout
    )


def test_the_menu_explains_the_lab_that_was_saved_last(run, write):
    paths = [write("rpsls", "def computer_choice():\n    return 1"), write("cards", TEN_BUG)]
    for older, exercise in zip(paths, ["card_lt", "computer_choice"], strict=True):
        for path in paths:
            os.utime(path, (0, 1e9 if path == older else 1.1e9))
        assert f"\n{exercise}, labs" in run("check", "--menu").stdout


def test_only_a_finished_lab_is_to_be_handed_in(run, write):
    write("rpsls")
    assert f"Hand in labs{os.sep}rpsls.py, with" in run("check").stdout
    write("cards", TEN_BUG)
    assert f"Hand in labs{os.sep}rpsls.py, with" in run("check", "--menu").stdout
    write("rpsls", "def broken(:")
    done = run("check", "--menu", typed="h\n")
    assert "Hand in" not in done.stdout
    assert "to get a hint" not in done.stdout


def test_printed_output_of_passing_code_can_be_seen(run, write):
    write("rpsls", "def computer_choice():\n    print('thinking')\n    return random.randint(1, 5)")
    assert "thinking" not in run("check").stdout
    assert "computer_choice printed\n  | thinking" in run("check", "--printed").stdout


def test_breakpoint_stops_in_process(run, write):
    write("rpsls", "def name_to_number(name):\n    print('so far')\n    breakpoint()\n    return 0")
    done = run("check", "--in-process", typed="p name.upper()\nq\n")
    assert "so far" in done.stdout
    assert "'ROCK'" in done.stdout
    assert (done.returncode, done.stderr) == (130, "")
    assert "16/20" in run("check", "--in-process", typed="c\n" * 100).stdout


def test_hints(run, write, tmp_path):
    write("cards", TEN_BUG)
    text = run("hint").stdout
    assert "Hints for card_lt" in text
    assert '"10♠" has three' in text
    assert text.splitlines()[2].startswith("  card_lt(")  # The call that the hint is about.
    assert text.splitlines()[-1] == "For hint 1 of 3: gamelabs hint card_lt 1"
    assert "1. " not in text
    assert run("hint", "2").stdout == run("hint", "card_lt", "2").stdout
    everything = run("hint", "--all").stdout
    assert all(part in everything for part in ("1. ", "2. ", "3. ", '"10♠" has three'))
    write("cards")
    assert "nothing to hint at" in run("hint").stdout


def test_each_hint_says_how_to_get_the_next(run):
    suite = course.lab("cards")
    command = ["hint", "war"]
    for number, due in enumerate(suite.exercises[-1].hints, 1):
        _, shown, last = run(*command).stdout.splitlines()
        assert shown == f"  {number}. {due}"
        command = last.partition("gamelabs ")[2].split()
    assert last.startswith("That was the last hint.")
    assert "no hint 4. For the last one: gamelabs hint war 3" in run("hint", "war", 4).stdout


@pytest.mark.parametrize("name", ["rpsls.ipynb", "Untitled.ipynb"])
def test_work_in_a_notebook_beside_the_file_is_mentioned(run, tmp_path, submission, name):
    def notes():
        return json.loads(run("check", "--json").stdout)["labs"][0]["notes"]

    def save_notebook(code):
        cells = [{"cell_type": "code", "source": [code]}]
        (tmp_path / name).write_text(json.dumps({"cells": cells}), encoding="utf-8")

    stub = course.lab("rpsls").stub.text
    (tmp_path / "rpsls.py").write_text(stub.replace("raise NotImplementedError\n", "return 1\n", 1))
    (tmp_path / "damaged.ipynb").write_text("{")
    save_notebook(submission("rpsls"))
    (note,) = notes()
    assert note.startswith(f"{name} was not checked, but has your number_to_name, computer_choice")
    assert ("name the notebook rpsls.ipynb" in note) == (name != "rpsls.ipynb")
    save_notebook(stub)
    assert notes() == []


def test_watch_survives_half_written_files(tmp_path, submission):
    shutil.copy(course.stub_path("rpsls"), tmp_path)
    command = [sys.executable, "-m", "gamelabs", "check", "--watch"]
    lines = queue.Queue()
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as watcher:
        reader = threading.Thread(target=lambda: [*map(lines.put, watcher.stdout)])
        reader.start()

        def sees(text):
            while text not in lines.get(timeout=60):
                pass
            return watcher.poll() is None

        try:
            assert sees(b"Save to check again")
            (tmp_path / "rpsls.py").write_text("def name_to_number(na")
            assert sees(b"syntax error")
            (tmp_path / "rpsls.py").unlink()
            assert sees(b"There is no")
            (tmp_path / "rpsls.py").write_text(submission("rpsls"), "utf-8")
            assert sees(b"20/20")
        finally:
            watcher.kill()
            reader.join()
