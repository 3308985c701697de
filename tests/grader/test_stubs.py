"""The stubs as a beginner meets them: read, run unfinished, and tried on their examples."""

import ast
import doctest
import re

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.program.source import Source

course = installed_course()

SUITES = {suite.name: suite for suite in course.labs()}
LAST_LINE = "\nprint('the last line ran')\n"
EXERCISES = [(name, e.name) for name, suite in SUITES.items() for e in suite.exercises]


def stub(lab):
    return read_work(course.stub_path(lab))


def solution(lab):
    return read_work(folders.ROOT / "solutions" / f"{lab}.py")


def half_done(lab, unwritten):
    """The solution, but with these exercises as the stub has them."""
    text, blank = solution(lab), stub(lab)
    for name in unwritten:
        done, to_do = (ast.get_source_segment(t, Source(t).definition(name)) for t in (text, blank))
        text = text.replace(done, to_do)
    return text


@pytest.fixture
def run_file(run, tmp_path):
    """What a program prints as it is run. It must end well."""

    def run_file(text, *args, typed=""):
        (tmp_path / "work.py").write_text(text, encoding="utf-8")
        done = run(*args, module="work", typed=typed)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run_file


@pytest.mark.parametrize("lab", SUITES)
def test_a_stub_is_narrow_and_its_docstrings_show_no_machinery(lab):
    source = Source(stub(lab))
    assert max(map(len, source.lines)) <= 79
    statements = [node for node in ast.walk(source.tree) if isinstance(node, ast.Expr)]
    prose = "\n".join(s.value.value for s in statements if isinstance(s.value, ast.Constant))
    assert ">>>" in prose
    assert re.findall(r"(?i)mock|\bpatch|__\w+__|doctest", prose) == []


@pytest.mark.parametrize("name", ["scripted", "is_unwritten"])
def test_a_helper_is_the_same_in_every_lab(name):
    helpers = [Source(stub(lab)).definition(name) for lab in SUITES]
    assert len({*map(ast.dump, helpers)}) == 1


# ---- Running the file ----


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_an_unfinished_file_names_the_next_exercise_and_runs_on(run_file, lab, exercise):
    names = [each.name for each in SUITES[lab].exercises]
    text = half_done(lab, names[names.index(exercise) :])
    advice, last = run_file(text + LAST_LINE).splitlines()
    assert advice.startswith(f"Next, write {exercise}. Replace its ")
    assert last == "the last line ran"


@pytest.mark.parametrize("lab", SUITES)
def test_an_untouched_stub_names_the_first(run_file, lab):
    assert run_file(stub(lab)).startswith(f"Next, write {SUITES[lab].exercises[0].name}. ")


@pytest.mark.parametrize(
    "body",
    [
        "human = name_to_number(name)\n    raise NotImplementedError",
        "raise NotImplementedError\n    return name",
        "raise NotImplementedError('later')",
    ],
)
def test_no_question_is_asked_while_a_function_cannot_return(run_file, body):
    text = half_done("rpsls", ["rpsls"]).replace("    raise NotImplementedError", f"    {body}")
    assert run_file(text).startswith("Next, write rpsls. ")


def test_a_raise_that_is_left_in_matters_only_if_it_is_reached(run_file):
    body = "    if name == 'rock':\n        return 'Thud.'\n    raise NotImplementedError"
    text = half_done("rpsls", ["rpsls"]).replace("    raise NotImplementedError", body)
    assert run_file(text, typed="rock\n").endswith("? Thud.\n")
    assert re.search(
        r"\? Next, finish rpsls\. .*\nthe last", run_file(text + LAST_LINE, typed="paper\n")
    )


@pytest.mark.parametrize(("form", "arrow"), [("chart", "--yes-->"), ("dot", '[label="yes"]')])
def test_the_chart_needs_only_its_own_exercise(run_file, form, arrow):
    assert run_file(stub("rpssl"), form).startswith("Next, write menu_flowchart. ")
    assert arrow in run_file(half_done("rpssl", ["needed_syntax", "main"]), form)


def test_the_given_code_does_without_names_that_beginners_take(run_file):
    text = solution("rpsls").replace("import random\n", "import random\nlist = dict = []\n")
    text += "print(scripted(rpsls, 'rock', computer_choice=[1]))"
    assert run_file(text, typed="spock\n").endswith("!\nBoth players went rock! Tie game!\n")


def test_the_log_of_war_adds_up(run_file):
    log = run_file(solution("cards"))
    assert "the numbers of cards that players 0, 1 and 2 hold" in log.partition("Trick")[0]
    tricks = re.findall(r"Trick +(\d+): .* cards held: (.*)\n(?:Player (\d) has no cards)?", log)
    for _, held, out in tricks:
        sizes = [*map(int, held.split(", "))]
        assert sum(sizes) == 52
        assert not out or sizes[int(out)] == 0
    winner, count = re.search(r"Player (\d) wins after (\d+) tricks\.\n$", log).groups()
    assert count == tricks[-1][0]
    assert sorted([winner, *re.findall(r"Player (\d) .* is out\.", log)]) == ["0", "1", "2"]


# ---- The examples, and their helper ----


def loaded(text):
    namespace = {"__name__": "work"}
    exec(text, namespace)
    return namespace


def failed_examples(lab, text):
    """How many of the stub's examples fail on a program, in a namespace apart from its own."""
    runner, parser = doctest.DocTestRunner(verbose=False), doctest.DocTestParser()
    names = loaded(text)
    tree = Source(stub(lab)).tree
    for node in [tree, *(each for each in tree.body if isinstance(each, ast.FunctionDef))]:
        runner.run(parser.get_doctest(ast.get_docstring(node), dict(names), lab, None, 0))
    assert runner.tries > 0
    return runner.failures


@pytest.mark.parametrize("lab", SUITES)
def test_plain_doctest_passes_the_solution(run, lab):
    done = run("-v", folders.ROOT / "solutions" / f"{lab}.py", module="doctest")
    assert done.stdout.endswith("Test passed.\n")


@pytest.mark.parametrize(
    "program",
    [
        "rpsls/right_dictionaries",
        "rpsls/right_list_index",
        "rpsls/right_private_generator",
        "rpsls/right_secrets",
        "cards/right_recursive_war",
        "rpssl/right_bare_except",
        "rpssl/right_blind_main_runs_chart",
        "rpssl/right_blind_round_colours",
        "rpssl/right_error_first_chart",
        "rpssl/right_error_in_prompt",
        "hangman/right_blind_class_getattr",
        "hangman/right_blind_delegates",
    ],
)
def test_the_examples_pass_other_right_programs(submission, program):
    lab = program.partition("/")[0]
    changes = read_work(folders.ROOT / "tests" / "programs" / f"{program}.py")
    assert failed_examples(lab, submission(lab, changes)) == 0


@pytest.mark.parametrize(
    ("lab", "changes", "failures"),
    [
        (
            "rpsls",
            "from random import choice\ndef computer_choice(): return choice(range(1, 6))",
            0,
        ),
        (
            "rpssl",
            "def main():\n while input() != 's': print('?')\n play_round()\n raise SystemExit",
            0,
        ),
        ("rpssl", "def main(): pass", 1),
        ("rpssl", "def read_shape(): return 0", 1),
        ("rpssl", "def play_round(): return 'player'", 1),
        ("cards", "def war(n): return 0", 1),
        ("rpsls", "def number_to_name(number): return 'spock'", 3),
    ],
)
def test_the_examples_tell_right_from_wrong(submission, lab, changes, failures):
    assert failed_examples(lab, submission(lab, changes)) == failures


def test_a_script_that_runs_out_says_so_and_leaves_the_file_as_it_was():
    lab = loaded(solution("rpssl"))
    before = [*lab.items()]
    with pytest.raises(RuntimeError, match="the script for input has run out"):
        lab["scripted"](lab["play_round"], input=["0"], agent_choice=[2, 2])
    assert [*lab.items()] == before


def test_a_script_hides_what_is_printed_only_if_asked(capsys):
    lab = loaded(solution("rpssl"))
    lab["scripted"](lab["main"], input=["e"], quiet=True)
    assert capsys.readouterr().out == ""
    lab["scripted"](lab["main"], input=["e"])
    assert "(e) Exit" in capsys.readouterr().out


def test_a_script_that_is_left_in_the_file_costs_nothing(grade):
    result = grade("rpsls", "print(scripted(rpsls, 'rock', computer_choice=[4]))")
    assert result.score == result.max_score
