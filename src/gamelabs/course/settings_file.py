"""Reading `course.toml`. Each error gives its line, and what was probably meant."""

import difflib
import re
import sys
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path, PureWindowsPath
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from gamelabs import limits
from gamelabs.course.settings import LabSettings, Settings
from gamelabs.errors import UsageError
from gamelabs.text import decode_source, reveal

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Keys = tuple[str, ...]  # The path to a value, such as ("labs", "cards", "due").

COURSE_KEYS = ("title", "timezone", "hand_in", "late", "labs")
LATE_KEYS = ("percent_per_day", "grace_minutes")
LAB_KEYS = (
    "due",
    "points",
    "examples",
    "manual",
    "files",
    "seconds",
    "same_process",
    "packages",
    "modules",
)
HOMES = {
    **dict.fromkeys(COURSE_KEYS, "at the top, above the first [table]"),
    **dict.fromkeys(LATE_KEYS, "under [late]"),
    **dict.fromkeys(LAB_KEYS, "under a lab, such as [labs.NAME]"),
}
END_OF_DAY = time(23, 59, 59)


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    text: str

    @classmethod
    def open(cls, path: Path) -> "SettingsFile":
        return cls(path, decode_source(path.read_bytes()))

    def read(self, labs: Collection[str]) -> Settings:
        """Check the file and return its settings. `labs` are all that have a suite or a stub."""
        try:
            data = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise self._invalid(str(error)) from None
        top = self._table((), data, COURSE_KEYS)
        late = self._table(("late",), top.get("late", {}), LATE_KEYS)
        title, zone, hand_in = (self._words(key, top.get(key, "")) for key in COURSE_KEYS[:3])
        if "timezone" in top and zone not in (zones := available_timezones()):
            raise self._unknown_zone(zone, zones)
        percent, grace = (late.get(key, 0) for key in LATE_KEYS)
        percent = self._number(("late", "percent_per_day"), percent, 0, 100)
        grace = self._number(("late", "grace_minutes"), grace, 0, 100_000)
        listed = {}
        for name, lab in self._table(("labs",), top.get("labs", {})).items():
            if name not in labs:
                own = f" A lab of your own needs tests/suites/test_{name}.py, or doctests."
                raise self.unknown(("labs", name), "lab", labs, own)
            listed[name] = self._lab(("labs", name), lab, zone)
        return Settings(title, zone, hand_in, percent, grace, order=[*listed], labs=listed)

    def _invalid(self, why: str) -> UsageError:
        """Return the error for invalid TOML, quoting the line with invisible characters shown."""
        found = re.search(r"line (\d+)", why)
        line = self.text.split("\n")[int(found[1]) - 1 if found else -1]
        advice = 'Text needs straight "quotes", and a date looks like 2026-10-05T23:59:00.'
        return UsageError(f"{self.path} is not valid TOML: {why}.\n    {reveal(line)}\n{advice}")

    def _lab(self, keys: Keys, value: Any, zone: str) -> LabSettings:
        table = self._table(keys, value, LAB_KEYS)
        due = self._date((*keys, "due"), table["due"], zone) if "due" in table else ""
        if not isinstance(points := table.get("points", {}), dict):
            raise self.error((*keys, "points"), "give points by exercise, as in { NAME = 12 }.")
        seconds = None
        if "seconds" in table:
            least, most = limits.LEAST_CALL_SECONDS, limits.MOST_CALL_SECONDS
            seconds = self._number((*keys, "seconds"), table["seconds"], least, most)
        if not isinstance(same_process := table.get("same_process", False), bool):
            raise self.error((*keys, "same_process"), "this must be true or false, unquoted.")
        files = self._files((*keys, "files"), table.get("files", []))
        points = {name: self._points((*keys, "points", name), n) for name, n in points.items()}
        examples = {}
        for name, number in self._examples((*keys, "examples"), table.get("examples", {})).items():
            examples[name] = f"{name}_tests" if keys[1].startswith("test_") else f"{name}_examples"
            points[examples[name]] = number
        return LabSettings(
            due=due,
            points=points,
            examples=examples,
            manual=self._manual((*keys, "manual"), table.get("manual", {})),
            files=files,
            seconds=seconds,
            same_process=same_process,
            packages=self._packages((*keys, "packages"), table.get("packages", [])),
            modules=self._modules((*keys, "modules"), table.get("modules", []), files),
        )

    def _examples(self, keys: Keys, value: Any) -> dict[str, float]:
        if not (isinstance(value, dict) and all(name.isidentifier() for name in value)):
            raise self.error(keys, "give the points for examples by function, as in { NAME = 2 }.")
        return {name: self._points((*keys, name), number) for name, number in value.items()}

    def _modules(self, keys: Keys, value: Any, files: list[str]) -> list[str]:
        for name in (names := self._names(keys, value, "table.py")):
            stem = name.removesuffix(".py")
            if stem == name or not stem.isidentifier():
                raise self.error(keys, f'"{name}" must be a file in labs/, such as "table.py".')
            if stem == keys[1]:
                raise self.error(
                    keys,
                    f"{name} is the lab's own file. List only the other files that students write.",
                )
            if stem in sys.stdlib_module_names:
                raise self.error(keys, f"Python has a module called {stem}. Choose another name.")
            if name in files:
                why = (
                    f"{name} is in `files` too. List it under `files` if you provide it, or under "
                    "`modules` if students write it."
                )
                raise self.error(keys, why)
        return [*dict.fromkeys(names)]

    def _packages(self, keys: Keys, value: Any) -> list[str]:
        packages = []
        for text in self._names(keys, value, "numpy"):
            from packaging.requirements import InvalidRequirement, Requirement  # Slow to import.

            try:
                wanted = Requirement(text)
            except InvalidRequirement:
                wanted = None
            if wanted is None or wanted.url or wanted.marker:
                raise self.error(keys, f'"{text}" must be a name for pip, such as "numpy>=2".')
            if wanted.name in sys.stdlib_module_names:
                raise self.error(keys, f"{wanted.name} comes with Python, so leave it out.")
            packages.append(str(wanted))
        return packages

    def _names(self, keys: Keys, value: Any, example: str) -> list[str]:
        if not (isinstance(value, list) and all(isinstance(name, str) for name in value)):
            raise self.error(keys, f'this must be a list of names, as in ["{example}"].')
        return value

    def _manual(self, keys: Keys, value: Any) -> dict[str, float]:
        if not isinstance(value, dict):
            raise self.error(keys, "give a marker's points by criterion, as in { style = 5 }.")
        manual: dict[str, float] = {}
        for key, number in value.items():
            name = " ".join(key.split())
            if not name:
                raise self.error((*keys, key), "a criterion needs a name, as in { style = 5 }.")
            for other in manual:
                if _without_case_or_spaces(other) == _without_case_or_spaces(name):
                    why = f'"{key}" differs from "{other}" only in case or spacing. Rename one.'
                    raise self.error((*keys, key), why)
            manual[name] = self._points((*keys, key), number)
        return manual

    def _points(self, keys: Keys, value: Any) -> float:
        return round(self._number(keys, value, 0.01, 10_000), 2)

    def _table(self, keys: Keys, value: Any, allowed: Sequence[str] = ()) -> dict[str, Any]:
        if not isinstance(value, dict):
            heading = ".".join(keys) + ".NAME" * (keys == ("labs",))
            raise self.error(keys, f"this must be a table: write [{heading}] on a line of its own.")
        for key in value if allowed else ():
            if key in HOMES and key not in allowed:
                raise self.error((*keys, key), f'"{key}" belongs {HOMES[key]}.')
            if key not in allowed:
                raise self.unknown((*keys, key), "key", allowed)
        return value

    def _words(self, key: str, value: Any) -> str:
        if not isinstance(value, str):
            raise self.error((key,), 'this must be text in "quotes".')
        return " ".join(value.split())

    def _number(self, keys: Keys, value: Any, least: float, most: float) -> float:
        if type(value) not in (int, float) or not least <= value <= most:
            raise self.error(keys, f"this must be a number from {least:g} to {most:g}, unquoted.")
        number: float = value
        return number

    def _date(self, keys: Keys, value: Any, zone: str) -> str:
        if not isinstance(value, date):
            raise self.error(keys, "this must be a date such as 2026-10-05T23:59:00, unquoted.")
        due = value if isinstance(value, datetime) else datetime.combine(value, END_OF_DAY)
        if zone:
            here = ZoneInfo(zone)
            due = due.astimezone(here) if due.tzinfo else due.replace(tzinfo=here)
        return due.isoformat(timespec="seconds")

    def _files(self, keys: Keys, value: Any) -> list[str]:
        names = self._names(keys, value, "scores.txt")
        paths = [PureWindowsPath(name) for name in names]  # It knows both kinds of slash.
        for name, path in zip(names, paths, strict=True):
            if path.anchor or ".." in path.parts or not path.parts:
                raise self.error(keys, f'"{name}" must be a path within labs/.')
        return [*dict.fromkeys(path.as_posix() for path in paths)]

    def _unknown_zone(self, zone: str, zones: Collection[str]) -> UsageError:
        by_city = {name.rpartition("/")[2].lower(): name for name in sorted(zones)}
        city = zone.rpartition("/")[2].replace(" ", "_").lower()
        close = [by_city[each] for each in difflib.get_close_matches(city, by_city, 1, 0.75)]
        advice = f'Did you mean "{close[0]}"?' if close else 'Name a city, as in "Europe/Berlin".'
        return self.error(("timezone",), f'there is no time zone "{zone}". {advice}')

    def unknown(self, keys: Keys, kind: str, known: Collection[str], more: str = "") -> UsageError:
        by_lower = {name.lower(): name for name in known}
        close = difflib.get_close_matches(keys[-1].lower(), by_lower, 1)
        advice = f"The {kind}s are: {', '.join(known)}."
        advice = f'Did you mean "{by_lower[close[0]]}"?' if close else advice
        return self.error(keys, f'there is no {kind} "{keys[-1]}". {advice}{more}')

    def error(self, keys: Keys, message: str) -> UsageError:
        return UsageError(f"{self.path}, line {self._line(keys)} ({'.'.join(keys)}): {message}")

    def _line(self, keys: Keys) -> int:
        """Return the number of the line that sets `keys`.

        tomllib keeps no positions, so this parses more and more lines until the value appears.
        """
        lines = self.text.split("\n")
        for count in range(1, len(lines)):
            with suppress(tomllib.TOMLDecodeError, KeyError, TypeError):
                value = tomllib.loads("\n".join(lines[:count]))
                for key in keys:
                    value = value[key]
                return count
        return len(lines)


def _without_case_or_spaces(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
