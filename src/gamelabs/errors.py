"""The two reasons why a command cannot grade. Both end in a plain message and exit code 2."""


class UsageError(Exception):
    """The user can put this right, and the message says how."""


class GraderFault(Exception):
    """The grader or a suite is at fault, so no score may be given."""


class SeparateProcessFault(GraderFault):
    """A test may have gone wrong only because the student's code runs in another process."""
