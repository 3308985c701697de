"""The right file is found among a student's, and every doubt is told."""

import os
import tarfile
import zipfile

import pytest

from gamelabs.classroom.intake import archives
from gamelabs.classroom.intake.finder import find_in_folder
from gamelabs.course.course import course_at, installed_course
from gamelabs.publish.bundle import template
from gamelabs.publish.handout import make_handout

course = installed_course()


@pytest.fixture
def find(tree):
    return lambda contents: find_in_folder(course, tree(contents), course.labs())


@pytest.fixture
def find_in_download(plan):
    def run(contents):
        (work,) = plan(contents, labs=course.lab_names()).work.values()
        return work.findings

    return run


def names(findings):
    return {lab: file.name for lab, file in findings.files.items()}


def doubts(findings):
    return " ".join(remark.text for remark in findings.remarks if remark.doubt)


@pytest.mark.parametrize(
    "name", ["a/b/cards.py", "Cards.PY", "cards (1).py", "cards-2.py", "cards.py.txt"]
)
def test_found_by_name(find, name):
    findings = find({name: "this is not even Python"})
    assert (names(findings), findings.remarks) == ({"cards": name}, [])


@pytest.mark.parametrize("name", ["lab2.py", "homework", "answer.txt", "rpsls.py", "test_it.py"])
def test_found_by_definitions(find, code, name):
    findings = find({name: code.cards.encode("utf-16")})
    assert names(findings) == {"cards": name}
    assert findings.files["cards"].text == code.cards
    assert "by its definitions" in findings.remarks[0].text


def test_two_labs_in_one_file(find, code):
    assert names(find({"all.py": code.right + code.cards})) == dict.fromkeys(
        ["rpsls", "cards"], "all.py"
    )


def test_another_lab_is_not_taken_for_the_one_being_graded(tree, code):
    assert (
        find_in_folder(course, tree({"rpsls.py": code.cards}), course.labs(["rpsls"])).files == {}
    )


def test_what_is_not_a_lab(find, code):
    ignored = [".git/cards.py", "__MACOSX/cards.py", "._cards.py", "e/lib/cards.py", "cards.pyc"]
    others = {"e/pyvenv.cfg": "", "run.py": "def main(): ...", "cards.txt": "Notes on the lab"}
    suite = {"test_cards.py": "from gamelabs import x\ndef deal(): ...\ndef battle(): ..."}
    assert find(dict.fromkeys(ignored, code.cards) | others | suite).files == {}


@pytest.mark.parametrize(
    ("winner", "loser", "why"),
    [
        ("labs/rpsls.py", "solutions/rpsls.py", "solutions"),
        ("labs/rpsls.py", "Solutions/rpsls.py", "solutions"),
        ("work/rpsls.py", "old/rpsls.py", "backup"),
        ("rpsls.py", "lab1.py", "lab's name"),
        ("rpsls (10).py", "rpsls (9).py", "copy number"),
        ("rpsls-2.py", "rpsls.py", "copy number"),
        ("rpsls.py", "a/rpsls.py", "nearest"),
        ("a/rpsls.py", "b/rpsls.py", "first by name"),
    ],
)
def test_a_choice_is_explained(find, code, winner, loser, why):
    findings = find({winner: code.wrong, loser: code.right})
    assert findings.files["rpsls"].text == code.wrong
    assert all(part in doubts(findings) for part in (winner, loser, why))


def test_the_file_saved_last_wins(tree, code):
    folder = tree({"rpsls.py": code.right, "rpsls (1).py": code.wrong})
    os.utime(folder / "rpsls (1).py", (1e9, 1e9))
    assert names(find_in_folder(course, folder, course.labs())) == {"rpsls": "rpsls.py"}


def test_work_beats_a_stub(find, code):
    findings = find({"rpsls.py": "# student-01\nimport time\n" + code.stub, "mine.py": code.wrong})
    assert (names(findings), doubts(findings)) == ({"rpsls": "mine.py"}, "")


def test_a_fork_does_not_earn_the_points_of_its_solutions(find, code):
    findings = find({"labs/rpsls.py": code.stub, "solutions/rpsls.py": code.right})
    assert names(findings) == {"rpsls": "labs/rpsls.py"}


def test_equal_copies_need_no_remark(find, code):
    assert find({"rpsls.py": code.right, "a/rpsls.py": code.right}).remarks == []


def test_the_last_canvas_upload_wins(find_in_download, code):
    uploads = {"s01_101_999_rpsls-2.py": code.right, "s01_101_1000_rpsls.py": code.wrong}
    assert find_in_download(uploads).files["rpsls"].text == code.wrong


def test_each_lab_comes_from_the_newest_attempt_that_has_it(find_in_download, code):
    first, second = (f"Lab_student01_attempt_2026-03-0{day}-13-15-00_" for day in (1, 2))
    earlier = {f"{first}rpsls.py": code.right, f"{first}cards.py": code.cards}
    findings = find_in_download(earlier | {f"{second}lab1.py": code.wrong})
    assert names(findings) == {"rpsls": "lab1.py", "cards": "cards.py"}
    assert not doubts(findings)


def test_zips_within_zips(find, zipped, code):
    data = zipped({"b.zip": zipped({"c.ZIP": zipped({"rpsls.py": code.right})})})
    assert names(find({"a.zip": data})) == {"rpsls": "a.zip/b.zip/c.ZIP/rpsls.py"}
    assert "3 deep" in doubts(find({"a.zip": zipped({"outer.zip": data})}))


def test_what_cannot_be_read_costs_only_itself(find, zipped, code):
    link = zipfile.ZipInfo("cards.py")
    link.external_attr = 0o120777 << 16
    stored = zipped({"cards.py": code.cards}, zipfile.ZIP_STORED)
    cases = [
        (stored[:-40], "damaged"),
        (stored.replace(b"def war", b"def raw"), "damaged"),
        (zipped({"cards.py": "#" * 2_000_000}), "1 MB"),
        (zipped({"cards.py": code.cards}, zipfile.ZIP_BZIP2), "unusual"),
        (zipped({"../cards.py": code.cards}), "leads out"),
        (zipped({"a/" * 40 + "cards.py": code.cards}), "folders deep"),
        (zipped({link: "../cards.py"}), "link"),
    ]
    for data, cause in cases:
        findings = find({"work.zip": data, "rpsls.py": code.right})
        assert names(findings) == {"rpsls": "rpsls.py"}
        assert cause in doubts(findings)


@pytest.mark.parametrize("kind", ["zip", "tar", "tgz"])
@pytest.mark.parametrize(("limit", "value"), [("ARCHIVE_BYTES", 100), ("ARCHIVE_ENTRIES", 1)])
def test_limits_on_archives(find, zipped, tarred, code, monkeypatch, limit, value, kind):
    work = {"rpsls.py": code.right, "cards.py": code.cards}
    data = {"zip": zipped(work), "tar": tarred(work, ""), "tgz": tarred(work)}[kind]
    monkeypatch.setattr(archives, limit, value)
    findings = find({f"work.{kind}": data})
    assert findings.files == {}
    assert "past the limit" in doubts(findings)


def test_a_tar_counts_at_its_expanded_size(find, tarred, code, monkeypatch):
    monkeypatch.setattr(archives, "ARCHIVE_BYTES", 100_000)
    findings = find({"work.tgz": tarred({"rpsls.py": code.right, "padding": " " * 200_000})})
    assert "past the limit" in doubts(findings)


@pytest.mark.parametrize(
    ("name", "compression"),
    [
        ("a.tar", ""),
        ("a.tar.gz", "gz"),
        ("a.tar-1.gz", "gz"),
        ("a.TGZ", "gz"),
        ("a.tar.bz2", "bz2"),
        ("a.txz", "xz"),
        ("a.zip", "gz"),
    ],
)
def test_work_in_a_tar_beside_the_stub(find, tarred, code, name, compression):
    data = tarred({"./é/rpsls.py": code.right, "./é/._rpsls.py": code.wrong}, compression)
    findings = find({"rpsls.py": code.stub, name: data})
    assert (names(findings), doubts(findings)) == ({"rpsls": f"{name}/é/rpsls.py"}, "")
    assert findings.files["rpsls"].text == code.right


def test_tars_and_zips_within_each_other(find, tarred, zipped, code):
    data = tarred({"b.zip": zipped({"c.tgz": tarred({"rpsls.py": code.right})})}, "")
    assert names(find({"a.tar": data})) == {"rpsls": "a.tar/b.zip/c.tgz/rpsls.py"}
    assert "3 deep" in doubts(find({"a.tar": tarred({"outer.tar": data})}))


def test_what_a_tar_cannot_give_costs_only_itself(find, tarred, code):
    def special(kind):
        info = tarfile.TarInfo("cards.py")
        info.type, info.linkname = kind, "../cards.py"
        return tarred({info: ""})

    cases = [
        (tarred({"cards.py": code.cards})[:-40], "damaged"),
        (tarred({"cards.py": code.cards}, "")[:2000], "damaged"),
        (b"Rar!\x1a\x07\x00", "not a zip or tar"),
        (tarred({"cards.py": "#" * 2_000_000}), "1 MB"),
        (tarred({"../cards.py": code.cards}), "leads out"),
        (special(tarfile.SYMTYPE), "link"),
        (special(tarfile.LNKTYPE), "link"),
        (special(tarfile.FIFOTYPE), "not an ordinary file"),
    ]
    for data, cause in cases:
        findings = find({"work.tgz": data, "rpsls.py": code.right})
        assert names(findings) == {"rpsls": "rpsls.py"}
        assert cause in doubts(findings)


@pytest.mark.skipif(os.name == "nt", reason="making links needs a privilege on Windows")
def test_links_are_not_followed(tree, code):
    other, folder = tree({"rpsls.py": code.right}, "other"), tree({"empty/": ""})
    (folder / "rpsls.py").symlink_to(other / "rpsls.py")
    (folder / "labs").symlink_to(other)
    os.mkfifo(folder / "cards.py")
    findings = find_in_folder(course, folder, course.labs())
    assert (findings.files, len(findings.remarks)) == ({}, 3)


def test_the_handout_s_script_is_no_lab_even_if_it_defines_the_exercises(tree):
    stub, tests = "def main(): ...", "from toy import main\ndef test_a(): assert main()"
    course = course_at(tree({"labs/toy.py": stub, "tests/suites/test_toy.py": tests}, "cs"))
    script = template("check.py")
    files = {"check.py": script, "check (1).py": script.replace(b"\n", b"\r\n")}
    assert find_in_folder(course, tree(files), course.labs()).files == {}
    written_in = tree({"check.py": script + b"def main(): pass"}, "other")
    assert names(find_in_folder(course, written_in, course.labs())) == {"toy": "check.py"}


@pytest.mark.parametrize("is_flattened", [False, True])
def test_no_part_of_a_suite_is_taken_for_a_lab(find, tmp_path, is_flattened):
    handout = tmp_path / "handout"
    make_handout(course, handout, course.lab_names())
    files = {
        path.name if is_flattened else path.relative_to(handout).as_posix(): path.read_bytes()
        for path in handout.rglob("*.py")
    }
    folder = "" if is_flattened else "labs/"
    findings = find(files)
    assert names(findings) == {lab: f"{folder}{lab}.py" for lab in course.lab_names()}
    assert findings.remarks == []


def test_a_lab_that_imports_the_suite_s_tools_is_found_by_its_name(find, code):
    findings = find({"rpsls.py": f"{code.right}\nfrom gamelabs.suite import Suite\n"})
    assert (names(findings), findings.remarks) == ({"rpsls": "rpsls.py"}, [])


def test_a_renamed_lab_that_imports_gamelabs_is_found_by_its_definitions(find, code):
    findings = find({"lab1.py": f"{code.right}\nimport gamelabs\n"})
    assert names(findings) == {"rpsls": "lab1.py"}
