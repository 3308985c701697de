"""The Gradescope autograder's seed and lateness, run in this process."""

import json
import shutil
from pathlib import Path

import pytest

from gamelabs.publish import autograder

POLICY = "[late]\npercent_per_day = 10\ngrace_minutes = 15\n"
BERLIN = f'timezone = "Europe/Berlin"\n{POLICY}'
DUE = "2026-10-05T23:59:00"


def october(day, clock="14:59:00"):
    """As Gradescope writes it. By default, 23:59 in Berlin."""
    return f"2026-10-{day:02}T{clock}.000000-07:00"


def metadata(created_at, due=5, own=(5,)):
    users = [{"assignment": {"due_date": october(day)}} if day else {} for day in own]
    return {"created_at": created_at, "assignment": {"due_date": october(due)}, "users": users}


@pytest.fixture
def submit(cs, write, gamelabs, tmp_path):
    """Makes an autograder for a lab of 10 points, and gives its results."""

    def submit(record, settings=BERLIN, due=DUE, text=cs.solution, options=()):
        lab = '[labs.pig]\nfiles = ["scores.txt"]\npoints = { pig = 10 }\n'
        write("cs/course.toml", settings + lab + (f"due = {due}" if due else ""))
        Path("a.zip").unlink(missing_ok=True)
        gamelabs("gradescope", "a.zip", "--course", "cs", *options)
        shutil.unpack_archive("a.zip", "source")
        write("submission/pig.py", text)
        write("submission_metadata.json", json.dumps(record))
        Path("results").mkdir(exist_ok=True)
        autograder.run(tmp_path, ["pig"])
        return json.loads(Path("results/results.json").read_bytes())

    return submit


def test_students_are_told_of_a_markers_points(submit):
    results = submit({}, due=f"{DUE}\nmanual = {{ style = 5 }}")
    assert results["score"] == 10
    assert "pig: 10/10\npig: A marker gives up to 5 more points for style." in results["output"]


def test_each_zip_has_its_own_seed_unless_one_is_given(submit, cs):
    first, second = (submit({})["extra_data"]["seed"] for _ in range(2))
    assert first != second and first > 10**9
    results = submit({}, text=cs.answering("return 0"), options=["--seed", 7])
    assert results["extra_data"]["seed"] == 7
    assert "seed" not in results["output"]


@pytest.mark.parametrize(
    ("record", "score", "words"),
    [
        (metadata(october(5)), 10, "pig: 10/10\nGraded"),
        (metadata(october(5, "15:14:00")), 10, "within the 15 minutes' grace"),
        (metadata(october(5, "15:14:01")), 9, "due on Monday 5 October 2026 at 23:59 CEST"),
        (metadata("2026-10-07T12:00:00Z"), 8, "2 days late, at 10% of 10 points"),
        (metadata(october(30)), 0, "Your total is 10 lower"),
        (metadata(october(7), own=[None]), 8, "Your total is 2 lower"),
        (metadata(october(7), own=[7]), 10, "With your extension"),
        (metadata(october(8), own=[5, 7, None]), 9, "extension, it was due on Wednesday 7"),
        (metadata(october(8), due=7, own=[7]), 9, "It was due on Wednesday 7"),
        (metadata(october(6), due=1, own=[1]), 9, "It was due on Monday 5"),
    ],
)
def test_lateness_counts_from_the_latest_date_that_was_told(submit, record, score, words):
    results = submit(record)
    assert results["score"] == score
    assert words in results["output"]
    assert not results["extra_data"]["worth_a_look"]


@pytest.mark.parametrize(
    ("settings", "due", "score"),
    [("", DUE, 10), (POLICY, "", 8), (POLICY, DUE, 8), (POLICY, "2026-10-07T23:59:00", 10)],
    ids=["no policy", "no date", "no zone", "no zone, and later than Gradescope's"],
)
def test_a_course_that_says_less(submit, settings, due, score):
    assert submit(metadata(october(7)), settings, due)["score"] == score


@pytest.mark.parametrize("record", [{}, [], metadata(None), metadata("2026-10-30T12:00:00")])
def test_nothing_is_taken_off_without_a_sure_time(submit, record):
    results = submit(record)
    assert (results["score"], results["extra_data"]["worth_a_look"]) == (10, True)
    assert "Nothing was taken off" in results["output"]


def test_a_deduction_does_not_tell_the_hidden_points(submit, cs, write):
    write("cs/tests/hidden/test_pig.py", "import pig\ndef test_it(): assert pig.EXTRA")
    texts = cs.solution, f"{cs.solution}\nEXTRA = 1"
    failed, passed = (submit(metadata(october(30)), text=text) for text in texts)
    assert [each["extra_data"]["late"][0]["points"] for each in (failed, passed)] == [10, 11]
    assert failed["output"] == passed["output"]
