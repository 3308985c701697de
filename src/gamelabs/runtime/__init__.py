"""The code that runs beside a student's. It grades nothing, and the grader trusts none of it."""

AS_ROOT = "running as an unprivileged user"  # What is not enforced, if root cannot be given up.
