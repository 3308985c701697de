import json
import shutil

from gamelabs.course.course import installed_course

course = installed_course()

COMPARES_TEXT = "def card_lt(a, b):\n    return a < b\n"
NEVER_SPOCK = "def computer_choice():\n    return random.randint(1, 4)\n"
ENDLESS = "def computer_choice():\n    while True:\n        pass\n"


def exercises(said):
    return {e["name"]: e for lab in json.loads(said)["labs"] for e in lab["exercises"]}


def test_check_py_installs_the_grader_and_the_stubs_score_nothing(installed):
    assert "The grader is installed." in installed.first_words
    assert "0/100" in installed.first_words.split()
    assert "name_to_number is not started" in installed.first_words


def test_the_solutions_get_full_marks_and_are_to_be_handed_in(handout, run):
    for lab in course.lab_names():
        handout.write(lab)
    said = run(r"C:\python\python.exe", handout.script)
    assert "100/100" in said
    assert r"Hand in labs\rpsls.py, labs\cards.py" in said
    assert "Install it" not in said


def test_a_wrong_program_loses_only_its_own_points(handout):
    handout.write("rpsls", NEVER_SPOCK)
    found = exercises(handout.command("gamelabs", "check", "rpsls", "--json", code=1))
    assert {name for name, e in found.items() if e["status"] != "passed"} == {"computer_choice"}
    assert sum(e["score"] for e in found.values()) == 16
    assert "16/20" in handout.command("pytest", "tests/suites/test_rpsls.py", code=1)


def test_an_endless_loop_is_stopped_at_its_line(handout):
    handout.write("rpsls", ENDLESS)
    last = len((handout.home / "labs" / "rpsls.py").read_text("utf-8").splitlines())
    found = exercises(handout.command("gamelabs", "check", "rpsls", "--json", code=1))
    assert sum(e["score"] for e in found.values()) == 16
    assert found["computer_choice"]["line"] in (last - 1, last)


def test_suits_come_through_a_pipe(handout, run):
    handout.write("cards", COMPARES_TEXT)
    assert "♠" in handout.command("gamelabs", "trace", "cards", "card_lt('2♠', '3♠')")
    said = run(r"C:\python\python.exe", handout.script, typed="t\n", code=1)
    assert "♣" in said.partition("step by step")[2]


def test_watch_wipes_the_old_failure_from_a_legacy_console(handout, console):
    handout.write("rpsls", NEVER_SPOCK)
    watch = (handout.home / ".venv/Scripts/python.exe", "-m", "gamelabs", "check", "rpsls")
    with console(f"Z:{watch[0]}", *watch[1:], "--watch", cwd=handout.home) as screen_with:
        assert "[X] computer_choice" in screen_with("Save to check again")
        handout.write("rpsls")
        assert "16/20" not in screen_with("Full marks")


def test_the_window_of_a_double_click_stays_open(handout, console, drive):
    with console(r"C:\python\python.exe", handout.script) as screen_with:
        assert "0/100" in screen_with("Your choice:")
    (drive / "check.py").write_bytes((handout.home / "check.py").read_bytes())  # As from a zip.
    with console(r"C:\python\python.exe", r"C:\check.py") as screen_with:
        assert "Unzip the whole handout" in screen_with("Press Enter to close.")


def test_a_course_with_a_time_zone_and_a_data_file(handout):
    files = {
        "course.toml": 'timezone = "Asia/Tokyo"\n[labs.pig]\ndue = 2030-01-02\nfiles = ["n.txt"]',
        "labs/n.txt": "8",
        "labs/pig.py": "def best():\n    return int(open('n.txt').read())",
        "tests/suites/test_pig.py": "import pig\ndef test_best(): assert pig.best() == 8",
    }
    for name, text in files.items():
        (path := handout.home / "cs" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\r\n")
    said = handout.command("gamelabs", "check", "--course", "cs", "--path", "cs")
    assert "1/1" in said
    assert "2 January 2030, 23:59 (Asia/Tokyo)" in said


def test_a_lab_under_plain_pytest(handout):
    files = {
        "course.toml": "[labs.pig]\nsame_process = true",
        "labs/pig.py": "import asyncio, math\nasync def root(x):\n    while x: pass\n"
        "    return math.sqrt(x)",
        "tests/suites/test_pig.py": "import asyncio, pig\ndef test_4(): asyncio.run(pig.root(4))\n"
        "def test_0(monkeypatch):\n    monkeypatch.setattr('math.sqrt', str)\n"
        "    assert asyncio.run(pig.root(0)) == '0'",
    }
    for name, text in files.items():
        (path := handout.home / "plain" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8", newline="\r\n")
    said = handout.command("gamelabs", "check", "--course", "plain", "--path", "plain", code=1)
    assert "1/2" in said and "time limit" in said


def test_a_class_is_graded_only_with_the_flag(handout):
    handout.write("rpsls", NEVER_SPOCK)
    (student := handout.home / "class" / "student-01").mkdir(parents=True)
    shutil.copy(handout.home / "labs" / "rpsls.py", student)
    grade = ("gamelabs", "grade", "class", "--out", "graded")
    assert "add --unconfined" in handout.command(*grade, code=2)
    assert "median 16" in handout.command(*grade, "--unconfined")
