"""`RemoteModule`: a student's file in its process, as all the tests of one lab share it."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from gamelabs.lab_spec import LabSpec
from gamelabs.program.program import Program
from gamelabs.progress import Progress
from gamelabs.remote.call import Call
from gamelabs.remote.call_log import CallLog
from gamelabs.remote.codec import GraderCodec
from gamelabs.remote.patches import LibraryPatches, current_folder
from gamelabs.remote.stand_in_log import StandInLog
from gamelabs.sandbox.connection import Launcher
from gamelabs.sandbox.student_process import StudentProcess
from gamelabs.wire.messages import CallContext, PackedFunction

KEPT_ERRORS = 50


class RemoteModule:
    def __init__(
        self, spec: LabSpec, program: Program, filename: str, launcher: Launcher, progress: Progress
    ) -> None:
        self.spec = spec
        self.process = StudentProcess(
            spec, program, filename, launcher, progress, on_close=self.forget_objects
        )
        self.codec = GraderCodec()
        self.stand_in_log = StandInLog()
        self.endless_generators: set[str] = set()  # By the name of the function that made one.
        # Predicting answers, and sending a whole scenario at once. See `runner.ShortcutFailed`.
        self.takes_shortcuts = True
        self.sends_patches = True  # Unless the tests share a process with student code.
        self._library = LibraryPatches()
        self._last_context: CallContext | None = None
        # The rest lasts only as long as the student's objects do.
        self.call_log = CallLog()
        self.resolved: dict[int, tuple[Any, Any]] = {}  # See `lazy_import.resolve`.
        self._raised: deque[tuple[BaseException, Call]] = deque(maxlen=KEPT_ERRORS)

    def forget_objects(self) -> None:
        """Let go of the student's objects, and of all that is known about them."""
        self.codec.renew()
        self.call_log, self.resolved = CallLog(), {}
        self._raised.clear()

    def note_raised(self, error: BaseException, call: Call) -> None:
        self._raised.append((error, call))

    def origin(self, error: BaseException) -> Call | None:
        """Return the call in which student code raised this exception, if it did."""
        return next((call for each, call in reversed(self._raised) if each is error), None)

    def context(
        self,
        answers_ahead: Mapping[str, list[Any]],
        predictors: Mapping[str, PackedFunction],
        *,
        echo: bool,
    ) -> CallContext | None:
        """Return the context for the next request, or None if the process has it already."""
        encode, patches = self.codec.encode, self._library.patches() if self.sends_patches else []
        context = CallContext(
            epoch=self.codec.epoch,
            stand_ins={name: encode(answers) for name, answers in answers_ahead.items()},
            predictors={name: encode(function) for name, function in predictors.items()},
            patches=[(module, name, encode(new)) for module, name, new in patches],
            folder=current_folder(self.process.folder),
            echo=echo,
        )
        # Answers are always sent again, since `==` takes a stand-in's 1 for the same as True.
        is_known = context == self._last_context and not context.stand_ins
        self._last_context = context
        return None if is_known else context
