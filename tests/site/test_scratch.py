"""The scratch copy is a safe place to experiment in. Nothing done there reaches the lab."""

from pathlib import Path

import pytest

SOLUTION = (Path(__file__).parents[2] / "solutions" / "rpsls.py").read_text(encoding="utf-8")
MINE, EXPERIMENT = "mine = 1\n", "experiment = 2\n"


@pytest.fixture
def bench(visitor):
    visitor.go_without_python()
    bench = visitor.open("rpsls")
    bench.write(MINE)
    return bench


def labs_records(bench):
    stored = bench.page.evaluate("({ ...localStorage })")
    return {key: text for key, text in stored.items() if "scratch" not in key}


def test_nothing_in_the_scratch_copy_changes_the_labs_work_versions_or_score(visitor):
    bench = visitor.open("rpsls")
    bench.write(SOLUTION)
    bench.press("check")
    before = labs_records(bench)

    bench.page.get_by_role("button", name="Scratch copy").click()
    assert "You are in a scratch copy" in bench.part("in-scratch").inner_text()
    assert bench.code() == SOLUTION
    assert bench.part("earlier").is_hidden()
    assert "your lab's score is unchanged" in bench.press("check")
    assert "hand in" not in bench.part("output").inner_text()
    bench.write(f"{SOLUTION}def number_to_name(number): return 'all'\n")
    assert bench.press("check").startswith("Score: 16 of 20.")
    assert bench.ask("number_to_name(1)") == "'all'"
    bench.upload("other.py", EXPERIMENT.encode())
    bench.press("reset")
    assert bench.code() == SOLUTION
    bench.page.get_by_text("Earlier versions", exact=True).click()
    bench.page.get_by_role("button", name="Restore").last.click()
    assert "Score: 16 of 20." in bench.wait()
    assert labs_records(bench) == before

    bench.page.get_by_role("button", name="Back to my lab").click()
    assert bench.part("in-scratch").is_hidden()
    assert bench.code() == SOLUTION
    assert bench.ask("number_to_name(1)") == "'rock'"
    assert bench.part("earlier").locator("li").count() == 1


def test_only_the_lab_is_downloaded_under_the_name_to_hand_in(bench):
    names = []
    for button in ["scratch", "leave-scratch"]:
        bench.press(button)
        with bench.page.expect_download() as started:
            bench.part("download").click()
        names.append(started.value.suggested_filename)
    assert names == ["scratch_rpsls.py", "rpsls.py"]


def test_both_are_saved_and_a_reload_stays_in_the_same_one(bench):
    bench.press("scratch")
    bench.write(EXPERIMENT)
    assert bench.reload().code() == EXPERIMENT
    assert bench.part("in-scratch").is_visible()
    bench.press("leave-scratch")
    assert bench.reload().code() == MINE
    assert "as you left it" in bench.press("scratch")
    assert bench.code() == EXPERIMENT


def test_a_copy_that_was_never_changed_follows_the_lab(bench):
    bench.press("scratch")
    bench.press("leave-scratch")
    bench.write(MINE * 2)
    bench.press("scratch")
    assert bench.code() == MINE * 2


def test_on_a_narrow_screen_the_sign_comes_into_view(bench):
    bench.page.set_viewport_size({"width": 375, "height": 667})
    bench.press("scratch")
    assert 40 < bench.part("in-scratch").bounding_box()["y"] < 200
    assert bench.page.locator(".hand-in").is_hidden()


def test_undo_never_brings_the_experiment_into_the_lab(bench):
    bench.press("scratch")
    bench.write(EXPERIMENT)
    bench.press("leave-scratch")
    bench.page.keyboard.press("ControlOrMeta+z")
    assert EXPERIMENT not in bench.code()


def test_another_tab_may_work_on_the_lab_meanwhile(bench, visitor):
    bench.press("scratch")
    bench.write(EXPERIMENT)
    other = visitor.open("rpsls")
    assert other.code() == MINE
    other.write("newer = 3\n")
    assert bench.code() == EXPERIMENT
    bench.press("leave-scratch")
    bench.page.locator(".cm-content", has_text="newer").wait_for()
