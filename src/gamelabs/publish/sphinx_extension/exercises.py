"""The `exercises` and `exercise` directives, filled from a lab's stub and suite."""

from collections.abc import Sequence
from html import escape

from docutils import nodes

from gamelabs.lab_spec import ExerciseSpec
from gamelabs.publish.sphinx_extension.contracts import Contract, read_contracts
from gamelabs.publish.sphinx_extension.lab_directive import LabDirective


class AllExercises(LabDirective):
    def run(self) -> list[nodes.Node]:
        return [self.section(exercise) for exercise in self.spec.exercises]

    def section(self, exercise: ExerciseSpec) -> nodes.section:
        name = nodes.literal(text=exercise.name)
        worth = nodes.inline(text=points(exercise.points), classes=["points"])
        section = nodes.section(classes=["exercise"], names=[exercise.name])
        section["exercise"] = exercise.name
        self.state.document.note_implicit_target(section)
        section += nodes.title("", "", name, nodes.Text(" "), worth)
        for contract in self.contracts(exercise):
            section += self.parse_text_to_nodes(contract.markdown())
        section += self.checks(exercise)
        for number, hint in enumerate(exercise.hints, start=1):
            section += folded(f"Hint {number}", [self.paragraph(hint)])
        return section

    def contracts(self, exercise: ExerciseSpec) -> list[Contract]:
        """Return the contracts to show under an exercise.

        An exercise named after a definition gets that one's. The first of the other exercises gets
        those of all the remaining definitions.
        """
        named = [each.name for each in self.spec.exercises if each.is_definition]
        names = [exercise.name]
        if not exercise.is_definition:
            first = next(each for each in self.spec.exercises if not each.is_definition)
            names = [name for name in self.spec.definitions if name not in named] * (
                exercise is first
            )
        found = read_contracts(self.spec.stub.text)
        return [contract for name, contract in found.items() if name.partition(".")[0] in names]

    def checks(self, exercise: ExerciseSpec) -> list[nodes.Node]:
        lines = [f"{check.description} ({points(check.points)})" for check in exercise.checks]
        items = [nodes.list_item("", self.paragraph(line)) for line in lines]
        return folded("What is checked", [nodes.bullet_list("", *items)])

    def paragraph(self, text: str) -> nodes.paragraph:
        """Return a paragraph in which only `code` is markup. Markdown would lose `*` or `<`."""
        pieces = [
            nodes.literal(text=piece) if index % 2 else nodes.Text(piece)
            for index, piece in enumerate(text.split("`"))
        ]
        return nodes.paragraph("", "", *pieces)


class OneExercise(AllExercises):
    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        exercises = {exercise.name: exercise for exercise in self.spec.exercises}
        if self.arguments[1] not in exercises:
            raise self.error(f"The exercises of {self.spec.name} are {', '.join(exercises)}.")
        return [self.section(exercises[self.arguments[1]])]


def points(number: float) -> str:
    return "1 point" if number == 1 else f"{number:g} points"


def folded(summary: str, body: Sequence[nodes.Node]) -> list[nodes.Node]:
    opening = nodes.raw("", f"<details><summary>{escape(summary)}</summary>", format="html")
    return [opening, *body, nodes.raw("", "</details>", format="html")]
