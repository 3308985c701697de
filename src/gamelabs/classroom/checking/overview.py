"""What there is to say about the class as a whole, once everyone has a score."""

from collections import defaultdict
from collections.abc import Mapping

from gamelabs import course
from gamelabs.classroom.checking.writing import Written
from gamelabs.classroom.decisions.adjustments import sheet_names
from gamelabs.classroom.earlier.changes import undone
from gamelabs.classroom.lateness import is_enforced
from gamelabs.classroom.plan import Plan
from gamelabs.classroom.remarks import count
from gamelabs.classroom.reports.next_steps import next_steps
from gamelabs.classroom.roll.members import Member
from gamelabs.classroom.rows import Absent, Overview, Row

Notices = dict[str, list[str]]

ALREADY_UPLOADED = (
    "If the platform has the earlier results already, give it {} instead, for only those whom "
    "this update changed."
)


def overview(plan: Plan, written: Written, archive: str) -> Overview:
    """`archive` is where the earlier results go, if they are to stay recoverable."""
    rows = written.rows
    absent = [member.person for member in plan.roll.members if not member.has_row]
    changed = [
        (row, member.earlier.total)
        for member, row in rows.items()
        if member.earlier and member.earlier.total != row.total
    ]
    return Overview(
        _on_earlier(plan, archive)
        | plan.roll.notices
        | {f"Gradebook: {why}": who for why, who in written.on_gradebook.items()}
        | _on_lateness(plan, rows)
        | _on_the_rest(plan, written),
        [Absent(person.called, person.section) for person in absent],
        changed if plan.earlier.head.labs == plan.run.labs else [],
        written.similar,
        steps_after(plan, written),
    )


def steps_after(plan: Plan, written: Written, folder: str = "") -> list[str]:
    """`folder` goes before the name of each file."""
    steps = next_steps(plan.platform, plan.book, has_zip=written.has_zip, folder=folder)
    files = {"upload-update.csv": plan.book, "feedback-update.zip": written.has_news_zip}
    if plan.options.update and (names := [folder + name for name in files if files[name]]):
        steps.append(ALREADY_UPLOADED.format(" and ".join(names)))
    return steps


def _on_earlier(plan: Plan, archive: str) -> Notices:
    notices: Notices = {}
    if labs := [lab for lab in plan.earlier.head.labs if lab not in plan.run.labs]:
        notices["Labs dropped from the results"] = labs
    if plan.dropped:
        why = f"{count(len(plan.dropped), 'student')} dropped, whom --update would have kept"
        notices[why] = [student.person.label for student in plan.dropped]
    if replaced := [member.person.label for member in undone(plan.members)]:
        notices["This download replaces work that an update had graded"] = replaced
    if plan.earlier.has_upload and not plan.book:
        notices["The files for the gradebook were out of date. --gradebook makes them again"] = []
    given = {name for path in plan.options.adjustments for name in sheet_names(path)}
    for member in plan.members if given else ():
        for sheet in sorted({each.sheet for each in member.decisions.adjustments} - given):
            why = f"Earlier adjustments from {sheet}, which was not given again, still count"
            notices.setdefault(why, []).append(member.person.label)
    if archive:
        notices[f"The earlier results were moved to {archive}, in the folder of the new ones"] = []
    if plan.options.update and (new := [m.person.label for m in plan.members if not m.earlier]):
        notices["Added, as they were not in the results before"] = new
    return notices


def _on_lateness(plan: Plan, rows: Mapping[Member, Row]) -> Notices:
    whom = defaultdict(list)
    for member, row in rows.items():
        for why in sorted({late.reason for late in row.late if not late.handed_in}):
            whom[why.removesuffix(".")].append(member.person.label)
    everyone = sum(bool(row.handed_in) for row in rows.values())
    notices = {why: who if len(who) < everyone else [] for why, who in whom.items()}
    for member, row in rows.items():
        if member.seat and member.seat.extension and any(late.points for late in row.late):
            why = f"Marked late, though {plan.platform} shows an extension. Check --extensions"
            notices.setdefault(why, []).append(member.person.label)
    if course.current().settings.percent_per_day:
        if undated := [lab for lab in plan.run.labs if not is_enforced(lab)]:
            notices["No work is late in a lab that has no due date in course.toml"] = undated
    elif any(member.decisions.extensions for member in rows):
        notices["The extensions change nothing, as the course has no [late] policy"] = []
    return notices


def _on_the_rest(plan: Plan, written: Written) -> Notices:
    is_its_download = any(s.platform == plan.platform for s in plan.download.submissions)
    unreached = written.unreached if written.has_zip or is_its_download else []
    regraded = {m.counted.submission.student for m in plan.members if m.counted}
    kept = [m.person for m in plan.members if m.is_kept and m.person.platform == "Canvas"]
    notices = {
        "If these are in a group that resubmitted, upload.csv would undo its new score": [
            person.label for person in kept if person.student in regraded
        ],
        "Their team has changed, but they keep their earlier work. Grade the whole class": [
            member.person.label
            for member in plan.members
            if member.is_kept and member.base and member.base is member.earlier
            if member.person.team not in (member.base.person.team, member.base.person.student)
        ],
        "Files that belong to nobody": plan.strays,
        "Kept as other suites or another seed graded them": written.other_suites,
        "Not in feedback.zip, so send their pages": unreached,
        "Canvas gives a group one score, unless it is set to grade each member. These differ": (
            _uneven_groups(written.rows)
        ),
    }
    return {why: who for why, who in notices.items() if who}


def _uneven_groups(rows: Mapping[Member, Row]) -> list[str]:
    totals, groups = defaultdict(set), set()
    for member, row in rows.items():
        totals[row.team].add(row.total)
        if member.counted and not member.own and member.counted.submission.platform == "Canvas":
            groups.add(row.team)
    return sorted(team for team in groups if len(totals[team]) > 1)
