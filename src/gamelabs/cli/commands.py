"""The commands and their options. Each imports its own job, so that `check` starts quickly."""

import argparse
import os
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from os import _exit  # Student code in this process gets a different `os._exit`.
from pathlib import Path

from gamelabs import __version__
from gamelabs.cli.streams import set_up_streams
from gamelabs.course.course import Course
from gamelabs.course.load import SETTINGS, nearby, open_course
from gamelabs.errors import GraderFault, UsageError
from gamelabs.text import printable

Arguments = argparse.Namespace

SHEETS = {
    "teams": "team, student",
    "extensions": "student, lab, due",
    "overrides": "student, exercise, score, reason",
    "adjustments": "student, lab, points, comment, and perhaps line and criterion",
}
NOT_USED = (
    "Warning: this uses the bundled labs and points, and not {}. "
    "For your own course, go to the folder that has its course.toml, or give --course DIR."
)


def run_command(argv: Sequence[str] | None) -> int:
    """Do what the arguments ask, and return the exit code."""
    set_up_streams()
    args = _parser().parse_args(argv)
    try:
        with open_course(_course_folder(args)) as course:
            code: int = args.run(course, args)
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        print(file=sys.__stdout__, flush=True)
        if any(thread.name == "student" for thread in threading.enumerate()):
            _exit(130)  # That thread may hold stdin, which would hang an orderly exit.
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except (UsageError, OSError) as error:
        print(printable(str(error)), file=sys.stderr)
    except Exception as error:
        if not isinstance(error, GraderFault):
            print(printable(traceback.format_exc()), file=sys.stderr)
        message = "The grader has a fault, so there is no score. It is not your code."
        if "path" not in args and "source" not in args:
            message = "A suite or the grader has a fault."
        print(printable(f"{message}\n{error}"), file=sys.stderr)
    return 2


def _course_folder(args: Arguments) -> Path | None:
    """Return the folder of the course to use, or None for the installed course.

    Only an instructor's command uses a `course.toml` that it was not told of, and never one that a
    student may have sent.
    """
    if args.course or args.run is _new:
        folder: Path | None = args.course
        return folder
    if not Path(SETTINGS).is_file():
        if "path" not in args and (near := nearby()):
            print(printable(NOT_USED.format(near)), file=sys.stderr)
        return None
    if "path" in args:
        print(f"The {SETTINGS} here is not used. If it is yours, add --course .", file=sys.stderr)
        return None
    if "source" in args and Path.cwd().resolve().is_relative_to(args.source.resolve()):
        raise UsageError(
            f"The {SETTINGS} here is among the submissions, so a student may have sent it. "
            "Name your course with --course DIR, or run this from another folder."
        )
    return Path()


def _check(course: Course, args: Arguments) -> int:
    from gamelabs.cli.check import Options, check, watch

    if args.menu and (args.json or args.watch):
        raise UsageError("--menu waits for your answers, so it cannot go with --json or --watch.")
    options = Options(args.seed, args.json, args.printed, args.in_process)
    if args.menu:
        from gamelabs.cli.menu import menu

        return menu(course, args.labs, args.path, options)
    return (watch if args.watch else check)(course, args.labs, args.path, options)


def _hint(course: Course, args: Arguments) -> int:
    from gamelabs.cli.hint import hint

    return hint(course, args.exercise, args.number, args.path, every=args.all)


def _examples(course: Course, args: Arguments) -> int:
    from gamelabs.cli.examples import examples
    from gamelabs.cli.terminal import console

    return examples(course, args.lab, args.path, None if args.json else console())


def _trace(course: Course, args: Arguments) -> int:
    from gamelabs.cli.trace import trace

    return trace(course, args.lab, args.call, args.path, seed=args.seed, as_json=args.json)


def _play(course: Course, args: Arguments) -> int:
    from gamelabs.cli.play import play
    from gamelabs.course.lab_files import find_work, read_lab

    spec, path = course.lab(args.lab), find_work(course, [args.lab], args.path)[args.lab]
    text, modules = read_lab(path, spec)
    play(spec, text, str(path), modules)
    return 0


def _grade(course: Course, args: Arguments) -> int:
    from gamelabs.classroom.options import GradeOptions
    from gamelabs.cli.grade import grade

    flags = {name: getattr(args, name) for name in GradeOptions.__annotations__}
    return grade(course, args.source, args.out, **flags)


def _handout(course: Course, args: Arguments) -> int:
    from gamelabs.publish.handout import make_handout

    labs, earlier = make_handout(course, args.dest, args.labs, with_stubs=not args.update)
    print(printable(f"Made {args.dest}, with {', '.join(labs)}."))
    if earlier:
        print(printable(f"Its grader also has the labs that come before: {', '.join(earlier)}."))
    if args.update:
        print("It has no stubs, so it can go over a student's work.")
    else:
        print("Its README.md tells a student how to start.")
        print("For students who have begun these labs, use --update, which replaces no work.")
    return 0


def _gradescope(course: Course, args: Arguments) -> int:
    from gamelabs.classroom.seeds import draw_seed
    from gamelabs.publish.gradescope import make_autograder, rubric_advice

    seed = draw_seed() if args.seed is None else args.seed
    specs = make_autograder(course, args.dest, args.labs, seed)
    labs, points = ", ".join(s.name for s in specs), sum(s.full_score for s in specs)
    print(printable(f"Made {args.dest}, which grades {labs} with the seed {seed}."))
    print(f"Set the autograder's points to {points:g} and upload it.")
    for advice in rubric_advice(course, specs):
        print(printable(advice))
    return 0


def _verify(course: Course, args: Arguments) -> int:
    from gamelabs.publish.verify import verify

    return verify(course, args.labs, args.seeds)


def _new(course: Course, args: Arguments) -> int:
    from gamelabs.cli.new import new

    return new(args.folder, args.labs)


def _site(course: Course, args: Arguments) -> int:
    from gamelabs.publish.site import make_site

    make_site(course, args.out)
    print(printable(f"Made {args.out}, with {', '.join(course.lab_names())}."))
    print("Copy it to any host of plain files, or look at it with:")
    print(printable(f'    python -m http.server --directory "{args.out}"'))
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gamelabs", description="Autograded Python labs.")
    parser.add_argument("--version", action="version", version=f"gamelabs {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[[Course, Arguments], int], summary: str, *shared: str
    ) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(run=run, course=None)
        add = sub.add_argument
        if run is not _new:
            default = "the installed one" if "--path" in shared else "here, if there is one"
            add("--course", type=Path, metavar="DIR", help=f"the course (default: {default})")
        if "--path" in shared:
            add(
                "--path", type=Path, metavar="DIR", help="the labs' folder (default: labs, or here)"
            )
        if "--seed" in shared:
            add("--seed", type=int, default=0, metavar="N", help="for random checks (default: 0)")
        if "--lab" in shared:
            add("--lab", dest="labs", action="append", default=[], metavar="LAB", help="repeatable")
        return add

    add = command("check", _check, "score your labs, and explain what to fix", "--path", "--seed")
    add("labs", nargs="*", metavar="LAB", help="default: every lab that is found")
    add("--json", action="store_true", help="print the result as JSON")
    add("--watch", action="store_true", help="check again whenever you save")
    add("--menu", action="store_true", help="then offer a hint, a trace or another check")
    add("--printed", action="store_true", help="show what each exercise printed")
    add("--in-process", action="store_true", help="stop at breakpoint(); your code is not confined")

    add = command("hint", _hint, "show one hint at a time, from gentle to concrete", "--path")
    add("exercise", nargs="?", metavar="EXERCISE", help="default: the next one to work on")
    add("number", nargs="?", type=_positive, metavar="N", help="which hint (default: the first)")
    add("--all", action="store_true", help="show every hint at once")

    add = command("examples", _examples, "judge the `>>>` examples that you have written", "--path")
    add("lab", metavar="LAB")
    add("--json", action="store_true", help="print the result as JSON")

    add = command("trace", _trace, "show a call of your code, step by step", "--path", "--seed")
    add("lab", metavar="LAB")
    add("call", nargs="?", metavar="CALL", help='such as "f(2)" (default: the call that failed)')
    add("--json", action="store_true", help="print the steps as JSON")

    add = command("play", _play, "play a lab's game on your code", "--path")
    add("lab", metavar="LAB")

    add = command("new", _new, "make a course, or start a lab of your own in one")
    add("folder", type=Path, metavar="DIR")
    add("--lab", dest="labs", action="append", default=[], metavar="NAME", help="start this lab")

    add = command("grade", _grade, "grade a class", "--lab")
    add("source", type=Path, metavar="SOURCE", help="a folder or zip of the class's work")
    add("--out", type=Path, required=True, metavar="DIR", help="where to write the results")
    add("--seed", type=int, metavar="N", help="default: drawn once, and then kept in --out")
    add("--jobs", type=_positive, metavar="N", help="workers (default: one a core, up to 8)")
    add("--gradebook", type=Path, metavar="CSV", help="the platform's sheet, for upload.csv")
    add("--column", metavar="TITLE", help="the gradebook's column, if several could be meant")
    for kind, columns in SHEETS.items():
        about = f"rows of {columns}; repeatable"
        add(f"--{kind}", type=Path, action="append", default=[], metavar="CSV", help=about)
    for kind, what in ("sheet", "a sheet that is in force"), ("student", "a student's stored work"):
        about = f"remove {what}; repeatable"
        add(
            f"--drop-{kind}",
            dest=f"drop_{kind}s",
            action="append",
            default=[],
            metavar="NAME",
            help=about,
        )
    add("--show-hidden", action="store_true", help="show students hidden checks' calls and values")
    add("--unconfined", action="store_true", help="grade even if student code can reach your files")
    add("--update", action="store_true", help="leave everyone else's results as they are")
    add("--fresh", action="store_true", help="run the checks even on work that has not changed")

    add = command("handout", _handout, "make a student's working folder or zip", "--lab")
    add("dest", type=Path, metavar="DEST")
    add("--update", action="store_true", help="leave out the stubs, for students who have begun")

    add = command("gradescope", _gradescope, "make a Gradescope autograder", "--lab")
    add("dest", type=Path, metavar="DEST.zip")
    add("--seed", type=int, metavar="N", help="for random checks (default: a new one)")

    add = command("site", _site, "build the course's site")
    add("out", type=Path, metavar="OUT")

    add = command("verify", _verify, "prove a course's suites against its programs", "--lab")
    add("--seeds", type=_positive, default=1, metavar="N", help="seeds to try the solutions on")
    return parser
