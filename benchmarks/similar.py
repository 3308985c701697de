"""Look-alike work: `python benchmarks/similar.py PATH copies|false|time`.

PATH is the unpacked `data.zip` of https://github.com/githubhuyang/refactory (Hu, Ahmed, Mechtaev,
Leong and Roychoudhury, ASE 2019). A made-up student hands in one real right program for each of
the chosen questions, joined in a file.
"""

import argparse
import ast
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

from gamelabs.classroom.similar import Comparer
from gamelabs.course import folders
from gamelabs.course.course import installed_course
from gamelabs.course.lab_files import read_work
from gamelabs.program.source import Source
from gamelabs.publish.labelled import read_programs

course = installed_course()

Parts = list[str]  # A student's program for each question.


class Questions:
    def __init__(self, path: Path, numbers: str) -> None:
        folders = [path / f"question_{number}" / "code" for number in numbers]
        self.programs = [
            [read_work(file) for file in sorted(folder.glob("correct/*.py"))] for folder in folders
        ]
        self.stubs = [read_work(file) for folder in folders for file in folder.glob("global.py")]
        self.stubs += map(guess_stub, self.programs)

    def draw(self, size: int, chance: random.Random) -> list[Parts]:
        """One student's attempts are often neighbours, so the programs are taken evenly apart."""
        columns = []
        for programs in self.programs:
            step = len(programs) / size
            start = chance.random() * step
            column = [programs[int(start + step * n)] for n in range(size)]
            columns.append(chance.sample(column, size))
        return [list(parts) for parts in zip(*columns, strict=True)]


def guess_stub(programs: list[str]) -> str:
    """The data has no stubs, but a tenth of the programs or more keep their prose."""
    prose = [set(re.findall(r'(?s)""".*?"""|#[^\n]*', program)) for program in programs]
    counts = Counter(text for texts in prose for text in texts)
    return "\n".join(sorted(text for text in counts if counts[text] >= len(programs) / 10))


def compare(stubs: list[str], texts: list[str]) -> list[tuple[int, int]]:
    comparer = Comparer(stubs)
    for who, text in enumerate(texts):
        comparer.add(who, text)
    return comparer.pairs()


def join(parts: Parts) -> str:
    return "\n".join(parts)


def restyle(text: str) -> str:
    """Other layout and quotes, no comments, and new docstrings and type hints."""
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body.insert(0, ast.Expr(ast.Constant("Works out the answer.")))
            for argument in node.args.args:
                argument.annotation = ast.Name("object")
    return ast.unparse(tree)


def rename(text: str) -> str:
    """Every variable, parameter and function, which also loses the comments."""
    tree = ast.parse(text)
    fields = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
    nodes = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    bound = {getattr(n, f) for n, f in nodes if not isinstance(getattr(n, "ctx", None), ast.Load)}
    for node, field in nodes:
        if getattr(node, field) in bound:
            setattr(node, field, f"my_{getattr(node, field)[::-1]}")
    return ast.unparse(tree)


def reorder(text: str) -> str:
    return ast.unparse(ast.Module(ast.parse(text).body[::-1], []))


def pad(text: str, chance: random.Random) -> str:
    """Three more lines, each in some function, branch or loop."""
    tree = ast.parse(text)
    holders = [n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef | ast.For | ast.If)]
    for line in ("steps = 0", "unused = []", "print('here')"):
        body = chance.choice(holders).body
        body.insert(chance.randrange(len(body)), ast.parse(line).body[0])
    return ast.unparse(tree)


def rewrite(text: str, own: str, chance: random.Random) -> str:
    """One function is the copier's own."""
    theirs, mine = Source(text), Source(own)
    name = chance.choice(sorted(theirs.definitions.keys() & mine.definitions.keys()))
    body = [node for node in theirs.tree.body if node not in theirs.definitions[name]]
    return ast.unparse(ast.Module([*body, mine.definitions[name][-1]], []))


DISGUISES: dict[str, Callable[[str, str, random.Random], str]] = {
    "unchanged": lambda text, own, chance: text,
    "comments, layout, hints": lambda text, own, chance: restyle(text),
    "renamed": lambda text, own, chance: rename(text),
    "renamed, reordered": lambda text, own, chance: reorder(rename(text)),
    "renamed, a syntax error": lambda text, own, chance: rename(text).replace("):", ":", 1),
    "renamed, 3 lines added": lambda text, own, chance: pad(rename(text), chance),
    "renamed, 1 function rewritten": lambda text, own, chance: rename(rewrite(text, own, chance)),
    "all but the syntax error": lambda text, own, chance: reorder(
        restyle(pad(rename(rewrite(text, own, chance)), chance))
    ),
}


def copies(questions: Questions, size: int, classes: int) -> None:
    found: Counter[str] = Counter()
    for seed in range(classes):
        chance = random.Random(seed)
        texts = [join(parts) for parts in questions.draw(size, chance)]
        for name, disguise in DISGUISES.items():
            copy = disguise(texts[1], texts[0], chance)
            found[name] += (0, 1) in compare(questions.stubs, [copy, *texts[1:]])
        ring = [rename(texts[3]), restyle(texts[3]), reorder(texts[3]), *texts[3:]]
        listed = compare(questions.stubs, ring)
        found["a ring of four, whole"] += set(combinations(range(4), 2)) <= set(listed)
        odd = f"{texts[1]}\n# my cat sat on the keyboard\n"
        listed = compare(questions.stubs, [odd, odd, *texts[2:]])
        found["unchanged, an odd comment"] += (0, 1) in listed
    for name, count in found.items():
        print(f"{size:>4} students  {name:<30} {count:>3} of {classes}")


def false_pairs(questions: Questions, size: int, classes: int, show: bool) -> None:
    listed = twins = 0
    for seed in range(classes):
        students = questions.draw(size, random.Random(seed))
        for a, b in compare(questions.stubs, [join(parts) for parts in students]):
            listed += 1
            parts = zip(students[a], students[b], strict=True)
            twins += any(one.split() == other.split() for one, other in parts)
            if show:
                print("====", join(students[a]), "----", join(students[b]), sep="\n")
    total = classes * size * (size - 1) // 2
    print(f"{size:>4} students, {classes} classes: {listed} of {total:,} pairs listed", end="; ")
    print(f"{twins} of those have a program in common word for word")


def lab_texts(lab: str, mark: str = "") -> tuple[list[str], list[str]]:
    """A lab's stub, and its labelled programs with `mark` in their names, without the labels."""
    solution = read_work(folders.ROOT / "solutions" / f"{lab}.py")
    programs = [p for p in read_programs(folders.ROOT, lab) if mark in p.path.name]
    texts = [re.sub(r"(?m)^# [a-z]+: .*", "", p.submission(solution)) for p in programs]
    return [read_work(course.stub_path(lab))], texts


def blind_pairs() -> None:
    for lab in course.lab_names():
        stubs, texts = lab_texts(lab, "blind")
        print(f"{lab}: {len(compare(stubs, texts))} pairs among {len(texts)} blind programs")


def timing(questions: Questions) -> None:
    """Each file is a labelled program of the longest lab, and real programs to tell it apart."""
    stubs, texts = max(map(lab_texts, course.lab_names()), key=lambda lab: len(lab[0][0]))
    for size in (100, 300, 1000):
        chance = random.Random(0)
        files = [join([chance.choice(texts), *parts]) for parts in questions.draw(size, chance)]
        started = time.process_time()
        comparer = Comparer(stubs)
        for who, text in enumerate(files):
            comparer.add(who, text)
        added = time.process_time()
        comparer.pairs()
        adding, pairing = added - started, time.process_time() - added
        kilobytes = sum(map(len, files)) / size / 1000
        print(
            f"{size:>5} students  add {adding:5.2f} s ({adding / size * 1000:.1f} ms for "
            f"{kilobytes:.0f} KB)  pairs {pairing:4.2f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("figure", choices=["copies", "false", "time"])
    parser.add_argument("--questions", default="35", help="the rules were tuned on 124")
    parser.add_argument("--sizes", type=int, nargs="+", default=[12, 30, 100])
    parser.add_argument("--classes", type=int, default=50, help="of each size")
    parser.add_argument("--show", action="store_true", help="print the false pairs to be read")
    options = parser.parse_args()
    questions = Questions(options.path, options.questions)
    if not all(questions.programs):
        parser.error(f"{options.path} lacks some of the questions {options.questions}")
    if options.figure == "time":
        timing(questions)
    elif options.figure == "copies":
        for size in options.sizes:
            copies(questions, size, options.classes)
    else:
        blind_pairs()
        for size in options.sizes:
            false_pairs(questions, size, options.classes, options.show)


if __name__ == "__main__":
    main()
