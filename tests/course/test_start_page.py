"""Follows docs/start.md on examples/canvas, and compares what it shows with what happens."""

import os
import re
import shlex
import shutil
from pathlib import Path

from gamelabs.course import folders

PAGE = (folders.ROOT / "docs" / "start.md").read_text(encoding="utf-8")


def test_the_start_page_leads_to_the_upload_that_it_shows(gamelabs, monkeypatch):
    new, handout, grade = map(shlex.split, re.findall(r"(?m)^gamelabs (.*)$", PAGE))
    summary, upload = re.findall(r"(?s)```text\n(.*?)```", PAGE)

    gamelabs(*new)
    monkeypatch.chdir(new[-1])
    gamelabs(*handout)
    shutil.copytree(folders.ROOT / "examples" / "canvas", ".", dirs_exist_ok=True)
    said = gamelabs(*grade, *(["--unconfined"] if os.name == "nt" else []))

    assert set(summary.splitlines()) <= set(said.replace(os.sep, "/").splitlines())
    assert Path("graded/upload.csv").read_text(encoding="utf-8") == upload
