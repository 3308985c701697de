"""The site is built without reading a solution, and nobody has typed one into a page."""

import html
import re
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LABS = sorted(stub.stem for stub in (ROOT / "labs").glob("*.py"))
TELLING = 32  # Characters. Anything shorter, such as `return 1`, is in every program.


def squeeze(text):
    return re.sub(r"\s+", "", text)


def secrets(lab):
    """The lines, and pairs of lines, that a solution has and its stub does not."""
    stub = squeeze((ROOT / "labs" / f"{lab}.py").read_text(encoding="utf-8"))
    solution = (ROOT / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
    lines = [squeeze(line) for line in solution.splitlines() if line.strip()]
    own = [line if line not in stub else "" for line in lines]
    pieces = {*own, *(first + second for first, second in pairwise(own))}
    return {piece for piece in pieces if len(piece) >= TELLING}


def texts(folder):
    """Each file as it is stored and as it is shown, with the grader's zip unpacked."""
    for path in files(folder).values():
        contents = [path.read_bytes()]
        if path.name == "grader.zip":
            with zipfile.ZipFile(path) as archive:
                contents = [archive.read(name) for name in archive.namelist()]
        for content in contents:
            text = content.decode(errors="replace")
            yield path.name, squeeze(html.unescape(text))
            if path.suffix == ".html":
                yield path.name, squeeze(html.unescape(re.sub(r"<[^>]*>", "", text)))


def files(folder):
    return {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}


def leaks(folder, labs):
    wanted = set().union(*map(secrets, labs))
    return {(name, secret) for name, text in texts(folder) for secret in wanted if secret in text}


def test_no_file_of_the_site_quotes_a_solution(site):
    assert leaks(site, LABS) == set()


@pytest.mark.parametrize("lab", LABS)
def test_a_solution_on_a_page_would_be_found(lab, tmp_path):
    from pygments import formatters, highlight, lexers

    solution = (ROOT / "solutions" / f"{lab}.py").read_text(encoding="utf-8")
    page = highlight(solution, lexers.PythonLexer(), formatters.HtmlFormatter())
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    assert {secret for _, secret in leaks(tmp_path, [lab])} == secrets(lab) != set()


def test_the_site_and_its_search_index_are_the_same_without_the_solutions(
    site, build, copy_checkout
):
    blind, _ = build("blind", copy_checkout())
    ours, theirs = files(site), files(blind)
    assert Path("searchindex.js") in ours
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name].read_bytes() != theirs[name].read_bytes()] == []
