"""Whatever happens, a student's code is not lost."""

import io
import json
import zipfile
from pathlib import Path

import pytest

STUB = (Path(__file__).parents[2] / "labs" / "rpsls.py").read_text(encoding="utf-8")
KEY = "gamelabs:/courses/first%20year/:rpsls"
MINE, OTHER = "mine = '♠'\n", "other = 2\n"
REFUSE_TO_STORE = "() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }"


@pytest.fixture
def bench(visitor):
    visitor.go_without_python()
    return visitor.open("rpsls")


def stored(bench):
    return bench.page.evaluate("key => localStorage.getItem(key)", KEY)


def store(bench, text):
    """Changes storage behind the workbench's back: a page gets no event for its own change."""
    bench.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])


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
