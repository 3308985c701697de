"""However a file was saved, and whatever is left lying in it, the score is the same."""

import pytest

from gamelabs.course.course import installed_course
from gamelabs.engine import grade_lab
from gamelabs.text import decode, decode_source

course = installed_course()

TEXT = "# café\nif x:\n    y = 1\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(encoding, newline):
    assert decode_source(TEXT.replace("\n", newline).encode(encoding)) == TEXT


@pytest.mark.parametrize("above", ["", "#!/usr/bin/env python\n"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1251", "я"),
        ("cp1254", "Günaydın"),
        ("iso8859-15", "5 €"),
        ("big5", "你好"),
        ("mac-roman", "café"),
        ("cp866", "я"),
    ],
)
def test_a_declared_encoding(above, encoding, word):
    text = f"{above}# -*- coding: {encoding} -*-\nword = '{word}'\n"
    assert decode_source(text.encode(encoding)) == text


@pytest.mark.parametrize("declared", ["utf-8", "klingon", "rot13"])
def test_a_false_declaration_is_passed_over(declared):
    text = f"# coding: {declared}\n{TEXT}"
    assert decode_source(text.encode()) == text


@pytest.mark.parametrize(
    ("encoding", "comment"),
    [
        ("cp1254", "İyi çalışma; değişken adları açık"),
        ("cp1252", "Don’t use globals"),
        ("cp1252", "Buen diseño, pero falta la explicación"),
        ("cp1252", "La boucle s’arrête trop tôt"),
        ("cp1250", "Pętla kończy się za wcześnie"),
        ("cp1251", "Цикл кончается слишком рано"),
        ("cp1257", "Cikls beidzas pārāk ātri"),
        ("cp932", "ループが早く終わります"),
        ("cp950", "迴圈結束得太早"),
    ],
)
def test_a_sheet_in_a_windows_code_page_is_read_as_a_guess(encoding, comment):
    text = f"student,lab,points,comment\r\nstudent-01,ab,1,{comment}\r\n"
    decoded = decode(text.encode(encoding))
    assert (decoded.text, decoded.is_guess) == (text, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_no_guess(encoding):
    assert not decode(TEXT.encode(encoding)).is_guess


@pytest.mark.parametrize("text", ["", "x = 1\n", 's = "~{ab~}"\n', "x=1+AOkA6QDp-2\n"])
def test_ascii_is_no_guess_even_if_it_looks_like_hz_or_utf_7(text):
    decoded = decode(text.encode())
    assert (decoded.text, decoded.is_guess) == (text, False)


def test_the_whole_file_decides_the_encoding():
    assert decode_source(("x = 1\n" * 50_000 + "♠").encode()).endswith("♠")


@pytest.mark.parametrize("name", ["cards", "rpssl"])
@pytest.mark.parametrize(
    ("save", "noted"),
    [
        (lambda text: text.replace("    ", "\t").replace("\n", "\r\n").encode("utf-16"), False),
        (lambda text: text.encode("cp1252", errors="replace"), True),
        (lambda text: text.encode().decode("cp1252", errors="replace").encode(), True),
    ],
    ids=["utf-16 with tabs", "cp1252", "read as cp1252"],
)
def test_saved_files_get_the_clean_score(launcher, submission, name, save, noted):
    suite = course.lab(name)
    result = grade_lab(suite, decode_source(save(submission(name))), "lab.py", launcher=launcher)
    assert result.score == suite.max_score
    assert any("wrong encoding destroyed" in note for note in result.notes) == noted


@pytest.mark.parametrize(
    ("leftover", "note"),
    [
        ("print('hi')", "runs whenever the file is loaded"),
        ("name = input('Name? ')", "asks for input()"),
        ("quit()", "sys.exit(), exit() or quit()"),
        ("1 / 0", "ZeroDivisionError"),
        ("while True: pass", "endless loop"),
        ("while True: print('x' * 999)", "kept printing"),
        ("import itertools; sum(itertools.count())", "endless loop"),
    ],
)
def test_leftovers_before_the_definitions(launcher, submission, leftover, note):
    suite = course.lab("rpsls")
    result = grade_lab(suite, f"\n{leftover}\n{submission('rpsls')}", "lab.py", launcher=launcher)
    assert result.score == 20
    (only,) = result.notes
    assert only.startswith("line 2: ")
    assert note in only


@pytest.mark.parametrize("text", ["\0x", "x = " + "(" * 5000, "x\xa0= 1"], ids=range(3))
def test_files_that_cannot_be_compiled_score_zero(launcher, text):
    suite = course.lab("rpsls")
    result = grade_lab(suite, text, "lab.py", launcher=launcher)
    assert result.score == 0
    assert result.error


def test_an_expression_too_deep_for_some_pythons_is_no_fault(launcher):
    suite = course.lab("rpsls")
    assert grade_lab(suite, "x = 1" + "+1" * 200_000, "lab.py", launcher=launcher).score == 0
