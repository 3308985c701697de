"""A student always knows where they are: on the page, in the lab and in the course."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STUB = (ROOT / "labs" / "rpsls.py").read_text(encoding="utf-8")
SOLUTION = (ROOT / "solutions" / "rpsls.py").read_text(encoding="utf-8")
FIRST_DONE = STUB.replace(
    "    raise NotImplementedError",
    '    return ["rock", "spock", "paper", "lizard", "scissors"].index(name) + 1',
    1,
)
# Whether an element comes to be what is seen at its own top left corner, once scrolling ends.
UNCOVERED = """(element) => {
    const { left, top } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(left + 8, top + 4));
}"""


def wait_until_seen(locator):
    locator.page.wait_for_function(UNCOVERED, arg=locator.element_handle(), timeout=10_000)


def standing(page):
    return [each.inner_text() for each in page.locator("[data-score-of]:visible").all()]


@pytest.mark.parametrize("size", [(1024, 700), (1280, 720), (1920, 1080)], ids=str)
def test_on_a_wide_screen_the_exercise_the_editor_and_the_feedback_are_seen_together(visitor, size):
    bench = visitor.read("rpsls")
    bench.page.set_viewport_size({"width": size[0], "height": size[1]})
    bench.open().write(FIRST_DONE)
    bench.press("check")
    bench.page.locator(".result[open]").get_by_role("button", name="Write it").click()
    section = bench.page.locator("#number-to-name")
    for selector in [".cm-activeLine", "[data-part=status]", "[data-part=prompt]"]:
        wait_until_seen(bench.page.locator(selector))
    for part in [section.get_by_role("heading"), section.get_by_text("Hint 1")]:
        wait_until_seen(part)
    assert bench.page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_it_opens_at_the_next_exercise_and_the_text_follows_the_cursor(visitor):
    visitor.go_without_python()
    bench = visitor.open("rpsls")
    bench.write(FIRST_DONE)
    bench.reload().page.keyboard.type("return 7")
    assert bench.code() == FIRST_DONE.replace("    raise NotImplementedError", "    return 7", 1)
    wait_until_seen(bench.page.locator("#number-to-name").get_by_role("heading"))
    bench.page.locator(".cm-line", has_text="def computer_choice").click()
    wait_until_seen(bench.page.locator("#computer-choice").get_by_role("heading"))
    bench.part("close").click()
    assert bench.page.locator(".sidebar-drawer").is_visible()


def test_a_list_that_a_loop_fills_is_not_taken_for_unwritten(visitor):
    visitor.go_without_python()
    bench = visitor.open("cards")
    assert bench.page.locator(".cm-activeLine").inner_text().startswith("DECK")
    bench.write(bench.code() + "for suit in SUITS:\n    DECK.append(suit)\n")
    assert bench.reload().page.locator(".exercise.current").get_attribute("id") == "index-of"


def test_on_a_narrow_screen_the_line_that_is_gone_to_can_be_seen(visitor):
    bench = visitor.read("rpsls")
    bench.page.set_viewport_size({"width": 390, "height": 664})
    bench.open()
    for code in ["x = (\n" + STUB, FIRST_DONE.replace(") + 1", ")")]:
        bench.write(code)
        bench.press("check")
        bench.page.locator(".hand-in").scroll_into_view_if_needed()
        bench.page.get_by_role("button", name="Go to line").first.click()
        wait_until_seen(bench.page.locator(".cm-activeLine"))
    bench.step_through(bench.page.locator(".result.failed"))
    wait_until_seen(bench.page.locator(".cm-stepLine"))
    wait_until_seen(bench.part("moment").locator("tr"))


@pytest.mark.parametrize("height", [664, 350], ids=["whole screen", "above a keyboard"])
def test_on_a_narrow_screen_the_line_to_type_in_stays_in_view(visitor, height):
    bench = visitor.read("rpsls")
    bench.page.set_viewport_size({"width": 390, "height": height})
    bench.open().write("if __name__ == '__main__':\n    while True: print(*input(), sep='\\n')\n")
    bench.press("run")
    for field in [bench.page.get_by_label("Your answer"), bench.part("prompt")]:
        field.focus()
        for _ in range(4):
            bench.page.keyboard.type("print(*'abcdef', sep='\\n')\n")
            bench.wait()
            box = field.bounding_box()
            assert 0 < box["y"] < height - box["height"]


def test_the_last_score_is_on_the_front_page_and_the_labs_own_without_python(visitor):
    bench = visitor.open("rpsls")
    bench.write(FIRST_DONE)
    bench.press("check")
    visitor.go_without_python()
    page = visitor.read("rpsls").page
    assert standing(page) == ["Last score: 4 of 20. Next: number_to_name"]
    assert page.locator("[data-status-of]").all_inner_texts() == ["✓ passed", "", "", ""]
    page.locator(".sidebar-brand").click()
    page.wait_for_load_state()
    assert standing(page) == ["Last score: 4 of 20. Next: number_to_name"]

    bench.write(SOLUTION)
    page.get_by_text("Last score: 4 of 20. You have changed your code since.").wait_for()


def test_full_marks_say_what_to_hand_in_and_what_is_next_until_a_reset(visitor):
    bench = visitor.open("rpsls")
    bench.write(SOLUTION + "def broken(:\n")
    assert bench.press("check").startswith("Score: 20 of 20.")
    assert "hand in" not in bench.part("output").inner_text() + standing(bench.page)[0]

    bench.write(SOLUTION)
    bench.press("check")
    finished = bench.page.locator(".finished")
    assert "To hand in this lab you need one file, rpsls.py" in finished.inner_text()
    assert bench.page.locator("p:visible", has_text="To hand in this lab").count() == 1
    assert finished.get_by_role("link").evaluate("link => link.href").endswith("/labs/cards.html")
    with bench.page.expect_download() as started:
        finished.get_by_role("button").click()
    assert started.value.suggested_filename == "rpsls.py"

    assert bench.press("reset") == "You are back at the start of this lab."
    assert bench.part("output").inner_text() == ""
    assert standing(bench.page) == []
    assert set(bench.page.locator("[data-status-of]").all_inner_texts()) == {""}


def test_after_typing_over_everything_check_leads_back_to_the_code_and_its_score(visitor):
    bench = visitor.open("rpsls")
    bench.write("x")
    bench.press("check")
    bench.page.get_by_role("button", name="Reset the file").click()
    assert bench.code() == STUB

    bench.write(FIRST_DONE)
    bench.press("check")
    assert "deleted" not in bench.part("output").inner_text()
    bench.page.locator(".cm-content").press("ControlOrMeta+a")
    bench.page.keyboard.type("oops")
    for _ in range(2):
        assert bench.press("check") == "Score: 0 of 20."
        assert "Much of your code was deleted" in bench.part("output").inner_text()
    bench.page.get_by_role("button", name="Restore it").click()
    assert bench.wait().endswith("Score: 4 of 20.")
    assert bench.code() == FIRST_DONE
    assert standing(bench.page) == ["Last score: 4 of 20. Next: number_to_name"]
    assert "deleted" not in bench.part("output").inner_text()


@pytest.mark.parametrize("damage", [{"suite": "older"}, {"format": 2}, {"score": "<b>"}, None])
def test_a_score_that_does_not_fit_the_lab_is_not_shown(visitor, damage):
    page = visitor.read("rpsls").page
    record = {"format": 1, "score": 4, "max_score": 20, "exercises": {}, "source": STUB}
    record["suite"] = page.locator(".workbench").get_attribute("data-suite")
    shown = []
    for stored in [record, damage and record | damage]:
        key = "gamelabs:/courses/first%20year/:rpsls:score"
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(stored)])
        page.reload()
        shown.append(len(standing(page)))
    assert shown == [1, 0]
