"""Opening a results folder, whichever release of gamelabs wrote it."""

import csv
import hashlib
import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from gamelabs.classroom.changes import last_grade
from gamelabs.classroom.decisions.in_force import sheet_name
from gamelabs.classroom.keys import files_key
from gamelabs.classroom.newest_work import DRAFT
from gamelabs.classroom.platforms import PLATFORMS, read_gradebook
from gamelabs.classroom.platforms.gradebook import Gradebook
from gamelabs.classroom.records import Grade, Lateness
from gamelabs.classroom.schema import (
    FORMAT,
    Address,
    Decision,
    Header,
    LabFile,
    Person,
    Remark,
    Result,
    Sheet,
    SheetKind,
    StoredGradebook,
    Submission,
    version_of,
)
from gamelabs.classroom.store import STORE_FILE, Store, structure
from gamelabs.errors import UsageError
from gamelabs.text import decode, printable

Json = dict[str, Any]

LISTING = re.compile(
    r'<section id="([^"]+)">(?:(?!</section>).)*?<pre class="code">(.*?)</pre>', re.S
)
LINE = re.compile(r"<(?:span|mark)[^>]*>([^<]*)</(?:span|mark)>")
FAULT = "Not graded, through a fault of the grader: "
NAME_ONLY = "Named in the list of teams, with no submission of their own."
# The remarks that follow from the stored facts. Each run makes them again.
DERIVED = re.compile(
    r"\d+ scores? set by the|The override of|\w+ was \d+ days? late|Adjusted by|The same adjustment"
    r"|Not graded, through|Named in the list|Graded as a team|Python cannot run|No file was"
    r"|This is a draft|.* did not load\.|No exercise of|Handed in, but"
    r"|.* is (empty( of code)?|the untouched stub)\.$"
)
NOT_GRADED = re.compile(r"(?:Handed in, but not graded|Not recognised as a lab): (.*)\.$")
GROUP_ID = "group"  # The number in the name of a group's folder was not stored.


def open_store(out: Path) -> Store:
    """Return the store in `out`, which is empty if the folder has no results."""
    if (out / STORE_FILE).is_file():
        with (out / STORE_FILE).open("rb") as file:
            head = json.loads(next(file))
            if head["format"] > FORMAT:
                raise UsageError(
                    f"A newer gamelabs wrote {out}. Upgrade gamelabs, or choose another --out."
                )
            if head["format"] == FORMAT:
                return Store.load(out / STORE_FILE)
            return _from_0_2(out, head, [json.loads(line) for line in file], _results(out))
    if results := _results(out):
        students = [_as_in_0_2(out, record) for record in results["students"]]
        return _from_0_2(out, results, students, results)
    return Store()


def _results(out: Path) -> Json:
    return json.loads(path.read_bytes()) if (path := out / "results.json").is_file() else {}


# ---- 0.2 stored each student's files, result and decisions together, a line each. ----


def _from_0_2(out: Path, head: Json, students: list[Json], results: Json) -> Store:
    seed, labs = results.get("seed", students[0]["graded"]["seed"]), head["labs"]
    store = Store(Header(FORMAT, seed, labs, strays=head["strays"]), gradebook=_gradebook(out))
    store.header.has_course = bool(head.get("with_late_policy"))
    book = read_gradebook(store.gradebook) if store.gradebook else None
    with_a_time = {row.id for row in book.rows if row.time} if book else set()
    groups = _groups(book, {old["person"]["team"] for old in students} - {""})
    late = {(e["student"], e["id"]): e.get("late", []) for e in results.get("students", [])}
    sheets: dict[tuple[SheetKind, str], list[Decision]] = defaultdict(list)
    grades = []
    for old in [*students, *head.get("awaited", [])]:
        person = structure(old["person"], Person)
        files = structure(old.get("files", {}), dict[str, LabFile])
        decisions = [*_decisions(old["decisions"], person, files)]
        if _without_team(person) != person and person.team not in groups:
            decisions.append(("teams", Decision(person.id, team=person.team)))
        for kind, decision in decisions:
            decision.person = person.key
            sheets[kind, decision.sheet or f"{kind}.csv"].append(decision)
        owner = _owner(old, students, groups, with_a_time) if "graded" in old else None
        if person.name or (not owner and person.id != person.student):
            store.people.append(person if person.team in groups else _without_team(person))
        if owner:
            store.submissions += _submissions(old, owner, files, labs)
        if "graded" in old:
            grade = Grade(person, "", _result(old, files, labs), files, total=old["total"])
            grade.overrides = [row for kind, row in decisions if kind == "overrides"]
            grade.adjustments = [row for kind, row in decisions if kind == "adjustments"]
            grade.late = structure(late.get(person.key, []), list[Lateness])
            store.results.append(grade.result)
            grades.append(grade)
    store.sheets = _sheets(sheets)
    store.last_grades = [last_grade(grade, labs) for grade in grades]
    return store


def _gradebook(out: Path) -> StoredGradebook | None:
    """Return the filled copy of the gradebook. Only the upload tells which column was filled."""
    if not (out / "gradebook.csv").is_file():
        return None
    upload = (out / "upload.csv").read_bytes() if (out / "upload.csv").is_file() else b""
    titles = next(csv.reader(decode(upload).text.splitlines()), [])
    for title in ["", *titles]:
        with suppress(UsageError):
            stored = StoredGradebook("gradebook.csv", (out / "gradebook.csv").read_bytes(), title)
            read_gradebook(stored)
            return stored
    return None


def _groups(book: Gradebook | None, teams: set[str]) -> set[str]:
    """Return the teams that are groups in the gradebook. The others came from a sheet."""
    if not book:
        return set()
    book.prepare([Person(team, GROUP_ID) for team in teams], ())
    return {team for team in teams if book.group_of(Person(team, GROUP_ID))}


def _without_team(person: Person) -> Person:
    return person if PLATFORMS[person.platform].lists_partners else replace(person, team="")


def _sheets(rows: dict[tuple[SheetKind, str], list[Decision]]) -> list[Sheet]:
    """Return the rows as sheets. A name keeps its copy number only to tell two sheets apart."""
    names = Counter((kind, sheet_name(name)) for kind, name in rows)
    sheets = []
    for (kind, name), decisions in rows.items():
        name = sheet_name(name) if names[kind, sheet_name(name)] == 1 else name
        sheets.append(Sheet(kind, name, decisions))
        for decision in decisions:
            decision.sheet = name
    return sheets


def _decisions(
    old: Json, person: Person, files: dict[str, LabFile]
) -> Iterator[tuple[SheetKind, Decision]]:
    """Yield a student's 0.2 decisions, each with its kind. Only adjustments name their sheet."""
    for lab, due in old["extensions"].items():
        yield "extensions", Decision(person.id, lab, due=due)
    for each in old["overrides"]:
        file, made_for = files.get(each["lab"]), each.get("made_for", "")
        if made_for in ("", _digest_in_0_2(file)):
            made_for = version_of(file)
        override = Decision(person.id, each["lab"], each["exercise"], made_for=made_for)
        yield "overrides", replace(override, points=each["score"], comment=each["reason"])
    for each in old["adjustments"]:
        yield "adjustments", structure({"student": person.id, **each}, Decision)


def _digest_in_0_2(file: LabFile | None) -> str:
    texts = [file.text, *file.modules.values()] if file else []
    lines = [printable(text).rstrip().split("\n")[:5000] for text in texts]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


def _result(old: Json, files: dict[str, LabFile], labs: list[str]) -> Result:
    result = structure(old["graded"], Result)
    result.files_key = files_key(labs, files)
    result.grader_key = f"{result.version} {result.seed} {result.suites}"
    return result


def _owner(
    old: Json, students: list[Json], groups: set[str], with_a_time: set[str]
) -> Person | None:
    """Return who handed in the student's files: they, their team, or None for a partner.

    Every member of a team was stored with a copy of its work, and only these signs tell.
    """

    def signs_of_own_work(each: Json) -> tuple[bool, ...]:
        person, remarks = structure(each["person"], Person), [r["text"] for r in each["remarks"]]
        return (
            any(text.startswith(f"The files of {person.called} counted") for text in remarks),
            person.id in with_a_time,
            bool(each.get("address")),
            NAME_ONLY not in remarks and person.student != person.name,
        )

    person = structure(old["person"], Person)
    if _without_team(person) == person:
        return person
    if person.team in groups:
        return Person(person.team, GROUP_ID)
    team = [each for each in students if each["person"]["team"] == person.team]
    best = max(signs_of_own_work(each) for each in team if each["files"] == old["files"])
    if not any(best):
        return Person(person.team, person.team)
    return _without_team(person) if signs_of_own_work(old) == best else None


def _submissions(
    old: Json, owner: Person, files: dict[str, LabFile], labs: list[str]
) -> Iterator[Submission]:
    """Yield a submission for each time at which some of the student's labs were handed in."""
    by_time: dict[tuple[str, str], dict[str, LabFile]] = defaultdict(dict)
    for lab, file in files.items():
        stamp = old["times"].get(lab, {})
        by_time[stamp.get("text", ""), stamp.get("zone", "")][lab] = file
    remarks = structure(old["remarks"], list[Remark])
    address = structure(old["address"], Address) if old.get("address") else None
    is_draft = any(remark.text == DRAFT for remark in remarks)
    for (time, zone), some_files in by_time.items() or [(("", ""), {})]:
        yield Submission(
            (owner,),
            some_files,
            other_files=[found[1] for r in remarks if (found := NOT_GRADED.search(r.text))],
            remarks=[remark for remark in remarks if not DERIVED.match(remark.text)],
            time=time,
            zone=zone,
            # The name of Canvas's feedback is <name>_<user id>_<upload>_<file>.
            upload=int(address.path.split("_")[2]) if address and address.file else 0,
            is_draft=is_draft if time and address and address.platform == "Moodle" else None,
            address=address,
            fault=old["graded"]["fault"],
            graded_labs=labs,
            is_update=old.get("is_resubmission", False),
            is_from_page=old.get("is_from_page", False),
        )


# ---- 0.1 left only results.json, and the students' code in their pages. ----


def _as_in_0_2(out: Path, record: Json) -> Json:
    page = out / "feedback" / Path(record["feedback"]).name
    listings = dict(LISTING.findall(page.read_text("utf-8") if page.is_file() else ""))
    late = [each for each in record.get("late", []) if each["handed_in"]]
    faults = [each["text"] for each in record["remarks"] if each["text"].startswith(FAULT)]
    return {
        "person": {"team": "", **record},
        "files": {
            lab["name"]: {"name": lab["file"], "text": _code(listings[lab["name"]])}
            for lab in record["labs"]
            if lab["name"] in listings
        },
        "is_from_page": True,
        "times": {each["lab"]: {"text": each["handed_in"]} for each in late},
        "remarks": record["remarks"],
        "graded": {
            **{key: record.get(key, "") for key in ("seed", "suites", "python", "version")},
            "labs": [_without_overrides(lab, record["overrides"]) for lab in record["labs"]],
            "fault": "".join(faults).removeprefix(FAULT),
        },
        "decisions": {
            "overrides": record["overrides"],
            "adjustments": record.get("adjustments", []),
            "extensions": {e["lab"]: e["due"] for e in late if "extension" in e["reason"]},
        },
        "total": record["score"],
    }


def _code(listing: str) -> str:
    return "".join(f"{html.unescape(line)}\n" for line in LINE.findall(listing))


def _without_overrides(lab: Json, overrides: list[Json]) -> Json:
    if lab["error"] and "errors" not in lab:
        lab["errors"] = [lab["exercises"][0] | {"message": lab["error"]}]
    given = {o["exercise"]: o["grader_score"] for o in overrides if o["lab"] == lab["name"]}
    for exercise in lab["exercises"]:
        if (score := given.get(exercise["name"])) is not None:
            exercise["score"] = score
            exercise["status"] = "passed" if score == exercise["max_score"] else "failed"
    return lab
