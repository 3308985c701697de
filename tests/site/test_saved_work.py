"""Whatever happens, a student's code is not lost."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

LABS = Path(__file__).parents[2] / "labs"
STUB = (LABS / "rpsls.py").read_text(encoding="utf-8")
KEY = "gamelabs:/courses/first%20year/:rpsls"
MINE, OTHER = "mine = '♠'\n", "other = 2\n"
REFUSE_TO_STORE = "() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }"


@pytest.fixture
def bench(visitor):
    visitor.go_without_python()
    return visitor.open("rpsls")


def stored(bench):
    return bench.page.evaluate("key => localStorage.getItem(key)", KEY)


def store(bench, text, key=KEY):
    """Changes storage behind the workbench's back: a page gets no event for its own change."""
    bench.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, text])


def restore_earlier(bench):
    bench.page.get_by_text("Earlier versions").click()
    bench.page.get_by_role("button", name="Restore").click()


def test_work_survives_a_reload_in_the_documented_format(bench):
    assert bench.code() == STUB
    bench.write(MINE)
    assert bench.reload().code() == MINE
    assert json.loads(stored(bench)) == {"format": 1, "source": MINE}
    assert bench.questions == []


def test_reset_asks_first_and_keeps_a_copy(bench):
    bench.write(MINE)
    bench.answers = [False]
    bench.press("reset")
    assert bench.code() == MINE
    bench.press("reset")
    assert bench.reload().code() == STUB
    restore_earlier(bench)
    assert bench.code() == MINE


def test_a_second_tab_follows_the_first(bench, visitor):
    second = visitor.open("rpsls")
    bench.write(MINE)
    second.page.locator(".cm-content", has_text="mine").wait_for()
    assert second.code() == MINE


def test_what_another_tab_saved_unnoticed_is_kept(bench):
    store(bench, json.dumps({"format": 1, "source": OTHER}))
    bench.write(MINE)
    assert json.loads(stored(bench))["source"] == MINE
    restore_earlier(bench)
    assert bench.code() == OTHER


@pytest.mark.parametrize("record", ['{"format": 2, "source": "newer"}', '{"format": 1, "sou'])
def test_an_unreadable_record_is_left_alone_until_a_reset_sets_it_aside(bench, record):
    store(bench, record)
    bench.reload().write(MINE)
    assert "Not saved" in bench.part("saved").inner_text()
    assert stored(bench) == record
    bench.press("reset")
    assert bench.part("saved").inner_text() == "Saved in this browser."
    kept = bench.page.evaluate("Object.values(localStorage).filter(text => text[0] == '{')")
    assert {json.loads(text)["source"] for text in kept} == {record, MINE, STUB}


def test_full_storage_is_announced_and_leaving_asks_first(bench):
    bench.page.evaluate(REFUSE_TO_STORE)
    bench.write(MINE)
    assert "Download your work" in bench.part("saved").inner_text()
    with bench.page.expect_event("dialog") as asked:
        bench.page.reload()
    assert asked.value.type == "beforeunload"


def test_a_reset_that_cannot_keep_a_copy_asks_again(bench):
    bench.write(MINE)
    bench.page.evaluate(REFUSE_TO_STORE)
    bench.answers = [True, False]
    bench.press("reset")
    assert "cannot keep a copy" in bench.questions[1]
    assert bench.code() == MINE


def test_the_editor_works_with_storage_blocked(visitor):
    visitor.go_without_python()
    bench = visitor.read("rpsls")
    bench.page.evaluate(
        "() => { Object.defineProperty(window, 'localStorage', {get() { throw new Error(); }}); }"
    )
    bench.open().write(MINE)
    assert "Not saved" in bench.part("saved").inner_text()
    assert bench.code() == MINE


def versions(bench):
    records = bench.page.evaluate("Object.entries(localStorage).sort().reverse()")
    return [json.loads(text) for key, text in records if key.startswith(f"{KEY}:earlier:")]


@pytest.mark.parametrize("keys", [["ControlOrMeta+a", "x"], ["Backspace"] * 400])
def test_a_large_deletion_keeps_what_was_there(bench, keys):
    code = f"{STUB[:300]}\n{MINE}"
    bench.write(code)
    for key in keys:
        bench.page.keyboard.press(key)
    bench.reload().page.get_by_role("button", name="Try again").wait_for()
    assert "Much of your code was deleted" in bench.wait()  # Even where Python has failed.
    bench.page.get_by_role("button", name="Preview").click()
    assert MINE.strip() in bench.part("earlier").locator("mark").all_inner_texts()
    bench.page.get_by_role("button", name="Restore").click()
    assert bench.code() == code
    assert "is in the editor" in bench.wait()


def test_ordinary_typing_keeps_no_versions(bench):
    for _ in range(30):
        bench.page.keyboard.type("a slip")
        for _ in range(4):
            bench.page.keyboard.press("Backspace")
    assert versions(bench) == []


def test_nothing_is_saved_over_a_deletion_that_could_not_be_kept(bench):
    bench.write(code := STUB + MINE)
    bench.page.evaluate(
        """() => {
            const { setItem } = Storage.prototype;
            Storage.prototype.setItem = function (key, text) {
                if (key.includes(":earlier:")) throw new Error("full");
                setItem.call(this, key, text);
            };
        }"""
    )
    bench.write("x")
    assert "Not saved" in bench.part("saved").inner_text()
    assert json.loads(stored(bench))["source"] == code


def test_versions_are_bounded_but_the_longest_and_those_of_format_1_stay(bench):
    old = [
        {"format": 1, "source": f"old = {n}", "date": f"2026-01-{n}T00:00:00.000Z", "reason": "r"}
        for n in range(30, 10, -1)
    ]
    for record in old:
        store(bench, json.dumps(record), f"{KEY}:earlier:{record['date']}:id")
    bench.write(longest := STUB + MINE)
    for number in range(14):
        bench.write(f"attempt = {number}")
    kept = [each["source"] for each in versions(bench)[: -len(old)]]
    assert kept == [*(f"attempt = {number}" for number in range(12, 2, -1)), longest]
    assert versions(bench)[-len(old) :] == old
    for number in range(6):
        bench.write(f"# {number}\n" * 30_000)
    assert sum(len(each["source"]) for each in versions(bench)) < 410_000


def test_work_saved_by_the_first_release_opens_whole(bench):
    old = (LABS / "earlier" / "rpsls.0.1.0.txt").read_text(encoding="utf-8") + OTHER
    date = "2026-09-01T10:00:00.000Z"
    store(bench, json.dumps({"format": 1, "source": old}))
    earlier = {"format": 1, "source": MINE, "date": date, "reason": "before a reset"}
    store(bench, json.dumps(earlier), f"{KEY}:earlier:{date}:abc")
    assert bench.reload().code() == old
    restore_earlier(bench)
    assert bench.code() == MINE
    assert [each["source"] for each in versions(bench)] == [old, MINE]


def test_work_on_a_stub_with_the_old_helpers_is_checked_tried_and_played(visitor):
    old = (LABS / "earlier" / "rpsls.0.2.0.txt").read_text(encoding="utf-8")
    solution = (LABS.parent / "solutions" / "rpsls.py").read_text(encoding="utf-8")
    for body in re.findall(r'(?s)\n    """\n(.*?)\n\n\n', solution):
        old = old.replace("    raise NotImplementedError", body, 1)
    bench = visitor.open("rpsls")
    store(bench, json.dumps({"format": 1, "source": old}))
    assert bench.reload().code() == old
    assert "20 of 20" in bench.press("check")
    bench.press("examples")
    assert set(bench.page.locator(".docstring .verdict").all_inner_texts()) == {"as shown"}
    assert "Tie game!" in bench.ask('scripted(rpsls, "rock", computer_choice=[1])')
    for button in ("play", "run"):
        bench.press(button)
        bench.enter("rock")
        assert "went rock!" in bench.screen()


def test_each_check_keeps_a_version_with_its_score(visitor):
    bench = visitor.open("rpsls")
    bench.write(better := STUB + "def computer_choice():\n    return random.randint(1, 5)\n")
    bench.press("check")
    bench.page.locator(".cm-content").press("ControlOrMeta+End")
    bench.page.keyboard.type("def computer_choice(): return 3")
    bench.press("check")
    bench.press("check")
    bench.page.get_by_text("Earlier versions").click()
    rows = bench.part("earlier").locator("li")
    assert rows.locator("b").all_inner_texts() == [" 0 of 20", " 4 of 20"]
    rows.last.get_by_role("button", name="Restore").click()
    assert bench.code() == better


def test_another_labs_file_is_questioned_even_over_the_stub(visitor):
    bench = visitor.open("rpsls")
    bench.answers = [False]
    cards = (Path(__file__).parents[2] / "solutions" / "cards.py").read_bytes()
    assert bench.upload("my work.py", cards) == "Your code is as it was."
    assert "looks like the lab cards" in bench.questions[0]
    assert bench.code() == STUB


def test_uploads(visitor):
    bench = visitor.open("rpsls")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        text = f"# café, “{encoding}”\nx = 1\n"
        bench.upload("rpsls.py", text.replace("\n", "\r\n").encode(encoding))
        assert bench.code() == text
    assert len(bench.questions) == 2  # The untouched stub is replaced without a question.
    assert bench.part("earlier").locator("li").count() == 2

    bench.answers = [False]
    assert bench.upload("other.py", OTHER.encode()) == "Your code is as it was."
    with zipfile.ZipFile(document := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", OTHER)
    assert "not a Python file" in bench.upload("lab.docx", document.getvalue())
    assert "too big" in bench.upload("huge.py", b"#" * 1_000_001)
    assert bench.code() == text
