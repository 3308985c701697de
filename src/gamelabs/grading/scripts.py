"""Wording an `assert` that has failed after `lab.run`. A student never sees the test's own code."""

import ast

from gamelabs.grading.assert_site import AssertSite, last_name
from gamelabs.grading.comparisons import Comparison
from gamelabs.remote.call import Call, Expected, Failure
from gamelabs.remote.diffs import as_text, diff, near_miss
from gamelabs.remote.values import show

OUTPUT = {"printed", "output"}
CAPTURED = {"readouterr", "getvalue"}
MOST_STEPS = 4  # How many assignments a variable is followed back through.


def script_failure(
    run: Call, comparison: Comparison | None, site: AssertSite, remark: str
) -> Failure:
    """Return the failure of a script that came to its end. `remark` is the test's own message."""
    failure = Failure(f"{run} did not do what the check expects.", None, run)
    if comparison and len(site.operands) == 2:
        failure = _of_comparison(run, comparison, site) or failure
    failure.add_remark(remark)
    return failure


def _of_comparison(run: Call, comparison: Comparison, site: AssertSite) -> Failure | None:
    operator, (left, right) = comparison.operator, comparison.sides
    sources = [_sources(node, site) for node in site.operands]
    if operator in ("in", "not in") and type(left) is str:
        if sources[1] & OUTPUT:
            what = "never printed" if operator == "in" else "should not have printed"
            expected = Expected("in output", left) if operator == "in" else None
            return Failure(f"{run} {what} {show(left)}.", None, run, expected)
        return None
    is_left = _is_from_script(sources[0]) or not _is_from_script(sources[1])
    got, wanted, source = (left, right, sources[0]) if is_left else (right, left, sources[1])
    is_status = "value" in source and got == run.value
    if operator != "==":
        return (
            Failure(f"{run} should not end with the status {got}.", None, run)
            if is_status
            else None
        )
    texts = as_text(got), as_text(wanted)
    if texts[0] is not None and texts[1] is not None and texts[0] != texts[1]:
        what = "printed" if source & OUTPUT else "gave"
        message = f"{run} {what} something other than it should.\n{diff(texts[0], texts[1])}"
        if not source & OUTPUT:
            return Failure(message, None, run)
        expected = Expected("output", texts[1], printed=texts[0])
        return Failure(message, near_miss(texts[0], texts[1]), run, expected)
    if is_status:
        return Failure(f"{run} ended with the status {got}, but should with {wanted}.", None, run)
    found = f"The check found {show(got)} where it expects {show(wanted)}."
    return Failure(f"{run} {run.outcome()}. {found}", None, run)


def captured_output_failure(comparison: Comparison, site: AssertSite) -> Failure | None:
    """Return a failure with a diff, if a test has compared what it captured with other text."""
    sources = [bool(_sources(node, site) & CAPTURED) for node in site.operands]
    if comparison.operator != "==" or sorted(sources) != [False, True]:
        return None
    got, wanted = map(as_text, comparison.sides if sources[0] else comparison.sides[::-1])
    if got is None or wanted is None or got == wanted:
        return None
    message = f"Your code printed something other than it should.\n{diff(got, wanted)}"
    return Failure(message, near_miss(got, wanted))


def _is_from_script(names: set[str]) -> bool:
    return not names.isdisjoint({*OUTPUT, "value", "run", "drawing", "student_folder", "tmp_path"})


def _sources(node: ast.expr, site: AssertSite, steps: int = MOST_STEPS) -> set[str]:
    """Return the names and attributes that an expression is made from, through its variables."""
    names = {last_name(each) for each in ast.walk(node)}
    for each in ast.walk(node) if steps else ():
        if isinstance(each, ast.Name) and (value := site.assignment(each.id)):
            names |= _sources(value, site, steps - 1)
    return names
