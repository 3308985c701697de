"""A result is used again only if nothing that a test can read has changed."""

import pytest


@pytest.mark.parametrize(
    ("folder", "first"), [("hidden", b"\xef\xbb\xbf8\n"), ("suites", b"8\r\n")]
)
def test_the_same_text_in_other_bytes_is_graded_again(cs, write, tmp_path, folder, first):
    data = f"tests/{folder}/due.txt"
    test = f"import pig\ndef test_it(): assert b'%d\\n' % pig.best() == open('{data}', 'rb').read()"
    write("cs/tests/hidden/test_pig.py", test)
    write("class/student-01/pig.py", cs.solution)
    scores = []
    for saved in (first, b"8\n"):
        (tmp_path / "cs" / data).write_bytes(saved)
        scores.append(cs.grade("--lab", "pig")["student-01"]["score"])
    assert scores == [2, 3]
