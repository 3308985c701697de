"""Work in a notebook, a text box or several modules is the same program to every front end."""

import gzip
import html
import lzma
import os

import pytest

from gamelabs.classroom.intake.download import read_download
from gamelabs.classroom.intake.finder import find_in_folder
from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import find_work, modules_beside, read_work
from gamelabs.errors import UsageError

course = installed_course()


def in_folder(folder):
    return find_in_folder(course, folder, course.labs(["rpsls"]))


def in_download(folder):
    return read_download(course, folder)[0][0]


def for_check(folder):
    path = find_work(course, ["rpsls"], folder)["rpsls"]
    return path, read_work(path)


@pytest.mark.parametrize(
    ("beside", "chosen"),
    [(None, "ipynb"), ("stub", "ipynb"), ("empty", "ipynb"), ("wrong", "py")],
)
def test_a_notebook_gives_way_only_to_work(tree, code, notebook, beside, chosen):
    script = {"rpsls.py": getattr(code, beside, "")} if beside else {}
    folder = tree({"rpsls.ipynb": notebook("x = '♠'", "", code.right), **script})
    file, (path, text) = in_folder(folder).files["rpsls"], for_check(folder)
    assert (file.name, file.text) == (path.name, text)
    assert path.name == f"rpsls.{chosen}"
    assert ("x = '♠'\n" in text and code.right in text) == (chosen == "ipynb")
    assert "My lab" not in text


@pytest.mark.parametrize("name", ["Untitled.ipynb", "rpsls.ipynb.json", "rpsls.py"])
def test_a_notebook_under_another_name(tree, code, notebook, name):
    assert code.right in in_folder(tree({name: notebook(code.right)})).files["rpsls"].text


def test_outputs_do_not_count_as_code(tree, code, notebook):
    folder = tree({"rpsls.ipynb": notebook(code.right, output="A" * 1_500_000)})
    assert in_folder(folder).files["rpsls"].text == for_check(folder)[1]


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("xz", lzma)])
def test_a_compressed_file_is_not_called_a_zip(tree, code, suffix, packer):
    folder = tree({f"rpsls.py.{suffix}": packer.compress(code.right.encode())})
    assert "it is a compressed file, not plain text" in in_folder(folder).remarks[0].text
    with pytest.raises(UsageError, match="unpack it"):
        for_check(folder)


def test_what_is_no_program_is_named(tree, code, notebook, zipped):
    document = zipped({"[Content_Types].xml": "", "word/document.xml": code.right})
    cases = [
        ("rpsls.py", document, "a Word document"),
        ("rpsls.py", b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "a PDF"),
        ("rpsls.py", bytes(range(256)), "binary data"),
        ("rpsls.ipynb", notebook(code.right)[:-50], "damaged notebook"),
        ("rpsls.ipynb", '{"cells": [1]}', "damaged notebook"),
        ("rpsls.ipynb", notebook("#" * 1_000_001), "over the limit of 1 MB"),
    ]
    for number, (name, data, cause) in enumerate(cases):
        folder = tree({name: data}, str(number))
        assert cause in in_folder(folder).remarks[0].text
        with pytest.raises(UsageError, match=cause):
            for_check(folder)


@pytest.mark.parametrize(("start", "end"), [("MZ = 1\n", ""), ("", "\0" * 4000), ("", "\x1a")])
def test_a_program_that_looks_binary(tree, code, start, end):
    assert for_check(tree({"rpsls.py": start + code.right + end}))[1] == start + code.right


def spaced(line):
    return html.escape(line).replace("  ", "&nbsp; ")


@pytest.mark.parametrize(
    "paste",
    [
        lambda lines: "<pre>" + html.escape("\n".join(lines)) + "</pre>",
        lambda lines: "<pre><code>" + "<br>".join(map(html.escape, lines)) + "</code></pre>",
        lambda lines: "<p>" + "<br />".join(map(spaced, lines)) + "</p>",
        lambda lines: "<p>" + "<br>\r\n".join(map(spaced, lines)) + "</p>",
        lambda lines: "\n".join(f"<p>{spaced(line) or '&nbsp;'}</p>" for line in lines),
        lambda lines: "".join(f"<div><span>{spaced(line)}</span><br></div>" for line in lines),
    ],
)
@pytest.mark.parametrize(
    "name", ["s01_101_text.html", "Student 01_731_assignsubmission_onlinetext/onlinetext.html"]
)
def test_a_program_in_a_text_box(tree, code, paste, name):
    lines = [*code.right.splitlines(), "x = 1 <len('<b>&amp;')"]
    page = f"<title>Lab 1: s01</title>\n<h1>Lab 1: s01</h1>\n<div>\n  {paste(lines)}\n</div>"
    text = in_download(tree({name: page})).files["rpsls"].text
    assert [line.rstrip() for line in text.splitlines()] == lines


MODULES = {
    "names.py": "import order\n",
    "order.py": "import names, random\n",
    "tools/__init__.py": "from .deep import dice\n",
    "tools/deep/dice.py": "SIDES = 5\n",
}


def test_own_modules_are_the_same_everywhere(tree, code, zipped, tarred):
    text = f"import names, numpy, big\nfrom tools import dice\n{code.right}"
    others = {"random.py": "", "spare.py": "", "tools/notes.txt": "", "a/numpy.py": ""}
    big = dict.fromkeys(["big/a.py", "big/b.py"], "#" * 600_000)
    work = {"rpsls.py": text, **MODULES, **others, **big}
    assert modules_beside(tree(work, "own") / "rpsls.py", text) == MODULES
    inner = {f"labs/{name}": content for name, content in work.items()}
    for n, files in enumerate([work, inner, {"a.zip": zipped(inner)}, {"a.tgz": tarred(work)}]):
        assert in_folder(tree(files, str(n))).files["rpsls"].modules == MODULES


def test_a_module_that_canvas_renamed(tree, code):
    uploads = {
        "s01_101_5001_names.py": "old = 1\n",
        "s01_101_5002_names-1.py": "new = 1\n",
        "s01_101_5003_rpsls-1.py": f"import names\n{code.right}",
        "s02_102_5004_names.py": "theirs = 1\n",
    }
    findings = in_download(tree(uploads))
    assert findings.files["rpsls"].modules == {"names.py": "new = 1\n"}
    assert findings.remarks[0].text == "rpsls-1.py was graded with names-1.py."
    assert findings.other_files == ["names.py"]


def test_the_courses_files_are_never_modules(tree, code):
    places = ["solutions", "Examples", "tests/programs", "fork/solutions", "gamelabs"]
    text = "".join(f"from {place.replace('/', '.')}.rpsls import *\n" for place in places)
    folder = tree({"rpsls.py": text + "import linked\n"})
    tree({f"{place}/rpsls.py": "" for place in places})
    if os.name != "nt":
        (folder / "linked.py").symlink_to(folders.ROOT / "solutions/rpsls.py")
    file = in_folder(folder).files["rpsls"]
    assert (file.name, file.modules) == ("rpsls.py", {})
    assert modules_beside(folder / "rpsls.py", file.text) == {}


@pytest.mark.parametrize("name", ["rpsls.py", "main.py"])
def test_a_module_is_no_rival_of_the_file_that_imports_it(tree, code, name):
    first, mark, rest = code.right.partition("def computer_choice")
    findings = in_folder(tree({"helpers.py": first, name: f"from helpers import *\n{mark}{rest}"}))
    assert findings.files["rpsls"].name == name
    assert not any(remark.doubt for remark in findings.remarks)


def test_copies_differ_by_their_modules(tree, code):
    lab = f"import names\n{code.right}"
    work = {"rpsls.py": lab, "b/rpsls.py": lab, "b/names.py": "b = 1\n"}
    findings = in_folder(tree(work))
    assert findings.files["rpsls"].name == "b/rpsls.py"
    assert not any(remark.doubt for remark in findings.remarks)
    assert in_folder(tree({"names.py": "a = 1\n"})).remarks[0].doubt
