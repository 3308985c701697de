"""Comparing the work of a class, lab by lab. A team's work is there once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gamelabs.classroom.records import Grade, RunSettings
from gamelabs.classroom.similar import Comparer, Passage
from gamelabs.classroom.similar.statements import MOST_CHARACTERS, MOST_LINES
from gamelabs.classroom.tables import fold

# These keep the report small, however many have copied.
MOST_COMPARISONS, ROWS_A_LAB = 40, 1000
MOST_ROWS = 150  # Of one comparison.


@dataclass(eq=False)
class LookAlikeGroup:
    """Students whose files for a lab look alike, directly or through one another."""

    lab: str
    authors: dict[str, list[Grade]]  # By the text of their file.
    links: list[tuple[str, str]] = field(default_factory=list)  # Just enough to join the texts.
    shown: dict[tuple[str, str], list[Passage]] = field(default_factory=dict)  # By two texts.

    @property
    def students(self) -> list[Grade]:
        return [grade for grades in self.authors.values() for grade in grades]

    @property
    def is_cut(self) -> bool:
        """Whether any of the files is too long to be compared to its end."""
        return any(len(t) > MOST_CHARACTERS or t.count("\n") >= MOST_LINES for t in self.authors)


@dataclass
class LookAlikes:
    pairs: list[tuple[str, Grade, Grade]] = field(default_factory=list)  # The lab comes first.
    groups: list[LookAlikeGroup] = field(default_factory=list)
    too_small: list[str] = field(default_factory=list)  # Labs in which only comments can match.


def find_look_alikes(run: RunSettings, grades: Sequence[Grade]) -> LookAlikes:
    """Return the work that looks alike, lab by lab, and the most striking first."""
    found = LookAlikes()
    for lab in run.labs:
        authors, comparer = _authors(lab, grades), Comparer(run.course.every_stub(lab))
        for who, grade in enumerate(authors):
            comparer.add(who, grade.files[lab].text)
        pairs = [(lab, authors[one], authors[other]) for one, other in comparer.pairs()]
        groups = _groups(pairs)
        _show(groups, comparer)
        found.pairs += pairs
        found.groups += groups
        if comparer.has_too_few:
            found.too_small.append(lab)
    return found


def _authors(lab: str, grades: Sequence[Grade]) -> list[Grade]:
    """Return those who handed in a file for the lab, with one member for each team."""
    authors: dict[str | Grade, Grade] = {}
    for grade in grades:
        if lab in grade.handed_in and lab in grade.files:
            authors.setdefault(fold(grade.person.team) or grade, grade)
    return list(authors.values())


def _groups(pairs: list[tuple[str, Grade, Grade]]) -> list[LookAlikeGroup]:
    group_of: dict[str, LookAlikeGroup] = {}
    for lab, *both in pairs:
        one, other = texts = [grade.files[lab].text for grade in both]
        for text, grade in zip(texts, both, strict=True):
            group = group_of.setdefault(text, LookAlikeGroup(lab, {text: []}))
            if grade not in group.authors[text]:
                group.authors[text].append(grade)
        group, joining = group_of[one], group_of[other]
        if group is not joining:
            group.authors |= joining.authors
            group.links += [*joining.links, (one, other)]
            group_of |= dict.fromkeys(joining.authors, group)
    return [*dict.fromkeys(group_of.values())]


def _show(groups: list[LookAlikeGroup], comparer: Comparer) -> None:
    """Put the first groups' files side by side. A group with one text has it on both sides."""
    wanted = [
        (group, texts)
        for group in groups
        for texts in group.links or [(text, text) for text in group.authors]
    ][:MOST_COMPARISONS]
    for group, texts in wanted:
        group.shown[texts] = comparer.passages(*texts, min(MOST_ROWS, ROWS_A_LAB // len(wanted)))
