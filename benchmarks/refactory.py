"""Hints on real students' programs: `python benchmarks/refactory.py PATH causes|verdicts|slips`.

PATH is the unpacked `data.zip` of https://github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev,
Leong and Roychoudhury, ASE 2019). Each question becomes a lab, with a check for each of its tests.
"""

import argparse
import ast
import random
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from slips import Job, first_failed, grade_all, measure

from gamelabs.course import folders
from gamelabs.course.lab_files import read_work
from gamelabs.explain import mistakes
from gamelabs.render.feedback import explanation
from gamelabs.results import LabResult

CHECK = """
@pytest.mark.exercise({name!r})
def test_case_{number}():
    assert lab.{call} == {answer}
"""
RIGHT_PROGRAMS = 100  # Of each question, for a slip each.


@dataclass
class Question:
    folder: Path
    root: Path  # The course that it is a lab of.

    @property
    def given(self) -> str:
        path = self.folder / "code" / "global.py"
        return f"{read_work(path).strip()}\n" if path.exists() else ""

    def set_up(self) -> None:
        lab, checks, stubs = self.folder.name, [], {}
        for number, path in enumerate(sorted(self.folder.glob("ans/input_*"))):
            call = read_work(path).strip()
            answer = read_work(path.with_name(path.name.replace("input", "output"))).strip()
            name = call.partition("(")[0]
            checks.append(CHECK.format(name=name, number=number, call=call, answer=answer))
        for node in ast.parse(read_work(self.folder / "code/reference/reference.py")).body:
            if isinstance(node, ast.FunctionDef):
                head = f"def {node.name}({ast.unparse(node.args)}):"
                stubs[node.name] = f"{head}\n    raise NotImplementedError\n"
        texts = {
            folders.suite_path: [f"import pytest\nimport {lab} as lab", self.given, *checks],
            folders.stub_path: [self.given, *stubs.values()],
        }
        for place, parts in texts.items():
            path = place(self.root, lab)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(parts), encoding="utf-8")

    def programs(self, kind: str) -> list[Job]:
        return [
            Job(self.root, self.folder.name, path.name, self.given + read_work(path))
            for path in sorted(self.folder.glob(f"code/{kind}/*.py"))
        ]


def has_cause(result: LabResult) -> bool:
    """A broad diagnosis says little more than the symptom, and does not count."""
    return first_failed(result).diagnosis not in ("", *mistakes.BROAD)


def causes(jobs: list[Job], sample: int, seed: int) -> None:
    results = zip(jobs, grade_all(jobs), strict=True)
    failed = [(job, result) for job, result in results if result.score < result.max_score]
    explained = [(job, result) for job, result in failed if has_cause(result)]
    for job, result in random.Random(seed).sample(explained, min(sample, len(explained))):
        why = first_failed(result)
        lines = [f"{number:3} {line}" for number, line in enumerate(job.text.split("\n"), 1)]
        print(f"==== {job.name}", *lines, f"[{why.diagnosis}, line {why.line}]", sep="\n")
        print(explanation(why))
    for name, count in Counter(first_failed(r).diagnosis for _, r in failed).most_common():
        print(f"{count:5} {name or '(none)'}")
    due, got = (Counter(job.lab for job, _ in each) for each in (failed, explained))
    for lab in due:
        print(f"{lab}: a cause for {got[lab]} of {due[lab]}")
    print(f"A cause for {len(explained)} of {len(failed)}: {len(explained) / len(failed):.1%}")


def verdicts(jobs: list[Job]) -> None:
    differing = [
        job.name
        for job, result in zip(jobs, grade_all(jobs), strict=True)
        if (result.score == result.max_score) != job.name.startswith("correct")
    ]
    print(*differing)
    print(f"{len(jobs) - len(differing)} of {len(jobs)} verdicts agree with the course's own.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("figure", choices=["causes", "verdicts", "slips"])
    parser.add_argument("--questions", default="12345", help="such as 124")
    parser.add_argument("--every", type=int, default=1, help="take only each nth program")
    parser.add_argument("--sample", type=int, default=0, help="print so many hints to be read")
    parser.add_argument("--seed", type=int, default=0, help="for the sample of causes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        questions = [
            Question(options.path / f"question_{n}", Path(root)) for n in options.questions
        ]
        for question in questions:
            if not question.folder.is_dir():
                parser.error(f"there is no {question.folder}")
            question.set_up()
        wrong = [job for each in questions for job in each.programs("wrong")]
        right = [each.programs("correct") for each in questions]
        if options.figure == "causes":
            causes(wrong[:: options.every], options.sample, options.seed)
        elif options.figure == "verdicts":
            verdicts([*wrong, *(job for jobs in right for job in jobs)][:: options.every])
        else:
            chosen = [
                job for jobs in right for job in random.Random(0).sample(jobs, RIGHT_PROGRAMS)
            ]
            measure(chosen[:: options.every], 1, options.sample)


if __name__ == "__main__":
    main()
