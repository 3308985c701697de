from pathlib import Path

import pytest

from gamelabs.course.settings import Settings
from gamelabs.course.settings_file import SettingsFile

LABS = ["cards", "rpsls"]
TEXT = """\
title = "Einführung für Anfänger – Übungen"
timezone = "Europe/Berlin"
[labs.rpsls]
due = 2026-10-05T23:59:00
[labs.cards]
due = 2026-11-02
files = ['data\\words.txt']
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_file_as_editors_save_it(tmp_path, encoding, line_end):
    (path := tmp_path / "course.toml").write_text(TEXT, encoding, newline=line_end)
    settings = SettingsFile.open(path).read(LABS)
    assert settings.title == "Einführung für Anfänger – Übungen"
    assert settings.order == ["rpsls", "cards"]
    assert settings.of("rpsls").due == "2026-10-05T23:59:00+02:00"
    assert settings.of("cards").due == "2026-11-02T23:59:59+01:00"  # Summer time has ended.
    assert settings.of("cards").files == ["data/words.txt"]
    assert Settings.from_json(settings.to_json()) == settings


@pytest.mark.parametrize(
    ("zone", "due", "words"),
    [
        ("Asia/Tokyo", "2026-10-05T20:00:00Z", "Tuesday 6 October 2026, 05:00 (Asia/Tokyo)"),
        ("", "2026-10-05T20:00:00-05:00", "Monday 5 October 2026, 20:00 (UTC-05:00)"),
        ("", "2026-10-05 20:00:00", "Monday 5 October 2026, 20:00"),
    ],
)
def test_a_due_date_in_words(zone, due, words):
    text = f'timezone = "{zone}"\n' * bool(zone) + f"[labs.cards]\ndue = {due}"
    assert SettingsFile(Path(), text).read(LABS).due_in_words("cards") == words


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ('# ours\ntitel = "A"', 2, 'Did you mean "title"?'),
        ("[lab.cards]", 1, 'Did you mean "labs"?'),
        ("[labs.rpsls]\n\n[labs.Card]\n", 3, 'Did you mean "cards"?'),
        ("[labs.zebra]", 1, "needs tests/suites/test_zebra.py"),
        ("[labs.cards]\npoint = { war = 1 }", 2, 'Did you mean "points"?'),
        ("[labs.cards]\n# wra\n[labs.cards.points]\ndeal = 1\nwra = 2", 5, 'Did you mean "war"?'),
        ('[labs.cards]\npoints = { "war (hidden)" = 2 }', 2, 'no exercise "war (hidden)"'),
        ("[labs.cards]\npoints = 12", 2, "by exercise"),
        ("[labs.cards]\npoints = { war = 0 }", 2, "a number from 0.01"),
        ("[labs.cards]\npoints = { war = nan }", 2, "a number from 0.01"),
        ("[labs.cards]\npoints = { war = 0.01 }", 2, "too little to share"),
        ("[labs.cards]\nmanual = 5", 2, "by criterion"),
        ("[labs.cards]\nmanual = { style = 0 }", 2, "a number from 0.01"),
        ('[labs.cards]\nmanual = { style = "5" }', 2, "unquoted"),
        ('[labs.cards]\nmanual = { " " = 5 }', 2, "needs a name"),
        ("[labs.cards.manual]\nstyle = 1\nStyle = 2", 3, '"Style" differs from "style" only'),
        ('[labs.cards.manual]\n"doc strings" = 1\ndocstrings = 2', 3, "case or spacing"),
        ("manual = { style = 5 }", 1, "belongs under a lab"),
        ('[labs.cards]\ntitle = "A"', 2, "belongs at the top"),
        ("due = 2026-10-05", 1, "belongs under a lab"),
        ('timezone = "Berlin"', 1, 'Did you mean "Europe/Berlin"?'),
        ('timezone = "america/new york"', 1, 'Did you mean "America/New_York"?'),
        ('[labs.cards]\ndue = "5 October"', 2, "a date such as"),
        ("[labs.cards]\nseconds = true", 2, "a number from 0.1 to 60"),
        ('[labs.cards]\nfiles = "a.txt"', 2, "a list of names"),
        ('[labs.cards]\nfiles = ["../solutions/cards.py"]', 2, "within labs/"),
        ('[labs.cards]\nfiles = ["gone.txt"]', 2, "no file labs/gone.txt"),
        ("[late]\npercent_per_day = 200", 2, "from 0 to 100"),
        ('labs = ["cards"]', 1, "[labs.NAME]"),
        ('title =\xa0"A"', 1, 'title =\\xa0"A"'),
        ("\ntitle = “A”", 2, "straight"),
    ],
)
def test_a_mistake_gets_its_line_and_likely_meaning(write, gamelabs, text, line, advice):
    write("course.toml", text)
    said = gamelabs("handout", "out", "--lab", "cards", code=2)
    assert said.startswith("course.toml")
    assert f"line {line}" in said
    assert advice in said
    assert not Path("out").exists()


def test_a_folder_that_is_no_course(write, gamelabs):
    assert "no folder cs" in gamelabs("verify", "--course", "cs", code=2)
    write("cs/course.toml.txt", "")
    assert "If course.toml.txt is it, rename it" in gamelabs("verify", "--course", "cs", code=2)
