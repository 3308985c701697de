"""A second run loses nobody, repeats no work, and says what it changed."""

import json
import shutil
from pathlib import Path

import pytest

from gamelabs.classroom.checking import whole_class
from gamelabs.classroom.state import KEPT
from gamelabs.errors import UsageError

RELEASED = Path(__file__).parent / "graded-by-0.1"
OVERRIDES = "student,exercise,score,reason\n"
ADJUSTMENTS = "student,lab,points,comment\n"


@pytest.fixture(scope="module")
def first(tmp_path_factory, graded, code):
    """A Canvas class of three on two labs, with an override, an adjustment and a team."""
    folder = tmp_path_factory.mktemp("first")
    files = {
        "class/a_101_5001_rpsls.py": code.wrong,
        "class/a_101_5002_cards.py": code.cards,
        "class/b_102_5003_rpsls.py": code.right,
        "overrides.csv": OVERRIDES + "101,computer_choice,1,Nearly",
        "points.csv": ADJUSTMENTS + "102,rpsls,-2,Long lines",
        "teams.csv": "team,student\nRed,102\nRed,103",
    }
    (folder / "class").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    flags = {name: folder / f"{name}.csv" for name in ("overrides", "teams")}
    flags["adjustments"] = [folder / "points.csv"]
    done = graded(folder / "class", folder / "out", **flags)
    assert done.scores == {"101": 47, "102": 18, "103": 20}
    done.source, done.flags = folder / "class", flags
    return done


@pytest.fixture
def out(first, tmp_path):
    return shutil.copytree(first.out, tmp_path / "out")


@pytest.fixture
def checked(monkeypatch):
    """The files that workers are given."""
    given = []

    class Pool(whole_class.Pool):
        def map(self, jobs, failed):
            given.extend(jobs := list(jobs))
            return super().map(jobs, failed)

    monkeypatch.setattr(whole_class, "Pool", Pool)
    return given


def test_unchanged_work_is_not_run_again(first, out, graded, checked, snapshot, saved, capsys):
    graded(first.source, out, **first.flags)
    assert snapshot(out) == snapshot(first.out)
    edited = saved(ADJUSTMENTS + "102,rpsls,-1,Long lines")
    done = graded(first.source, out, **first.flags | {"adjustments": [edited]})
    assert (done.scores["102"], checked) == (19, [])
    assert "Scores that changed: b (18 to 19)." in capsys.readouterr().out


@pytest.mark.parametrize("flags", [{"seed": 1}, {"fresh": True}])
def test_another_seed_runs_it_again(first, out, graded, checked, flags):
    graded(first.source, out, **first.flags, **flags)
    assert len(checked) == 2


def test_an_update_keeps_everyone_else(first, out, graded, checked, tree, code, capsys):
    done = graded(tree({"a/rpsls.py": code.right}), out, update=True)
    assert done.scores == first.scores and len(checked) == 1
    assert [done.pages[user] for user in ("102", "103")] == [first.pages["102"], first.pages["103"]]
    assert "The earlier cards.py still counts" in done.rows["101"]["remarks"]
    assert "Worth a look: a." in capsys.readouterr().out


def test_a_stale_override_is_pointed_out_until_it_is_edited(out, graded, tree, code, saved):
    work = tree({"a_101_5009_rpsls.py": code.right})
    for reason, is_stale in ("Nearly", True), ("Nearly", True), ("Still", False):
        sheet = saved(f"{OVERRIDES}101,computer_choice,1,{reason}\n999,war,1,")
        remarks = graded(work, out, update=True, overrides=sheet).rows["101"]["remarks"]
        assert ("was made before rpsls changed" in remarks) == is_stale
    assert graded(work, out, update=True, overrides=saved(OVERRIDES)).scores["101"] == 50


@pytest.mark.parametrize("name", ["103/labs/rpsls.py", "b_102_5009_rpsls.py", "Red/rpsls.py"])
def test_one_students_file_or_folder_updates_the_team(out, graded, tree, code, name):
    done = graded(tree({name: code.wrong}) / name.partition("/")[0], out, update=True)
    assert done.scores == {"101": 47, "102": 14, "103": 16}


def test_dropped_students_are_counted_and_recoverable(
    first, out, graded, tree, code, snapshot, capsys
):
    work = tree({"b_102_5003_rpsls.py": code.right})
    assert graded(work, out, labs=["rpsls", "cards"]).scores == {"102": 20}
    assert "2 students dropped, whom --update would have kept" in capsys.readouterr().out
    assert snapshot(out / "earlier-1") == snapshot(first.out)
    assert graded(work, out / "earlier-1", update=True).scores == first.scores


def test_unusable_updates_change_nothing(first, out, graded, snapshot, tmp_path):
    with pytest.raises(UsageError, match="no results in"):
        graded(first.source, tmp_path / "empty", update=True)
    with pytest.raises(UsageError, match="are of rpsls, cards"):
        graded(first.source, out, update=True, labs=["hangman"])
    assert snapshot(out) == snapshot(first.out)


def test_results_that_lost_the_hidden_file_can_be_updated(first, out, graded, tree):
    (out / KEPT).unlink()
    assert graded(tree({"z_109_5009_rpsls.py": ""}), out, update=True).scores == {
        **first.scores,
        "109": 0,
    }


@pytest.fixture
def released(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "released")
    students = json.loads((folder / "results/results.json").read_bytes())["students"]
    return folder, {student["id"]: student["score"] for student in students}


def test_the_first_releases_results_can_be_updated(released, graded, tree, code, saved):
    folder, scores = released
    work = tree({"student-04/rpsls.py": code.right})
    points = saved(ADJUSTMENTS + "student-02,rpsls,1,")
    done = graded(work, folder / "results", update=True, adjustments=[points])
    assert done.scores == scores | {"student-02": scores["student-02"] + 1, "student-04": 20}
    for words in "# &lt;five&gt; &amp; no more", "Shown in class", "the checks gave 0":
        assert words in done.pages["student-01"]
    assert "def rpsls(name)" in done.pages["student-03"]
    assert done.rows["student-01"]["remarks"] == "1 score set by the instructor."


def test_the_first_releases_results_can_be_graded_into(released, graded):
    folder, scores = released
    (folder / "results/feedback.zip").write_bytes(b"mine")
    with (folder / "class/student-02/rpsls.py").open("a") as file:
        file.write("# changed\n")
    done = graded(folder / "class", folder / "results", overrides=folder / "overrides.csv")
    assert done.scores == scores and (done.out / "feedback.zip").read_bytes() == b"mine"
    assert ["was made before" in row["remarks"] for row in done.rows.values()] == [
        False,
        True,
        False,
    ]
