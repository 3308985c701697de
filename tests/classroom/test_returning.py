"""Feedback goes back under the names that each platform takes, and to nobody else."""

import ast
import io
import json
import zipfile

import pytest

CANVAS = "Student,ID,Section,Lab 1 (12)\nPoints Possible,,,10\n" + "".join(
    f'"{n}, Student",10{n},S{n % 2},5\n' for n in range(1, 7)
)
ADJUSTMENTS = "student,lab,points,comment\n"


@pytest.fixture
def run(tree, tmp_path, graded):
    def grade(files, **flags):
        done = graded(tree(files), tmp_path / "out", labs=["rpsls"], **flags)
        if (done.out / "feedback.zip").exists():
            with zipfile.ZipFile(done.out / "feedback.zip") as archive:
                done.files = {name: archive.read(name) for name in archive.namelist()}
        return done

    return grade


def test_canvas_gets_files_of_the_kind_that_were_handed_in(
    run, saved, code, zipped, notebook, capsys
):
    rows = '101,rpsls,-1,"Odd ""names""\rimport os"\n105,rpsls,1,Private\nRed,rpsls,,Shared'
    done = run(
        {
            "student_01_101_5001_rpsls.py": code.wrong + "# first\n",
            "student_01_101_5009_notes.pdf": "%PDF",
            "b_LATE_102_5002_work.zip": zipped({"rpsls.py": code.right}),
            "c_103_5003_rpsls.ipynb": notebook(code.right),
            "d_104_text.html": "<p>x</p>",
            "red_105_5005_rpsls.py": code.right,
        },
        gradebook=saved(CANVAS),
        teams=[saved("team,student\nRed,105\nRed,Student 6", name="teams.csv")],
        adjustments=[saved(ADJUSTMENTS + rows, name="points.csv")],
    )
    own = done.files.pop("student01_101_5001_rpsls.py").decode()
    assert ast.dump(ast.parse(own)) == ast.dump(ast.parse(code.wrong))
    assert "# 15 out of 20." in own and 'Odd "names"' in own and "# computer_choice: 0 of 4" in own
    with zipfile.ZipFile(io.BytesIO(done.files["b_102_5002_work.zip"])) as archive:
        assert archive.read("feedback.html").decode() == done.pages["102"]
    assert "20 out of 20" in json.loads(done.files["c_103_5003_rpsls.ipynb"])["cells"][0]["source"]
    group = done.files["red_105_5005_rpsls.py"]
    assert b"Shared" in group and b"Private" not in group and b"the team's score" in group
    assert len(done.files) == 3 and not any(b"# first" in file for file in done.files.values())
    assert (done.scores["105"], done.scores["106"]) == (21, 20)
    assert "1, Student" in done.pages["101"]
    said = capsys.readouterr().out
    assert "their pages yourself: 6, Student [106]; 4, Student [104]." in said
    assert "scores differ: Red." in said and "Re-Upload Submissions" in said.splitlines()[-1]


def test_moodle_gets_a_folder_for_each_member(run, saved, code):
    header = "Identifier,Full name,Group,Grade,Maximum grade,Feedback comments\n"
    rows = "Participant 11,Student_01,Red,,10,\nParticipant 12,../Student 02,Red,,10,\n"
    done = run(
        {"Red_12_assignsubmission_file/rpsls.py": code.wrong},
        gradebook=saved(header + rows),
        adjustments=[saved(ADJUSTMENTS + "11,rpsls,1,<img src=x>", name="points.csv")],
    )
    assert done.files == {
        f"Student 0{n}_1{n}_assignsubmission_file/feedback.html": done.pages[f"1{n}"].encode()
        for n in (1, 2)
    }
    _, first, second = (done.out / "upload.csv").read_text("utf-8").splitlines()
    assert first.startswith("Participant 11,8.5,") and "&lt;img src=x&gt;" in first
    assert second.startswith("Participant 12,8,") and "img" not in second


def test_a_moodle_groups_feedback_is_not_sent_to_its_number(run, code):
    folders = ["Red_12", "Default group"]
    done = run({f"{name}_assignsubmission_file/rpsls.py": code.right for name in folders})
    assert len(done.scores) == 2 and not (done.out / "feedback.zip").exists()


def test_brightspace_gets_the_folder_of_the_newest_attempt(run, code):
    old, new = (f"101-900 - Student 01 - Mar {day}, 2026 115 PM" for day in (9, 10))
    done = run({f"{old}/rpsls.py": code.wrong, f"{new}/rpsls.py": code.right})
    assert done.files == {f"{new}/feedback.html": done.pages["101"].encode()}


def test_blackboard_gets_its_feedback_in_the_sheet(run, saved, code):
    sheet = "Username,Lab 1 [Total Pts: 10 Score] |4,Feedback to Learner\ns1,,\n"
    done = run({"Lab_s1_attempt_2026-03-02-13-15-00_rpsls.py": code.wrong}, gradebook=saved(sheet))
    assert "computer_choice: 0 of 4" in (done.out / "upload.csv").read_text("utf-8")
    assert not (done.out / "feedback.zip").exists()


def test_look_alikes_are_in_the_class_report_only(run, saved, code):
    odd = code.right + "# my neighbour's parrot taught me this remainder trick on Tuesday\n"
    ours = code.right + "# the two of us worked this out on the whiteboard after the lecture\n"
    texts = [odd, odd, ours, ours, *[code.right] * 4]
    done = run(
        {f"student-0{n}/rpsls.py": text for n, text in enumerate(texts, 1)},
        teams=[saved("team,student\nA,student-03\nA,student-04")],
    )
    assert done.results["similar"] == [{"lab": "rpsls", "students": ["student-01", "student-02"]}]
    assert set(done.scores.values()) == {20}
    assert (done.out / "index.html").read_text("utf-8").count("parrot") == 1
    assert "student-02" not in done.pages["student-01"]
