"""The prompt, the examples on a lab's page, and those in the student's docstrings."""

import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LABS = ["rpsls", "cards", "rpssl", "hangman"]


def test_the_prompt_evaluates_anything_on_the_students_code(solved):
    bench = solved("rpsls", "print('a leftover')")
    assert bench.ask('print(name_to_number("paper"))') == "3"
    assert bench.ask("number_to_name(2)") == "'spock'"
    assert bench.ask("name = _.upper()") == ""
    assert bench.ask(">>> name * 2\n'a copied result'") == "'SPOCKSPOCK'"
    assert bench.ask("name_to_number(name)").startswith("ValueError")
    assert "Python cannot run this: the ( on line 1 is never closed" in bench.ask("len(name")
    assert bench.ask("exit()") == ""
    assert bench.ask("name") == "'SPOCK'"


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("prints()", {"printed": "1", "returned": "None"}),
        ("returns()", {"returned": "1"}),
        ("print(returns())", {"printed": "1"}),
        ("[prints()]", {"printed": "1", "value": "[None]"}),
        ("x = prints(); x", {"printed": "1", "value": "None"}),
        ("[print(2), returns()][1]", {"printed": "2", "value": "1"}),
        ("x = returns()", {}),
    ],
)
def test_the_prompt_tells_what_was_printed_from_what_was_returned(benches, code, shown):
    bench = benches("rpsls", "def prints(): print(1)\ndef returns(): return 1\n")
    bench.ask(code)
    labelled = bench.page.locator(".entry").last.locator("pre:not(.code):visible").all()
    label = "each => JSON.parse(getComputedStyle(each, '::before').content)"
    assert {each.evaluate(label): each.inner_text().strip() for each in labelled} == shown


def test_a_block_goes_on_until_an_empty_line_and_comes_back_with_the_arrow(solved):
    bench = solved("rpsls")
    bench.part("prompt").press_sequentially("for n in 1, 2:\nnumber_to_name(n)\n\n")
    bench.wait()
    assert bench.replies()[-1] == "'rock'\n'spock'"
    bench.ask("1 + 1")
    bench.page.keyboard.type("half typed")
    shown = []
    for key in ["ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"]:
        bench.page.keyboard.press(key)
        shown.append(bench.part("prompt").input_value())
    assert shown == ["1 + 1", "for n in 1, 2:\n    number_to_name(n)", "1 + 1", "half typed"]


def test_input_at_the_prompt_keeps_the_variables_and_the_draws(solved):
    bench = solved("rpssl", "drawn = [random.random()]")
    before = bench.ask("drawn.append(random.random()); drawn")
    assert bench.ask("key = int(input('Key? '))") == "Key?"
    assert bench.ask("3") == "Key? 3"
    assert (bench.ask("key"), bench.ask("drawn")) == ("3", before)
    bench.ask("drawn.clear(); input()")
    bench.part("cancel").click()
    assert bench.ask("drawn") == before


def test_lines_typed_ahead_go_to_input_for_as_long_as_it_asks(benches):
    bench = benches("rpsls", "def slowly():\n    sum(range(10**6))\n    return input()\n")
    bench.part("prompt").clear()
    bench.part("prompt").press_sequentially("x = slowly(), slowly(), slowly()\n1\n\n2\nx\n")
    bench.wait()
    assert bench.replies()[-1] == "('1', '', '2')"


def test_the_prompt_outlasts_a_check_and_a_stop(solved):
    bench = solved("rpsls", "# Stopped once.")
    before = bench.ask("x = random.random(); x")
    bench.press("check")
    bench.part("prompt").press_sequentially("while True: x += 1\n")
    bench.page.get_by_text("Still running").wait_for()
    bench.press("stop")
    assert bench.replies()[-1] == "Stopped."
    assert bench.ask("x") == before


def test_an_edit_starts_the_prompt_afresh_and_says_so(solved):
    assert solved("rpsls", "def f(): return 1").ask("x = f(); x") == "1"
    bench = solved("rpsls", "def f(): return 2")
    assert bench.ask("f()") == "2"
    assert "Your code has changed" in bench.page.locator(".restart").last.inner_text()
    assert bench.ask("x").startswith("NameError")


def test_a_syntax_error_in_the_file_is_told_and_the_rest_can_be_used(solved):
    reply = solved("rpsls", "def broken()\n    pass\n").ask("number_to_name(1)")
    assert reply.startswith("'rock'")
    assert "colon is missing" in reply


@pytest.mark.parametrize(
    "broken", ["def broken()\n    pass\n", "def broken():\n    if True\n        pass\n"]
)
def test_a_function_with_a_syntax_error_gets_that_error_once_at_each_call(solved, broken):
    bench = solved("rpsls", f"{broken}def caller():\n    return broken()\n")
    for code in ["broken()", "caller()", "broken()"]:
        reply = bench.ask(code)
        assert reply.count("colon is missing") == 1
        assert "not defined" not in reply
    assert bench.ask("number_to_name(1)").startswith("'rock'")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("name_to_number(paper)", "Is paper meant as text, which needs quotes?"),
        ("name_to_number(banana)", "Is banana meant as text, which needs quotes?"),
        ("name_to_numbr('rock')", "Did you mean name_to_number?"),
        ("'rock'.uper()", "Did you mean upper?"),
        ("'1' + 1", 'At the prompt, "1" is a string, and 1 is a number.'),
        ("name_to_number()", "passes 0 arguments"),
        ("countdown(5)", "goes 5, 3, 1, -1, -3 and so on"),
    ],
)
def test_an_error_at_the_prompt_is_explained(solved, code, said):
    bench = solved("rpsls", "def countdown(n):\n    if n != 0:\n        countdown(n - 2)\n")
    reply = bench.ask(code)
    assert said in reply
    assert "super" not in reply


def test_check_the_prompt_and_play_explain_an_error_alike(solved):
    wrong = "def computer_choice():\n    numbers = [1, 2]\n    return numbers[len(numbers) * 5]\n"
    bench = solved("rpsls", f"{wrong}computer_choice()\n")
    bench.press("check")
    [said] = re.findall("On line .*", bench.page.locator(".result.failed").inner_text())
    assert "asks for position 10" in said
    assert said in bench.ask("computer_choice()")
    bench.press("play")
    bench.enter("rock")
    assert said in bench.part("output").inner_text()


@pytest.mark.parametrize("lab", LABS)
def test_one_click_runs_any_example_of_the_page_with_the_result_shown(solved, lab):
    page = solved(lab).page
    blocks = page.locator("article .highlight pre", has_text=">>> ").all()
    buttons = page.get_by_role("button", name="Try it").all()
    assert len(buttons) == len(blocks) > 3
    for number, (button, block) in enumerate(zip(buttons, blocks, strict=True)):
        bench = solved(lab, f"# {number}: a new prompt, so that it can rely on no earlier click.")
        button.click()
        page.locator("[data-try][aria-disabled]").wait_for(state="detached")
        bench.wait()
        examples = doctest.DocTestParser().get_examples(block.text_content())
        for example, reply in zip(examples, bench.replies()[-len(examples) :], strict=True):
            due = example.exc_msg.partition(":")[0] + "..." if example.exc_msg else example.want
            reply = reply.removesuffix("None").strip() if due != "None\n" else reply
            is_alike = doctest.OutputChecker().check_output(due.strip(), reply, doctest.ELLIPSIS)
            assert is_alike, (example.source, reply)


@pytest.mark.parametrize("stub", ["{}.py", "earlier/{}.0.1.0.txt", "earlier/{}.0.2.0.txt"])
@pytest.mark.parametrize("lab", LABS)
def test_the_examples_in_a_stub_of_any_release_work_on_a_solution(benches, lab, stub):
    solution = (ROOT / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
    stub = (ROOT / "labs" / stub.format(lab)).read_text(encoding="utf-8")
    bench = benches(lab, stub + solution.replace(">>> ", ""))  # Only the stub has examples.
    bench.press("examples")
    assert set(bench.page.locator(".docstring .verdict").all_inner_texts()) == {"as shown"}


def test_the_examples_of_a_stub_are_not_started(benches):
    bench = benches("cards", (ROOT / "labs" / "cards.py").read_text(encoding="utf-8"))
    assert "no code of yours to try them on yet" in bench.press("examples")
    assert bench.page.locator(".docstring summary code").first.inner_text() == "DECK"


def test_an_example_that_differs_shows_both_results_and_can_be_stepped_through(solved):
    own = '''
def double(n):
    """
    >>> n = 4
    >>> double(n)
    8
    >>> double(-1)
    -2
    """
    while n < 0:
        pass
    return n * n
'''
    bench = solved("rpsls", own)
    bench.press("examples")
    [row] = bench.page.locator(".docstring.failed").all()
    assert "The docstring shows: 8 Your code returned: 16" in " ".join(row.inner_text().split())
    assert "ran past the time limit" in row.inner_text()
    assert "returns 16" in bench.step_through(row)[-1]
