"""The stubs as a beginner meets them: read, run unfinished, and tried on their examples."""

import ast
import doctest
import re
import shutil
import subprocess
import sys

import pytest

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.program.source import Source

course = installed_course()

SUITES = {suite.name: suite for suite in course.labs()}
PARSER = doctest.DocTestParser()
LAST_LINE = "\nprint('the last line ran')\n"
EXERCISES = [(name, e.name) for name, suite in SUITES.items() for e in suite.exercises]


def stub(lab):
    return read_work(course.stub_path(lab))


def solution(lab):
    return read_work(folders.ROOT / "solutions" / f"{lab}.py")


def docstrings(lab):
    tree = Source(stub(lab)).tree
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    return [ast.get_docstring(node) for node in [tree, *functions]]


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


@pytest.mark.parametrize("lab", SUITES)
def test_a_stub_has_no_machinery_in_its_code(lab):
    assert re.findall(r"globals\(|\*\*\w|\bdis\b|__code__|frame\b|traceback", stub(lab)) == []


@pytest.mark.parametrize("lab", SUITES)
def test_no_example_uses_what_the_lessons_do_not_teach(lab):
    untaught = (ast.Try, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.keyword, ast.Import)
    if lab == "rpsls":
        untaught += (ast.ListComp, ast.For, ast.Tuple, ast.Lambda, ast.Attribute)
    examples = [each for text in docstrings(lab) for each in PARSER.get_examples(text)]
    nodes = [node for each in examples for node in ast.walk(ast.parse(each.source))]
    assert nodes
    assert [ast.unparse(node) for node in nodes if isinstance(node, untaught)] == []


# ---- Running the file ----


@pytest.mark.parametrize(("lab", "exercise"), EXERCISES)
def test_an_unfinished_file_names_the_next_exercise_and_runs_on(run_file, lab, exercise):
    names = [each.name for each in SUITES[lab].exercises]
    text = half_done(lab, names[names.index(exercise) :])
    step, advice, last = run_file(text + LAST_LINE).splitlines()
    assert step == f"Next, write {exercise}."
    assert advice.startswith("Replace its ")
    assert last == "the last line ran"


@pytest.mark.parametrize("lab", SUITES)
def test_an_untouched_stub_names_the_first_with_nothing_installed(tmp_path, lab):
    shutil.copy(course.stub_path(lab), tmp_path)
    command = [sys.executable, "-I", "-S", f"{lab}.py"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, stdin=subprocess.DEVNULL)
    assert printed.startswith(f"Next, write {SUITES[lab].exercises[0].name}.\n")


@pytest.mark.parametrize(
    "body",
    [
        "human = name_to_number(name)\n    raise NotImplementedError",
        "raise NotImplementedError\n    return name",
        "raise NotImplementedError('later')",
        "# Then return the sentence.\n\n    raise NotImplementedError",
    ],
)
def test_no_question_is_asked_while_a_function_cannot_return(run_file, body):
    text = half_done("rpsls", ["rpsls"]).replace("    raise NotImplementedError", f"    {body}", 1)
    assert run_file(text).startswith("Next, write rpsls.\n")


@pytest.mark.parametrize(
    "body",
    [
        "if name == 'rock':\n        return 'Thud.'\n    raise NotImplementedError",
        "return 'Thud.'\n    raise NotImplementedError",
        "# raise NotImplementedError\n    return 'Thud.'",
        "raise NotImplementedError\ndef rpsls(name):\n    return 'Thud.'",
        "raise NotImplementedError\nrpsls = {'rock': 'Thud.'}.get",
    ],
)
def test_a_raise_that_is_left_in_and_not_reached_does_not_stop_the_game(run_file, body):
    text = half_done("rpsls", ["rpsls"]).replace("    raise NotImplementedError", f"    {body}", 1)
    assert run_file(text, typed="rock\n").endswith("? Thud.\n")


@pytest.mark.parametrize(("form", "arrow"), [("chart", "--yes-->"), ("dot", '[label="yes"]')])
def test_the_chart_needs_only_its_own_exercise(run_file, form, arrow):
    assert run_file(stub("rpssl"), form).startswith("Next, write menu_flowchart.\n")
    assert arrow in run_file(half_done("rpssl", ["needed_syntax", "main"]), form)


def test_the_given_code_does_without_names_that_beginners_take(run_file):
    text = solution("rpsls").replace("import random\n", "import random\nlist = dict = []\n")
    assert "went spock!" in run_file(text, typed="spock\n")


def test_the_tricks_that_are_shown_follow_from_the_deal(run_file):
    log = run_file(solution("cards"))
    hands = [cards.split() for cards in re.findall(r"is dealt \d+ cards: (.*)", log)]
    tricks = re.findall(r"Trick \d+: (.*) - player (\d) wins", log)
    assert [tuple(cards.split()) for cards, _ in tricks] == [*zip(*hands, strict=False)][:10]
    battle = loaded(solution("cards"))["battle"]
    assert [int(seat) for _, seat in tricks] == [battle(cards.split()) for cards, _ in tricks]


# ---- The examples ----


def loaded(text):
    namespace = {"__name__": "work"}
    exec(text, namespace)
    return namespace


def failed_examples(lab, text):
    """How many of the stub's examples fail on a program, in a namespace apart from its own."""
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.IGNORE_EXCEPTION_DETAIL)
    names = loaded(text)
    for docstring in docstrings(lab):
        runner.run(PARSER.get_doctest(docstring, dict(names), lab, None, 0))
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
        "rpssl/right_blind_beats_remap",
        "rpssl/right_error_first_chart",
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
        ("rpsls", "def computer_choice(): return 0", 2),
        ("rpsls", "def rpsls(name): return 'Human wins!'", 1),
        ("rpssl", "def agent_choice(): return 5", 1),
        ("cards", "def war(n): return n", 1),
        ("cards", "def shuffle(cards): return cards", 1),
        ("hangman", "def player2_maker(): return lambda message: 'player2'", 2),
    ],
)
def test_the_examples_tell_right_from_wrong(submission, lab, changes, failures):
    assert failed_examples(lab, submission(lab, changes)) == failures
