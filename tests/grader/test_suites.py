"""How a test file becomes a suite, and what is the suite's fault rather than the student's."""

import pytest

from gamelabs.course import folders
from gamelabs.errors import GraderFault
from gamelabs.wire import messages

DOUBLE = "def double(n): return 2 * n"


def points(suite):
    return {e.name: {check.name: check.points for check in e.checks} for e in suite.exercises}


def test_an_ordinary_file_has_a_point_for_each_test(toy, score):
    suite = toy(
        """
        import pytest, unittest
        from tables import SMALL
        from toy import *
        @pytest.mark.parametrize("n", SMALL)
        def test_small(n): assert double(n) == n + n
        def test_large(large): assert double(large) == 200
        @pytest.mark.skip
        def test_later(): assert double(0.5) == 1
        class Zero(unittest.TestCase):
            def test_zero(self):
                "Nothing stays nothing."
                for zero in (0, 0.0):
                    with self.subTest(): self.assertIs(type(double(zero)), type(zero))
            @unittest.skip("extra")
            def test_text(self): self.assertEqual(double("a"), "aa")
        """,
        stub="def double(n): pass",
        tables="SMALL = [0, 1, 2]",
        conftest="import pytest, toy\n@pytest.fixture\ndef large(): return toy.double(50)",
    )
    assert points(suite) == {"toy": {"test_small": 1, "test_large": 1, "Zero.test_zero": 1}}
    descriptions = [check.description for check in suite.exercises[0].checks]
    assert descriptions == ["Small.", "Large.", "Nothing stays nothing."]
    assert score(suite, DOUBLE).score == 3
    (exercise,) = score(suite, "def double(n): return int(2 * n) + (n == 1)").exercises
    assert [check.score for check in exercise.checks] == [0, 1, 0]
    assert score(suite, "def double(n): pass  # to do").exercises[0].status == "not_started"


MARKED = """
    import pytest
    from toy import double, quadruple
    @pytest.mark.exercise("double", hints=["Add."], stand_in=lambda n: n + n)
    class TestDouble:
        @pytest.mark.points(1.5)
        def test_two(self): assert double(2) == 4
        @pytest.mark.after("test_two")
        def test_zero(self): assert double(0) == 0
    @pytest.mark.exercise("quadruple", needs=["double"])
    @pytest.mark.points(3)
    def test_three(): assert quadruple(3) == 12
"""


def test_marks_give_exercises_points_hints_and_prerequisites(toy, score):
    suite = toy(MARKED)
    assert points(suite) == {
        "double": {"TestDouble.test_two": 1.5, "TestDouble.test_zero": 1},
        "quadruple": {"test_three": 3},
    }
    assert suite.exercises[0].hints == ("Add.",)
    result = score(suite, "def double(n): return n\ndef quadruple(n): return double(double(n))")
    assert [(e.score, e.stand_ins) for e in result.exercises] == [(0, []), (3, ["double"])]
    assert result.exercises[0].checks[1].message.startswith("Not tried")


def test_a_diagnosis_gets_the_variables_that_it_names(toy, score):
    suite = toy('''
        from gamelabs.suite import Suite
        suite = Suite("Toy")
        double = suite.exercise("double", hints=["Add."])
        @double.check(points=1)
        def test_double(lab):
            for n in (2, 3): assert lab.double(n) == 2 * n
        @double.mistake("lacks its fact")
        def lacks(nowhere): return True
        @double.mistake("breaks")
        def breaks(call): return call.value[0]
        @double.mistake("squares")
        def squares(lab, call, n):
            """Is that
            times two?"""
            return call.value == n * n and lab.double(5) == 25
        ''')
    (exercise,) = score(suite, "def double(n): return n * n").exercises
    assert (exercise.diagnosis, exercise.hint) == ("squares", "Is that times two?")
    assert score(suite, "def double(n): return n").exercises[0].diagnosis == ""


def test_nothing_lasts_from_one_student_to_the_next(toy, score):
    suite = toy("""
        import pytest, random, toy
        ROWS, SEEN, CHANCE = zip([[2, 1]], [[1, 2]]), [], random.Random(0)
        @pytest.mark.parametrize("items", [[[3, 1]]])
        def test_parameter(items):
            assert items == [[3, 1]]
            toy.order(items[0])
            assert items == [[1, 3]]
        def test_iterator():
            for items, due in ROWS:
                toy.order(items)
                assert items == due
        class TestState:
            runs = 0
            def test_globals(self, kept=[]):
                TestState.runs += 1
                for items in (SEEN, kept): items.append(toy.order([]))
                assert (self.runs, SEEN, kept, CHANCE.randrange(100)) == (1, [None], [None], 49)
        """)
    right, wrong = "def order(items): items.sort()", "def order(items): return 0"
    assert [score(suite, text).score for text in (right, wrong, right, wrong)] == [3, 0, 3, 0]


def test_an_edit_of_the_same_length_is_collected(run, tmp_path):
    (folder := tmp_path / "tests" / "suites").mkdir(parents=True)
    (folder / "test_toy.py").write_text(
        "import pytest, worth\n@pytest.mark.points(worth.N)\ndef test_a(): pass"
    )
    code = "import pathlib\nfrom gamelabs.course.course import course_at\n"
    code += "print(course_at(pathlib.Path()).lab('toy').max_score)"
    (tmp_path / "show.py").write_text(code)
    for number in "12":
        (folder / "worth.py").write_text(f"N = {number}")
        assert run(module="show", PYTHONDONTWRITEBYTECODE="").stdout == f"{number}\n"


def test_the_machines_own_pytest_settings_change_nothing(run, write, tmp_path):
    write("rpsls")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = -k nothing")
    (tmp_path / "conftest.py").write_text("raise SystemExit('hijacked')")
    done = run("check", PYTEST_ADDOPTS="-k nothing", PYTEST_PLUGINS="nowhere", PYTHONOPTIMIZE="1")
    assert "20/20" in done.stdout
    assert "0/20" in run("check", "rpsls", cwd=folders.ROOT, PYTHONOPTIMIZE="1").stdout.split()


HEAD = "import pytest, toy\nfrom gamelabs.suite import Suite\nfrom toy import double\n"
DECLARED = "suite = Suite('Toy')\nfirst = suite.exercise('double', hints=['Add.'])\n"


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("def test_a(lab): print(lab, 1 / 0)", "test_a raised ZeroDivisionError"),
        ("def test_a(): toy.double(1 / 0)", "test_a raised ZeroDivisionError"),
        ("def test_a(): double(1 / 0)", r"test_a raised ZeroDivisionError.* at .*test_toy.py:4"),
        ("def test_a(): assert double(1) == tow", "test_a raised NameError"),
        ("def test_a(): double(1); pytest.skip('later')", "test_a raised"),
        ("def test_a(nowhere): pass", "test_a raised .*nowhere"),
        ("def test_a(lab): lab.stand_in('half', lambda: 1 / 0); lab.use()", "ZeroDivisionError"),
        ("def test_a():\n with pytest.raises(Exception): double([0] * 10**7)", "list of over"),
        ("def test_a(): assert double('x' * 900_000) == 'x' * 1_800_000", "too large to copy"),
        ("class Pet: name = 'a'\ndef test_a(): toy.greet(Pet())", "`name` of the test's Pet"),
        ("from unittest import mock\ndef test_a(): double(mock.MagicMock())", "needs `__rmul__`"),
        (
            "class Pet: __str__ = lambda self: 'a'\ndef test_a(): assert toy.text(Pet()) == 'a'",
            "__str__",
        ),
        ("def test_a():\n class Sub(toy.Base): pass", "Sub, which extends a student's class"),
        ("class Sub(toy.Base): pass", "cannot be loaded.*into a test or a fixture"),
        ("for n in toy.SIZES: pass", r"loaded \(line 4\).*into a test or a fixture"),
        ("async def test_a(): pass", "test_a is async"),
        ("import nowhere", "cannot be loaded.*nowhere"),
        ("def test_a(:", "cannot be loaded.*SyntaxError"),
        ("", "it has no tests"),
        ("@pytest.mark.points(0.1)\ndef test_a(): pass", "positive multiple of 0.25"),
        ("@pytest.mark.exercise('a', hint='')\ndef test_a(): pass", "wrong arguments.*hint"),
        ("@pytest.mark.exercise('a', needs=['b'])\ndef test_a(): pass", "a needs b, which"),
        ("@pytest.mark.after('test_b')\ndef test_a(): pass", "must name an earlier check"),
        (DECLARED + "def test_loose(): pass", "test_loose belongs to no exercise; double has no"),
        (DECLARED + "@first.check()\ndef test_a(): pass\n" * 2, "a name of its own"),
    ],
)
def test_a_fault_of_the_suite_is_never_a_score(toy, score, tests, message):
    program = f"{DOUBLE}\ndef use(): half()\ndef greet(pet): pet.name\nclass Base: pass"
    program += "\ndef text(thing): return str(thing)"
    with pytest.raises(GraderFault, match=message):
        score(toy(HEAD + tests), program)


def test_an_error_of_the_graders_own_is_never_a_score(toy, score, monkeypatch):
    def write(message, real=messages.write):
        return real(message) if "two" not in str(message) else {}["key"]

    suite = toy(f"{HEAD}def test_a():\n double(1)\n with pytest.raises(KeyError): double('two')")
    monkeypatch.setattr(messages, "write", write)
    with pytest.raises(GraderFault, match="gamelabs itself raised KeyError"):
        score(suite, DOUBLE)


@pytest.mark.parametrize("use", ["len(toy.NAMES)", "NAMES[0]", "with pytest.raises(toy.NAMES): 0"])
def test_a_function_in_place_of_a_value_is_the_students_fault(toy, score, use):
    suite = toy(f"import pytest, toy\nfrom toy import NAMES\ndef test_a():\n {use}")
    assert "could not go on" in score(suite, "def NAMES(): pass").exercises[0].message


def test_a_file_outside_the_shared_folder_is_the_suites_fault(toy, score, launcher):
    if launcher.unenforced:
        pytest.skip("student code can read any file here")
    for path in ("__file__", "'tests/suites/test_toy.py'"):
        suite = toy(f"import toy\ndef test_a(): assert toy.read({path})")
        with pytest.raises(GraderFault, match=r"test_toy\.py, but may not open files outside"):
            score(suite, "def read(name): return open(name).read()")


@pytest.mark.parametrize("call", ["lab.run(2)", "lab.run()"])
def test_a_function_named_run_is_not_mistaken_for_the_script(toy, score, call):
    stub = "def run(n=2): raise NotImplementedError"
    program = "def run(n=2): return n"
    with pytest.raises(GraderFault, match=r'use `lab\.call\("run"'):
        score(toy(f"def test_a(lab): assert {call} == 2", stub), program)
    assert score(toy("def test_a(lab): lab.call('run', 2).returns(2)", stub), program).score == 1


def test_importing_failure_changes_no_exception(toy, score):
    tests = """
        import pytest
        from gamelabs.suite import Failure
        def test_a(lab):
            with pytest.raises(ValueError) as raised: lab.f()
            assert not isinstance(raised.value, Failure)
    """
    assert score(toy(tests), "def f(): raise ValueError").score == 1
