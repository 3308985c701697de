"""What student code did with the functions that were replaced, and how feedback tells of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from gamelabs.program.program import Program
from gamelabs.remote.proxies import Proxy, ProxyClass
from gamelabs.remote.values import show
from gamelabs.results import Mistake
from gamelabs.sandbox.student_process import Variant
from gamelabs.text import shorten

MOST_ERRORS = 1000

REFUSED = Mistake(
    "passes what a function does not accept",
    "Read in that function's docstring what it takes. Where does your code get what it passes?",
)


def refusal(name: str, args: Sequence[Any], arity: range | None = None) -> str:
    """Describe a call that a stand-in has refused, as the rest of a sentence.

    Pass `arity` if it was the number of arguments that did not fit.
    """
    shown = ", ".join(show(arg, _name_of_object) for arg in args)
    called = f"called {name}({shorten(shown, 300)})"
    if arity is None:
        return f"{called}, and {name} does not accept that"
    count = arity[0] if len(args) < arity[0] else arity[-1]
    bound = "" if len(arity) == 1 else "at least " if len(args) < count else "at most "
    return f"{called}, and {name} takes {bound}{count or 'no'} argument{'s' * (count != 1)}"


def _name_of_object(value: Any) -> str:
    """Return "<Class object>" for a proxy, and "" for any other value.

    Asking a student's object for its `repr` would run their code in the middle of a call.
    """
    kind = type(value)
    return f"<{kind.__name__} object>" if issubclass(kind, Proxy | ProxyClass) else ""


@dataclass
class StandInLog:
    called: set[str] = field(default_factory=set)  # The prerequisites' stand-ins, in this attempt.
    tested: set[str] = field(default_factory=set)  # What the tests of this attempt have used.
    called_at_load: set[str] = field(default_factory=set)
    errors: dict[str, str] = field(default_factory=dict)  # Their texts, each with its function.

    def begin_attempt(self, exercise: str) -> None:
        """Forget which stand-ins were called, but for those on loading: a load may be reused."""
        self.called, self.tested = set(), {exercise}

    def note_call(self, stand_in: str, *, at_load: bool) -> None:
        (self.called_at_load if at_load else self.called).add(stand_in)

    def note_tested(self, name: str) -> None:
        self.tested.add(name)

    def used(self, replaced: Sequence[str], variant: Variant, program: Program) -> list[str]:
        """Return the `replaced` names that the tested code called, or that built what it reads."""
        if not replaced:
            return []
        names = program.names
        reached = names.reach(self.tested.difference(replaced), short_of=replaced)
        tables = [
            statement.reads
            for name in reached.difference(replaced)
            for statement in names.builders.get(name, ())
            if not statement.is_definition
        ]
        in_tables = names.reach(set[str]().union(*tables), short_of=replaced)
        used = self.called | (self.called_at_load & in_tables) | (reached & {*variant.constants})
        return [name for name in replaced if name in used]

    def note_error(self, name: str, error: Exception) -> None:
        if len(self.errors) < MOST_ERRORS:
            text = str(error.args[0])
            self.errors |= dict.fromkeys([text, repr(text)[1:-1]], name)  # A KeyError shows a repr.

    def reworded(self, text: str) -> str:
        """Return `text` with a neutral phrase in place of each error message of a stand-in.

        Student code may have caught such an error, and printed or passed on its message.
        """
        for words in sorted(self.errors, key=len, reverse=True):
            text = text.replace(words, f"{self.errors[words]} does not accept what it was given")
        return text
