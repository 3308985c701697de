"""Every command follows the course's labs, points, files and time limits."""

import re
import zipfile
from pathlib import Path

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course

course = installed_course()

CARDS = (folders.ROOT / "solutions" / "cards.py").read_text("utf-8")
BROKEN = ["def broken(:", "import nothing_of_this_name", "raise SystemExit"]


def test_the_labs_their_order_and_the_words_around_them(cs, write, gamelabs):
    settings = 'title = "CS [b]1"\nhand_in = "Use the box."\n[labs.cards]\ndue = 2030-01-02\n'
    write("cs/course.toml", f"{settings}[labs.rpsls]")
    for lab in ("rpsls", "cards", "hangman"):
        write(f"work/{lab}.py", (folders.ROOT / "solutions" / f"{lab}.py").read_text("utf-8"))
    said = gamelabs("check", "--course", "cs", "--path", "work")
    assert re.findall(r"(?m)^(\w+) +(\d+)/", said) == [
        ("cards", "30"),
        ("rpsls", "20"),
        ("total", "50"),
    ]
    assert all(text in said for text in ("CS [b]1", "Use the box.", "Due Wednesday 2 January 2030"))
    assert "are: cards, rpsls" in gamelabs("check", "hangman", "--course", "cs", code=2)
    assert "no exercise" in gamelabs("hint", "player1_maker", "--course", "cs", code=2)
    assert "hint war 2 --course cs" in gamelabs("hint", "war", "--course", "cs")


@pytest.mark.parametrize("points", [12, 10, 0.7, 7.77])
def test_scaled_checks_add_up_exactly(cs, points):
    usual = cs.check("cards", CARDS)["exercises"][-1]
    cs.settings(cards=f"points = {{ war = {points} }}")
    result = cs.check("cards", CARDS)
    war = result["exercises"][-1]
    assert war["score"] == war["max_score"] == points
    assert result["score"] == round(30 - usual["max_score"] + points, 2)
    shares = [check["max_score"] * points / usual["max_score"] for check in usual["checks"]]
    assert [check["score"] for check in war["checks"]] == pytest.approx(shares, abs=0.011)


def test_no_stub_or_lesson_states_points_or_a_number():
    for lab in course.lab_names():
        for path in (course.stub_path(lab), folders.ROOT / "docs" / "labs" / f"{lab}.md"):
            stated = r"(?i)\blab \d|(worth|loses?|earns?) \d+ points?"
            assert not re.search(stated, path.read_text("utf-8")), path


def test_a_file_takes_the_place_of_the_bundled_one(cs, write):
    suite = course.suite_path("cards").read_text("utf-8")
    write("cs/tests/suites/test_cards.py", suite.replace("points=2", "points=3", 1))
    assert cs.check("cards", CARDS)["score"] == 31


@pytest.mark.parametrize("options", [[], ["--in-process"]])
@pytest.mark.parametrize(
    "code",
    [
        'return max(map(int, open("scores.txt")))',
        'return max(map(int, open(__file__.replace("pig.py", "scores.txt"))))',
        'open("scores.txt", "a").close(); return max(map(int, open("scores.txt")))',
    ],
)
def test_the_courses_data_file_lies_beside_the_code(cs, write, code, options):
    write("work/scores.txt", "99")
    assert cs.check("pig", cs.answering(code), *options)["score"] == 2


def test_no_student_changes_the_next_ones_data(cs, write):
    write("class/student-01/pig.py", cs.answering('open("scores.txt", "w").write("99")'))
    write("class/student-02/pig.py", cs.solution)
    assert [student["score"] for student in cs.grade().values()] == [1, 2]


def test_a_given_module_can_be_imported(cs, write, gamelabs):
    write("cs/labs/table.py", "BEST = 8")
    write("cs/course.toml", '[labs.pig]\nfiles = ["scores.txt", "table.py"]')
    assert cs.check("pig", cs.answering("import table; return table.BEST"))["score"] == 2
    assert "pig: ok" in gamelabs("verify", "--course", "cs")
    write("class/student-01/pig.py", cs.answering("import table; return table.BEST"))
    write("class/student-01/table.py", "BEST = 9")
    (student,) = cs.grade().values()
    assert (student["score"], student["remarks"]) == (2, [])
    assert student["labs"][0]["notes"] == ["table.py is given, so your changes to it are not used."]


@pytest.mark.parametrize("options", [[], ["--in-process"]])
def test_a_tests_relative_path_means_the_same_from_anywhere(cs, write, options):
    suite = """
        import pig
        FIRST = int(open("labs/scores.txt").readline())
        def test_best():
            assert FIRST < pig.best() == max(map(int, open("labs/scores.txt")))
    """
    write("cs/tests/suites/test_pig.py", suite)
    assert cs.check("pig", cs.solution, *options)["score"] == 1


def test_a_shared_conftest_may_import_a_lab_that_is_not_in_use(cs, write):
    write("cs/tests/suites/conftest.py", "from pig import best")
    write("cs/course.toml", "[labs.cards]")
    assert cs.check("cards", CARDS)["score"] == 30


@pytest.mark.parametrize("folder", [".", "cs/labs"])
def test_a_course_that_is_nearby_but_not_used_is_pointed_out(cs, gamelabs, monkeypatch, folder):
    monkeypatch.chdir(folder)
    assert "uses the bundled labs" in gamelabs("handout", "out", "--lab", "rpsls")


def test_a_forgotten_data_file_is_pointed_out(cs, write, gamelabs):
    write("cs/course.toml", "[labs.pig]")
    said = gamelabs("handout", "out", "--course", "cs")
    assert 'add files = ["scores.txt"] to that lab' in said
    assert "solutions/pig.py scores only 1 of 2" in said


def test_trace_and_play_find_the_data(cs, write, gamelabs):
    write("work/pig.py", f"{cs.solution}\ndef play_lab():\n    print('Best:', best())")
    where = "--course", "cs", "--path", "work"
    assert "best() returned 8" in gamelabs("trace", "pig", "best()", *where)
    assert "Best: 8" in gamelabs("play", "pig", *where)


def test_a_lab_may_have_more_time(cs):
    spin = "end = time.process_time() + 2\n    while time.process_time() < end: pass"
    slow = cs.answering(f"import time; {spin}\n    return 8")
    assert cs.check("pig", slow, code=1)["score"] == 1
    cs.settings(pig="seconds = 4")
    assert cs.check("pig", slow)["score"] == 2


@pytest.mark.parametrize("draft", BROKEN)
@pytest.mark.parametrize("listed", ["", "[labs.draft]"])
def test_a_broken_draft_stops_no_other_lab(cs, write, gamelabs, draft, listed):
    write("cs/tests/suites/test_draft.py", draft)
    write("cs/labs/draft.py", "def f(): pass")
    write("class/student-01/pig.py", cs.solution)
    write("overrides.csv", "student,exercise,score,reason\nstudent-01,pig,1.5,Style\n")
    cs.settings(cards=listed)
    assert cs.grade("--overrides", "overrides.csv")["student-01"]["score"] == 1.5
    assert "2/2" in gamelabs("check", "--course", "cs", "--path", "class/student-01")
    assert "Hints for war" in gamelabs("hint", "war", "--course", "cs")
    said = gamelabs("handout", "out", "--course", "cs", "--lab", "pig")
    assert "draft is left out" not in said
    with zipfile.ZipFile(next(Path("out/grader").iterdir())) as wheel:
        names = [*wheel.namelist(), *map(str, Path("out").rglob("*"))]
    assert not [name for name in names if re.search("draft|hangman", name)]


def test_a_broken_earlier_lab_is_left_out_with_a_warning(cs, write, gamelabs):
    write("cs/tests/suites/test_draft.py", BROKEN[0])
    write("cs/course.toml", "[labs.draft]\n[labs.rpsls]")
    assert "draft is left out" in gamelabs("handout", "out", "--course", "cs", "--lab", "rpsls")


def test_work_on_a_broken_lab_is_never_passed_over(cs, write, gamelabs, tmp_path):
    write("cs/tests/suites/test_draft.py", BROKEN[0])
    cs.settings(cards="[labs.draft]")
    for lab in ("pig", "draft"):
        write(f"class/student-01/{lab}.py", cs.solution if lab == "pig" else "def f(): pass")
    said = gamelabs("grade", "class", "--course", "cs", "--out", "graded", code=2)
    assert str(tmp_path.resolve() / "cs" / "tests" / "suites" / "test_draft.py") in said


def test_a_constant_answer_is_no_leak_but_code_is(cs, write, gamelabs):
    gamelabs("handout", "out", "--course", "cs")
    write("cs/tests/suites/conftest.py", cs.solution)
    said = gamelabs("handout", "again", "--course", "cs", code=2)
    assert re.findall(r"solution's code for (\w+)", said) == ["best"]
