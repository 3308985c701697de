"""The Examples button judges a student's own examples, and tells printed from returned."""

from gamelabs.course.folders import ROOT

STUB = (ROOT / "labs" / "cards.py").read_text(encoding="utf-8")
FIRST = '    >>> card_lt("9♠", "10♣")\n'


def with_examples(*lines):
    return STUB.replace(FIRST, "".join(f"    {line}\n" for line in lines) + FIRST)


def row_of(bench, name):
    row = bench.page.locator(
        ".docstring", has=bench.page.locator(f"summary code:text-is('{name}')")
    )
    return " ".join(row.text_content().split())


def test_a_misunderstanding_shows_before_any_code_is_written(benches):
    bench = benches("cards", with_examples('>>> card_lt("A♠", "2♠")', "True"))
    assert bench.press("examples") == "First fix the example that is not valid."
    line = STUB[: STUB.index(FIRST)].count("\n") + 1
    [row] = bench.page.locator(".docstring[open]").all()
    said = f'Line {line} expects card_lt("A♠", "2♠") to be True. That is not what the lab asks.'
    assert said in row.inner_text()
    assert row.get_by_role("button", name=f"Go to line {line}").is_visible()


def test_a_valid_example_catches_one_more_wrong_version(benches):
    bench = benches("cards", STUB)
    bench.press("examples")
    assert "catch 4 of 6 wrong versions" in row_of(bench, "card_lt")
    bench.write(with_examples('>>> card_lt("A♠", "2♠")', "False"))
    bench.press("examples")
    assert "catch 5 of 6 wrong versions" in row_of(bench, "card_lt")
    assert "We cannot judge examples of DECK, shuffle" in bench.part("output").inner_text()


def test_an_endless_example_is_stopped(benches):
    bench = benches("cards", with_examples(">>> while True: pass"))
    bench.press("examples")
    assert "ran past the time limit" in row_of(bench, "card_lt")


def test_right_code_is_not_blamed_for_an_example_that_is_not_valid(benches):
    solution = (ROOT / "solutions" / "cards.py").read_text(encoding="utf-8")
    bench = benches(
        "cards", solution.replace(FIRST, f'    >>> card_lt("A♠", "2♠")\n    True\n{FIRST}')
    )
    bench.press("examples")
    said = row_of(bench, "card_lt")
    assert "an example is not valid" in said
    assert "Your code" not in said


def test_a_function_that_prints_its_answer_is_not_approved(solved):
    bench = solved("cards", "def index_of(item, items):\n    print(items.index(item))\n")
    bench.press("examples")
    said = row_of(bench, "index_of")
    assert "differs" in said
    assert "Your code printed:2 Your code returned:None" in said
    assert "Printing the answer is not enough" in said
