"""Opening a results folder, whichever release of gamelabs wrote it."""

import hashlib
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gamelabs.classroom.changes import last_grade
from gamelabs.classroom.keys import files_key
from gamelabs.classroom.platforms import PLATFORMS
from gamelabs.classroom.records import Grade, Lateness
from gamelabs.classroom.schema import (
    FORMAT,
    NO_FILE,
    Address,
    Decision,
    Header,
    LabFile,
    Person,
    Remark,
    Result,
    Sheet,
    SheetKind,
    Submission,
)
from gamelabs.classroom.store import STORE_FILE, Store, structure
from gamelabs.errors import UsageError
from gamelabs.text import printable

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
    r"|No exercise of|Handed in, but|.* is (empty( of code)?|the untouched stub)\.$"
)
NOT_GRADED = re.compile(r"Handed in, but not graded: (.*)\.")


def open_store(out: Path) -> Store:
    """Return the store in `out`, which is empty if the folder has no results."""
    if (out / STORE_FILE).is_file():
        with (out / STORE_FILE).open("rb") as file:
            head = json.loads(next(file))
            if head["format"] > FORMAT:
                raise UsageError(f"A newer gamelabs wrote {out}. Upgrade, or choose another --out.")
            if head["format"] == FORMAT:
                return Store.load(out / STORE_FILE)
            return _from_0_2(head, [json.loads(line) for line in file], _results(out))
    if results := _results(out):
        students = [_as_in_0_2(out, record) for record in results["students"]]
        return _from_0_2(results, students, results)
    return Store()


def _results(out: Path) -> Json:
    return json.loads(path.read_bytes()) if (path := out / "results.json").is_file() else {}


# ---- 0.2 stored each student's files, result and decisions together, a line each. ----


def _from_0_2(head: Json, students: list[Json], results: Json) -> Store:
    seed = results.get("seed", students[0]["graded"]["seed"])
    has_course = bool(head.get("with_late_policy"))
    store = Store(Header(FORMAT, seed, head["labs"], head["strays"], has_course))
    late = {
        (each["student"], each["id"]): each.get("late", []) for each in results.get("students", [])
    }
    sheets: dict[tuple[SheetKind, str], list[Decision]] = defaultdict(list)
    for old in [*students, *head.get("awaited", [])]:
        person = structure(old["person"], Person)
        files = structure(old.get("files", {}), dict[str, LabFile])
        decisions = [*_decisions(old["decisions"], person, files)]
        for kind, decision in decisions:
            decision.person, decision.sheet = person.key, decision.sheet or f"{kind}.csv"
            sheets[kind, decision.sheet].append(decision)
        if not PLATFORMS[person.platform].lists_partners:
            person = replace(person, team="")  # It is in teams.csv now.
        is_own = "graded" in old and not any(_has_work_of(partner, old) for partner in students)
        if person.name or (not is_own and person.id != person.student):
            store.people.append(person)
        if "graded" not in old:
            continue
        if is_own:
            store.submissions += _submissions(old, person, files, head["labs"])
        result = structure(old["graded"], Result)
        result.files_key = files_key(head["labs"], files)
        result.grader_key = f"{result.version} {result.seed} {result.suites}"
        store.results.append(result)
        grade = Grade(person, "", result, files, total=old["total"])
        grade.overrides = [decision for kind, decision in decisions if kind == "overrides"]
        grade.adjustments = [decision for kind, decision in decisions if kind == "adjustments"]
        grade.late = structure(late.get(person.key, []), list[Lateness])
        store.last_grades.append(last_grade(grade))
    store.sheets = [Sheet(kind, name, rows) for (kind, name), rows in sheets.items()]
    return store


def _decisions(
    old: Json, person: Person, files: dict[str, LabFile]
) -> Iterator[tuple[SheetKind, Decision]]:
    """Only a sheet of adjustments was stored with its name."""
    if person.team and not PLATFORMS[person.platform].lists_partners:
        yield "teams", Decision(person.id, team=person.team)
    for lab, due in old["extensions"].items():
        yield "extensions", Decision(person.id, lab, due=due)
    for each in old["overrides"]:
        file, made_for = files.get(each["lab"]), each.get("made_for", "")
        if made_for in ("", _digest_in_0_2(file)):
            made_for = file.version if file else NO_FILE
        override = Decision(person.id, each["lab"], each["exercise"], made_for=made_for)
        yield "overrides", replace(override, points=each["score"], comment=each["reason"])
    for each in old["adjustments"]:
        yield "adjustments", structure({"student": person.id, **each}, Decision)


def _digest_in_0_2(file: LabFile | None) -> str:
    texts = [file.text, *file.modules.values()] if file else []
    lines = [printable(text).rstrip().split("\n")[:5000] for text in texts]
    return hashlib.sha256(ascii(lines).encode()).hexdigest()[:16]


def _has_work_of(partner: Json, student: Json) -> bool:
    """Whether the student's files are only a copy of what this partner handed in."""

    def signs_of_own_work(old: Json) -> tuple[bool, bool]:
        return bool(old.get("address")), all(r["text"] != NAME_ONLY for r in old["remarks"])

    team = student["person"]["team"]
    if not team or partner["person"]["team"] != team or partner["files"] != student["files"]:
        return False
    return signs_of_own_work(partner) > signs_of_own_work(student)


def _submissions(
    old: Json, person: Person, files: dict[str, LabFile], labs: list[str]
) -> Iterator[Submission]:
    """Yield a submission for each time at which some of the student's labs were handed in."""
    by_time: dict[tuple[str, str], dict[str, LabFile]] = defaultdict(dict)
    for lab, file in files.items():
        stamp = old["times"].get(lab, {})
        by_time[stamp.get("text", ""), stamp.get("zone", "")][lab] = file
    remarks = structure(old["remarks"], list[Remark])
    for (time, zone), some_files in by_time.items() or [(("", ""), {})]:
        yield Submission(
            (person,),
            some_files,
            other_files=[found[1] for r in remarks if (found := NOT_GRADED.fullmatch(r.text))],
            remarks=[remark for remark in remarks if not DERIVED.match(remark.text)],
            time=time,
            zone=zone,
            address=structure(old["address"], Address) if old.get("address") else None,
            fault=old["graded"]["fault"],
            given_for=labs,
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
