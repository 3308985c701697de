"""Speed and memory, on Linux. `python benchmarks/speed.py --help` names the benchmarks."""

import argparse
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.engine import grade_lab
from gamelabs.progress import SEARCH, Progress, Step
from gamelabs.publish.labelled import LabelledProgram, read_programs
from gamelabs.sandbox.launch import open_launcher

course = installed_course()

HERE = Path(__file__).parent
GAMELABS = [sys.executable, "-m", "gamelabs"]
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]


def timed(command: list[str], cwd: Path) -> tuple[float, float]:
    """Wall time, and the CPU time of the command with all its descendants."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall, used = time.perf_counter(), cpu()
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{command} failed:\n{done.stdout.decode()}{done.stderr.decode()}")
    return time.perf_counter() - wall, cpu() - used


def warm_up() -> None:
    """Leave the bytecode that an installed gamelabs has after its first use, as pytest has its."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    for command in (["-m", "compileall", str(folders.PACKAGE)], ["-m", "gamelabs", "check"]):
        subprocess.run(
            [sys.executable, *command], cwd=folders.ROOT, env=environment, capture_output=True
        )


def hangs_a_peer(program: LabelledProgram) -> bool:
    """The peers have no limits, so they get no program that would hang or break them."""
    marks = ("endless", "memory", "leftover", "sleep", "stdout", "exits")
    return any(mark in f"{program.path.name} {program.labels}" for mark in marks)


def make_class(
    folder: Path, size: int, labs: list[str], *, tame: bool = False, all_right: bool = False
) -> None:
    """Distinct submissions: each lab is a right program or a wrong one, with equal chances."""
    chance = random.Random(0)
    for lab in labs:
        solution = read_work(folders.ROOT / "solutions" / f"{lab}.py")
        programs = [p for p in read_programs(folders.ROOT, lab) if not (tame and hangs_a_peer(p))]
        kinds = [[p for p in programs if ("loses" in p.labels) == wrong] for wrong in (False, True)]
        for number in range(size):
            text = chance.choice(kinds[0] if all_right else chance.choice(kinds)).submission(
                solution
            )
            path = folder / f"student-{number:04}" / f"{lab}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{text}\nSTUDENT = {number}\n", encoding="utf-8")


def check(folder: Path) -> None:
    (folder / "test_empty.py").write_text("def test_empty(): pass\n")
    commands = {"cold pytest, one empty test": PYTEST}
    for labs in ([], *([name] for name in course.lab_names())):
        solutions = ["--path", str(folders.ROOT / "solutions")]
        commands[f"check {' '.join(labs) or 'all'}"] = [*GAMELABS, "check", *labs, *solutions]
    runs = [
        {name: timed(command, folder)[0] for name, command in commands.items()} for _ in range(9)
    ]
    medians = {name: statistics.median(run[name] for run in runs) for name in commands}
    for name, seconds in medians.items():
        print(f"{name:<28} {seconds:5.2f} s  {seconds / next(iter(medians.values())):4.1f}x")


def endless(folder: Path) -> None:
    """What each exercise adds to a check of its lab when it loops for ever, in three ways."""
    loops = {"plain": "while True: pass", "printing": "while True: print(1)", "in C": "10**10**9"}
    for suite in course.labs():
        solution = read_work(folders.ROOT / "solutions" / f"{suite.name}.py")

        def seconds(changes: str, name: str = suite.name, solution: str = solution) -> float:
            text = LabelledProgram(Path(), changes, {}).submission(solution)
            (folder / f"{name}.py").write_text(text, encoding="utf-8")
            return timed([*GAMELABS, "check", name], folder)[0]

        usual = min(seconds("") for _ in range(3))
        names = [exercise.name for exercise in suite.exercises if not exercise.name.isupper()]
        for kind, loop in loops.items():
            worst, name = max((seconds(f"def {n}(*args):\n    {loop}") - usual, n) for n in names)
            print(f"{suite.name:<8} {kind:<9} adds at most {worst:.1f} s ({name})")


def search(_: Path) -> None:
    """What the search for a cause and a line adds to a check, for each wrong labelled program."""
    added, started = [], {}

    def note(step: Step) -> None:
        started.setdefault(step, time.perf_counter())

    with open_launcher() as launcher:
        for suite in course.labs():
            solution = read_work(folders.ROOT / "solutions" / f"{suite.name}.py")
            for program in read_programs(folders.ROOT, suite.name):
                text = program.submission(solution)
                grade_lab(suite, text, "lab.py", launcher=launcher, progress=Progress(note))
                if since := started.pop(SEARCH, None):
                    added.append((time.perf_counter() - since, program.path.name))
    (median, _), (most, name) = statistics.median_low(added), max(added)
    over = sum(seconds > 0.5 for seconds, _ in added)
    print(f"{len(added)} searches, median {median:.2f} s, {over} over 0.5 s")
    print(f"The longest took {most:.2f} s ({name}).")


def peers(folder: Path) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # Each grader gets the same one core.
    for title, all_right in (("Right programs only", True), ("Half of them wrong", False)):
        print(title)
        make_class(folder / title / "class", 300, ["rpsls"], tame=True, all_right=all_right)
        compare_with_peers(folder / title, 300)


def compare_with_peers(folder: Path, size: int) -> None:
    students = sorted((folder / "class").iterdir())
    for student in students:
        shutil.copy(HERE / "four_checks.py", student)
    suite = folders.suite_path(folder / "course", "rpsls")
    suite.parent.mkdir(parents=True)
    shutil.copy(HERE / "four_checks.py", suite)
    settings = '[labs.rpsls]\nsame_process = true\npackages = ["gradescope-utils"]\n'
    (folder / "course" / "course.toml").write_text(settings, encoding="utf-8")
    ours = {"gamelabs, full suite": [], "gamelabs, four checks, same process": ["--course=course"]}
    others = {"gradescope-utils, four checks": [sys.executable], "pytest, four checks": PYTEST}
    costs, turns = dict.fromkeys([*ours, *others], 0.0), 5
    for turn in range(turns):  # Taking turns evens out changes in the machine's speed.
        for number, (name, flags) in enumerate(ours.items()):
            out = f"--out=out-{turn}-{number}"  # A new folder has no results to use again.
            command = [*GAMELABS, "grade", "class", "--jobs=1", out, *flags]
            costs[name] += timed(command, folder)[1] / size / turns
        for name, command in others.items():
            costs[name] += (
                sum(timed([*command, "four_checks.py"], s)[1] for s in students[turn::turns]) / size
            )
    for name, seconds in costs.items():
        share = seconds / costs["gradescope-utils, four checks"]
        print(f"{name:<38} {seconds * 1000:4.0f} ms of CPU a student  {share:4.2f}x")


def scale(folder: Path) -> None:
    """Classes on all four labs. With BASELINE, also by the checkout at that path."""
    checkouts = [folders.ROOT, *map(Path, filter(None, [os.environ.get("BASELINE")]))]
    for size in (100, 1000):
        make_class(folder / f"class-{size}", size, course.lab_names())
        for checkout in checkouts:
            out = folder / f"out-{size}-{checkout.name}"
            command = [*GAMELABS, "grade", f"class-{size}", "--out", str(out), "--jobs", "2"]
            environment = {**os.environ, "PYTHONPATH": str(checkout / "src")}
            started, peak = time.perf_counter(), (0, 0)
            with psutil.Popen(
                command, cwd=folder, env=environment, stdout=subprocess.DEVNULL
            ) as grader:
                while grader.poll() is None:
                    peak = (*map(max, peak, grader_memory(grader)),)
                    time.sleep(1)  # Each look takes time from the grader.
            seconds = time.perf_counter() - started
            students = json.loads((out / "results.json").read_bytes())["students"]
            mean = statistics.mean(student["score"] for student in students)
            memory = f"{peak[0] / 1e6:4.0f} MB PSS  {peak[1] / 1e6:4.0f} MB RSS"
            print(
                f"{checkout.name:<8} {size:>5} students {seconds:4.0f} s {memory}  mean {mean:.1f}"
            )


def regrade(folder: Path) -> None:
    """A class of 300, and the same again after one adjustment is edited."""
    for labs in ["rpsls"], ["cards"], course.lab_names():
        name, sheet, seconds = "-".join(labs), folder / "adjustments.csv", []
        make_class(folder / name, 300, labs)
        for points in 1, 2:
            sheet.write_text(f"student,lab,points,comment\nstudent-0007,{labs[0]},{points},Neat\n")
            flags = ["--out", f"{name}-out", "--jobs", "2", "--adjustments", str(sheet)]
            seconds.append(timed([*GAMELABS, "grade", name, *flags], folder)[0])
        first, again = seconds
        print(f"{name:<28} {first:5.1f} s, then {again:4.1f} s  {again / first:4.2f}x")


def grader_memory(grader: psutil.Process) -> tuple[int, int]:
    """The memory of the command, its workers and their fork servers; not of students' code.

    The proportional total counts a page that forks share once, and the resident total for each.
    """
    try:
        workers = grader.children()
        servers = [server for worker in workers for server in worker.children()]
        sizes = [process.memory_full_info() for process in (grader, *workers, *servers)]
    except psutil.Error:
        return 0, 0
    return sum(each.pss for each in sizes), sum(each.rss for each in sizes)


if __name__ == "__main__":
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"  # Plugins would slow pytest's side.
    benchmarks = {
        "check": check,
        "endless": endless,
        "search": search,
        "peers": peers,
        "scale": scale,
        "regrade": regrade,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    chosen = benchmarks[parser.parse_args().benchmark]
    warm_up()
    with tempfile.TemporaryDirectory() as scratch:
        chosen(Path(scratch))
