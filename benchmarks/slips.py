"""How often feedback names the line of one planted slip: `python benchmarks/slips.py [LAB...]`.

Slips are planted in the text of each right labelled program and solution, by rules that share
nothing with the grader's own edits. One that costs no point is no slip, and is left out.
"""

import argparse
import ast
import random
import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from gamelabs.course import folders
from gamelabs.course.course import course_at, installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.lab_spec import LabSpec
from gamelabs.program.source import Source
from gamelabs.publish.labelled import read_programs
from gamelabs.render.feedback import explanation
from gamelabs.results import Feedback, LabResult
from gamelabs.sandbox.launch import open_launcher

course = installed_course()

BATCH = 10
# For each kind of slip: a pattern, and what may be typed in its place.
SLIPS = {
    "comparison": {"<=": ["<", ">="], ">=": [">", "<="], "(?<!-)>(?!=)": [">=", "<"]}
    | {"<(?!=)": ["<=", ">"], "==": ["!=", ">=", "<="], "!=": ["=="], " not in ": [" in "]},
    "arithmetic": {r"\+": ["-", "*"], "-(?!>)": ["+"], "//": ["/", "%"], "%": ["//"]},
    "logic": {r"\band\b": ["or"], r"\bor\b": ["and"], r"\bnot ": [""]},
    "truth value": {r"\bTrue\b": ["False"], r"\bFalse\b": ["True"]},
    "off by one": {r"\blen\(\w+\)": [r"\g<0> - 1", r"\g<0> + 1"], r" ?[-+] ?1\b": [""]},
    "update": {r"[-+]=": ["="]},
    "return": {r"\breturn (?=\S)": [""], r"\breturn (.+)": [r"print(\1)"]},
    "order": {r"\((\w+), ?(\w+)\)": [r"(\2, \1)"], r"(\w+) (-|//|%) (\w+)": [r"\3 \2 \1"]},
    "call": {r"(?<=\w)\(\)": [""], r"\b(?:len|int|str|list|set)\((\w+)\)": [r"\1"]},
    "indentation": {"^    ": ["", "        "]},
}


@dataclass
class Job:
    root: Path
    lab: str
    name: str
    text: str
    slip: str = ""
    line: int = 0


@cache
def lab_of(root: Path, lab: str) -> LabSpec:
    return course_at(root).lab(lab)


def grade_all(jobs: list[Job]) -> list[LabResult]:
    batches = [jobs[start : start + BATCH] for start in range(0, len(jobs), BATCH)]
    with ProcessPoolExecutor() as pool:
        return [result for results in pool.map(_grade, batches) for result in results]


def _grade(jobs: list[Job]) -> list[LabResult]:
    with open_launcher() as launcher:
        return [
            grade_lab(lab_of(job.root, job.lab), job.text, "lab.py", launcher=launcher)
            for job in jobs
        ]


def first_failed(result: LabResult) -> Feedback:
    """What the student is shown first."""
    return next(iter([*result.errors, *(e for e in result.exercises if e.status != "passed")]))


def retypings(line: str, variables: list[str]) -> Iterator[tuple[str, str]]:
    """Each kind of slip, with the line as it then reads."""
    masked = re.sub(r"""(["']).*?\1|#.*""", lambda text: "'" * len(text[0]), line)

    def typed(found: re.Match[str], new: str) -> str:
        return line[: found.start()] + new + line[found.end() :]

    for kind, rules in SLIPS.items():
        for pattern, templates in rules.items():
            for found in re.finditer(pattern, masked):
                real = re.compile(pattern).match(line, found.start()) or found
                yield from ((kind, typed(real, real.expand(each))) for each in templates)
    for found in re.finditer(r"(?<![\w.])\d+\b", masked):
        yield from (("number", typed(found, str(int(found[0]) + step))) for step in (1, -1))
    for found in re.finditer(r"(?<![\w.])[a-z_]\w*", masked):
        if found[0] in variables:
            yield from (("variable", typed(found, name)) for name in variables if name != found[0])
            yield "spelling", typed(found, f"{found[0]}s")


def planted(job: Job, chance: random.Random) -> Job | None:
    """The program with one slip, of a kind that is drawn first so that each gets its share."""
    source, suite = Source(job.text), lab_of(job.root, job.lab)
    found: dict[str, list[tuple[int, str]]] = {}
    for function in filter(None, map(source.definition, suite.definitions)):
        nodes = [*ast.walk(function)]
        stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        variables = sorted({*stored, *(n.arg for n in nodes if isinstance(n, ast.arg))})
        heads = {n.lineno for n in nodes if isinstance(n, ast.FunctionDef)}
        for number in sorted({n.lineno for n in nodes if isinstance(n, ast.stmt)} - heads):
            if not source.line(number).startswith('"""'):
                for kind, line in retypings(source.lines[number - 1], variables):
                    found.setdefault(kind, []).append((number, line))
    for _ in range(20 if found else 0):
        number, line = chance.choice(found[kind := chance.choice(sorted(found))])
        text = "\n".join([*source.lines[: number - 1], line, *source.lines[number:]])
        try:
            compile(text, job.name, "exec")
        except SyntaxError:
            continue
        return replace(job, text=text, slip=kind, line=number)
    return None


def measure(right: list[Job], each: int, sample: int) -> None:
    """Plant so many slips in `each` program, one at a time, and print a `sample` of the misses."""
    chance, graded = random.Random(0), zip(right, grade_all(right), strict=True)
    right = [job for job, result in graded if result.score == result.max_score]
    drawn = filter(None, (planted(job, chance) for job in right for _ in range(each)))
    jobs = [*{job.text: job for job in drawn}.values()]
    graded = zip(jobs, grade_all(jobs), strict=True)
    slips = [(job, first_failed(r)) for job, r in graded if r.score < r.max_score]
    hits = [job for job, why in slips if why.line == job.line]
    for job, why in [(job, why) for job, why in slips if why.line != job.line][:sample]:
        line = Source(job.text).line
        print(f"==== {job.name}, {job.slip}: {job.line}: {line(job.line)}")
        print(f"[{why.diagnosis}] {why.line}: {line(why.line or 0)}\n{explanation(why)}")
    for key in ("slip", "lab"):
        got = Counter(getattr(job, key) for job in hits)
        for name, due in sorted(Counter(getattr(job, key) for job, _ in slips).items()):
            print(f"{name}: {got[name]} of {due}")
    print(f"The right line for {len(hits)} of {len(slips)}: {len(hits) / len(slips):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*")
    parser.add_argument("--each", type=int, default=8, help="slips to draw for each program")
    parser.add_argument("--sample", type=int, default=0, help="print so many misses")
    options = parser.parse_args()
    jobs = []
    for lab in (suite.name for suite in course.labs(options.labs)):
        solution = read_work(folders.ROOT / "solutions" / f"{lab}.py")
        right = [each for each in read_programs(folders.ROOT, lab) if "loses" not in each.labels]
        jobs.append(Job(folders.ROOT, lab, "the solution", solution))
        jobs += [
            Job(folders.ROOT, lab, each.path.name, each.submission(solution)) for each in right
        ]
    measure(jobs, options.each, options.sample)


if __name__ == "__main__":
    main()
