"""Checking in a real browser."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MISTAKES = {
    "rpsls": "def computer_choice():\n    return random.randrange(1, 5)\n",
    "cards": "def card_lt(a, b):\n    return a < b\n",
    "rpssl": "def read_shape():\n    return int(input('Shape? '))\n",
    "hangman": "def hangman_guess_sim(letter):\n    print(hangman_guess(letter))\n",
}
VERDICTS = {"passed": "passed", "failed": "not yet", "not_started": "not started"}


def source(folder, lab):
    return (ROOT / folder / f"{lab}.py").read_text(encoding="utf-8")


def solution(lab, change=""):
    return f"{source('solutions', lab)}\n{change}"


@pytest.mark.parametrize("program", ["stub", "wrong", "solution"])
@pytest.mark.parametrize("lab", MISTAKES)
def test_scores_and_hints_are_those_of_the_command_line(benches, lab, program, tmp_path):
    programs = {
        "stub": source("labs", lab),
        "wrong": solution(lab, MISTAKES[lab]),
        "solution": solution(lab),
    }
    (tmp_path / f"{lab}.py").write_text(programs[program], encoding="utf-8")
    command = [sys.executable, "-m", "gamelabs", "check", lab, "--json", "--path", tmp_path]
    [expected] = json.loads(subprocess.run(command, capture_output=True).stdout)["labs"]
    score, most = expected["score"], expected["max_score"]
    assert program == ("stub" if score == 0 else "solution" if score == most else "wrong")

    bench = benches(lab, programs[program])
    assert bench.press("check").startswith(f"Score: {score:g} of {most:g}.")
    rows = bench.page.locator(".result").all()
    for row, exercise in zip(rows, expected["exercises"], strict=True):
        assert row.locator(".score").inner_text() == "{score:g}/{max_score:g}".format(**exercise)
        assert row.locator(".verdict").inner_text() == VERDICTS[exercise["status"]]
        assert exercise["hint"].replace("`", "") in row.text_content()


def test_a_recursive_war_plays_the_long_game(solved):
    war = (ROOT / "tests/programs/cards/right_recursive_war.py").read_text(encoding="utf-8")
    assert solved("cards", war).press("check").startswith("Score: 30 of 30.")


@pytest.mark.parametrize(
    "body",
    [
        "while True:\n        try:\n            pass\n        except:\n            pass",
        "while True:\n        print('again')",
        "hoard = []\n    while True:\n        hoard.append(bytes(10**7))",
        "import os\n    os._exit(0)",
        "import os\n    os.abort()",
        "import itertools\n    sum(itertools.count())",
    ],
    ids=["loop", "printing", "memory", "exit", "crash", "loop in C"],
)
def test_a_runaway_costs_only_its_exercise(benches, body):
    code = solution("rpsls", f"def number_to_name(number):\n    {body}\n")
    bench = benches("rpsls", code)
    assert bench.press("check") == "Score: 16 of 20."
    assert bench.scores()["number_to_name"] == "0/4"
    assert bench.code() == code


def test_a_slip_gets_its_line_past_edits_that_never_end(benches):
    slip = """
def index_of(item, items):
    position = 0
    while item not in items[: position + 1]:
        position += 1
    return len(items[: position + 1])
"""
    code = solution("cards", slip)
    bench = benches("cards", code)
    assert bench.press("check") == "Score: 28 of 30."
    last = len(code.splitlines())
    assert f"Look at line {last}." in bench.page.locator(".result.failed").inner_text()


def test_deep_recursion_is_judged_as_on_the_command_line(benches):
    deep_and_endless = """
def index_of(item, items):
    return index_of(item, items)

def war(n, hands=None, idle=5_000):
    if idle:
        return war(n, hands, idle - 1)
    hands = hands or deal(DECK, n)
    seats = [seat for seat in range(n) if hands[seat]]
    if len(seats) == 1:
        return seats[0]
    trick = [hands[seat].pop(0) for seat in seats]
    hands[seats[battle(trick)]] += shuffle(trick)
    return war(n, hands, 0)
"""
    bench = benches("cards", solution("cards", deep_and_endless))
    assert bench.press("check") == "Score: 28 of 30."
    assert "recursion" in bench.page.locator(".result.failed").inner_text()


def test_a_crash_at_the_top_level_costs_nothing(benches):
    bench = benches("rpsls", "import os\nos.abort()\n" + solution("rpsls"))
    assert bench.press("check").startswith("Score: 20 of 20.")
    assert "2" in bench.page.locator(".workbench .note").inner_text()


def test_damage_to_a_library_is_gone_by_the_next_check(benches):
    user = "import math\ndef computer_choice(): return math.comb(random.randint(1, 5), 1)\n"
    bench = benches("rpsls", solution("rpsls", user + "def name_to_number(name): math.comb = 5"))
    assert bench.press("check") == "Score: 16 of 20."
    bench.write(solution("rpsls", user))
    assert "changed your code" in bench.wait()
    assert bench.press("check").startswith("Score: 20 of 20.")


def test_a_syntax_error_leads_to_its_line(benches):
    bench = benches("rpsls", "x = 1\ndef broken(:\n" + solution("rpsls", ""))
    assert bench.press("check").startswith("Score: 20 of 20. First mend the error")
    bench.page.get_by_role("button", name="Go to line 2").click()
    assert bench.page.locator(".cm-activeLine").inner_text() == "def broken(:"


@pytest.mark.parametrize(
    "broken",
    [
        "def rpsls(name):\n    if name\n        pass\n",
        "def helper()\n    pass\ndef rpsls(name):\n    return helper()\n",
    ],
)
def test_a_syntax_error_is_shown_once(solved, broken):
    bench = solved("rpsls", broken)
    bench.press("check")
    assert bench.scores()["rpsls"] == "0/8"
    assert bench.part("output").text_content().count("colon is missing") == 1


def test_examples_shows_a_syntax_error_once(benches):
    bench = benches("rpsls", solution("rpsls").replace("-> int:", "-> int", 1))
    bench.press("examples")
    assert bench.part("output").text_content().count("colon is missing") == 1


def test_backticks_mark_code_unless_they_are_the_students(solved):
    bench = solved("rpsls", "def number_to_name(number):\n    return 'a `b` c' + number\n")
    bench.press("check")
    message = bench.page.locator(".result.failed pre").first
    assert message.locator("code").all_inner_texts() == ["number"]
    assert '"a `b` c" is a string, and number is a number' in message.inner_text()
    assert "`number`" not in bench.step_through(bench.page.locator(".result.failed"))[-1]


def test_a_students_text_is_never_markup(benches):
    markup = "<img src=x id=injected>"
    code = solution("rpsls", f"def rpsls(name):\n    print({markup!r})\n    return {markup!r}\n")
    bench = benches("rpsls", code)
    bench.press("check")
    assert markup in bench.part("output").inner_text()
    bench.press("play")
    bench.enter("rock")
    assert markup in bench.screen()
    assert markup in bench.ask("rpsls('rock')")
    assert markup in bench.step_through(bench.page.locator(".entry").last)[-1]
    bench.press("examples")
    assert markup in bench.part("output").text_content()
    bench.write("")
    bench.page.get_by_text("Earlier versions").click()
    bench.page.get_by_role("button", name="Preview").first.click()
    assert markup in bench.part("earlier").inner_text()
    assert bench.page.locator("#injected").count() == 0


def test_nothing_heavy_loads_until_it_is_opened_and_nothing_from_elsewhere(visitor):
    urls = []
    visitor.context.on("request", lambda request: urls.append(request.url))
    bench = visitor.read("rpsls")
    bench.page.wait_for_load_state("networkidle")
    loaded = {url.partition("?")[0].rpartition("/")[2] for url in urls if "/workbench/" in url}
    assert loaded == {"open.js", "workbench.css"}
    assert bench.open().press("check") == "Score: 0 of 20."
    assert any(url.endswith(".wasm") for url in urls)
    ours = (f"{visitor.origin}/courses/", f"blob:{visitor.origin}/")
    assert [url for url in urls if not url.startswith(ours)] == []


def test_the_keyboard_is_enough_on_a_narrow_screen(visitor):
    bench = visitor.read("rpsls")
    bench.page.set_viewport_size({"width": 340, "height": 640})
    bench.part("open").press("Enter")
    bench.page.locator(".cm-focused").wait_for()
    keyboard = bench.page.keyboard
    keyboard.press("ControlOrMeta+End")
    keyboard.type("def computer_choice():\nreturn 3")
    keyboard.press("ControlOrMeta+Enter")
    assert bench.wait() == "Score: 0 of 20."
    assert bench.code().endswith("def computer_choice():\n    return 3")
    bench.page.locator(".cm-content").press("Escape")
    keyboard.press("Tab")
    assert bench.page.locator("button:focus").inner_text() == "Check"
    assert bench.page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_failed_download_of_python_is_told_unasked_and_can_be_retried(visitor):
    visitor.context.route("**/*.wasm", lambda route: route.fulfill(status=404))
    bench = visitor.open("rpsls")
    again = bench.page.get_by_role("button", name="Try again")
    again.wait_for()
    assert "pyodide.asm.wasm is missing" in bench.part("output").inner_text()
    assert bench.press("check") == "Python could not start."
    visitor.context.unroute("**/*.wasm")
    again.click()
    assert bench.wait() == "Score: 0 of 20."


def test_once_it_has_been_opened_python_starts_while_the_student_reads(visitor):
    visitor.open("rpsls").page.close()
    with visitor.context.expect_event("request", lambda request: request.url.endswith(".wasm")):
        bench = visitor.read("cards")
    assert bench.part("bench").is_hidden()
