"""Dates and times as platforms and spreadsheets write them, in any language."""

import re
from datetime import datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

FRACTION = re.compile(r"(?<=:\d\d)\.\d+")  # Of a second.
SHORT_YEAR = re.compile(r"(?<=\d-[^\W\d]{3}-)(?=\d\d\b)")  # As in Excel's 27-Oct-26.
IN_FIGURES = re.compile(r"(?<![\d./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
PARTICLES = re.compile(r"\bde |\(e\)\w+|(?<=a)ren\b")  # dateparser lacks Galician's and Basque's.

OFFSET = re.compile(r":\d\d( ?[AP]M)? ?(UTC|GMT)?[+-]\d")  # It overrules letters beside it.
UNIVERSAL = ("Z", "UT", "UTC", "GMT")
TRANSLATED = {"MEZ": "CET", "MESZ": "CEST", "SEČ": "CET", "SELČ": "CEST"}
REGIONS = {"ET": "America/New_York", "PT": "America/Los_Angeles"}  # For summer and winter alike.

YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
WORD = re.compile(r"\d+|[^\s\d]+")
BETWEEN_PHRASES = re.compile(r" - (?!\d\d?[:.]\d\d)")  # But not between a date and its time.
WORDS_BEFORE_YEAR = 8  # Enough for "Thứ Hai, 12 tháng 10 năm".
WORDS_AFTER_TIME = 2  # Enough for "p. m.".

Offsets = set[timedelta | None]  # From UTC. None is only in the type that `utcoffset` returns.


class UnclearTime(Exception):
    """A time that cannot be read for certain. The message completes "The time ..."."""


def earliest_moment(text: str, letters: str, home: tzinfo | None) -> datetime | None:
    """Return the earliest moment that a platform's time could mean, or None if it is unclear.

    `letters`, such as EST, are for a zone that is given apart. `home` is the course's zone.
    """
    try:
        return moments(f"{text} {letters}" if letters and home else text, home)[0]
    except UnclearTime:
        return None


def moments(
    text: str, home: tzinfo | None, default: time | None = None, *, one_zone: bool = False
) -> list[datetime]:
    """Return every moment that `text` could mean, earliest first, or raise `UnclearTime`.

    A time is in the course's zone, `home`, if it names no zone or has letters that `home` uses.
    Each moment has a fixed offset, so they compare truly. With no zone at all, it is naive.
    `one_zone` refuses the letters of other zones if they leave a choice, as CST does in Berlin.
    """
    read = read_time(text, default)
    clock, letters = read.replace(tzinfo=None), _zone_letters(read, text)
    if not read.tzinfo:
        return _at_offsets(clock, _offsets(clock, home)) if home else [clock]
    if not letters:
        return _at_offsets(clock, {read.utcoffset()})
    if letters in REGIONS:
        return _at_offsets(clock, _offsets(clock, ZoneInfo(REGIONS[letters])))
    if home and (offsets := _offsets_named(letters, clock, home)):
        return _at_offsets(clock, offsets)
    zones = _zones_using(letters, clock.year)
    offsets = {offset for zone in zones for offset in _offsets_named(letters, clock, zone)}
    # The zone database has dropped some letters, such as SGT, which dateparser still knows.
    found = _at_offsets(clock, offsets or {read.utcoffset()})
    if one_zone and len(found) > 1:
        choices = " or ".join(str(moment.tzinfo) for moment in found)
        raise UnclearTime(f"has the zone {letters}, which could mean {choices}")
    return found


def _zone_letters(read: datetime, text: str) -> str:
    """Return the zone's abbreviation, or "" if there is none or the offset is certain."""
    name = read.tzname() or ""
    if not name.isalpha() or name in UNIVERSAL or OFFSET.search(text):
        return ""
    return TRANSLATED.get(name, name)


def _offsets(clock: datetime, zone: tzinfo) -> Offsets:
    """Return the zone's offset when its clocks show this time: two, while they are changed."""
    return {clock.replace(tzinfo=zone, fold=fold).utcoffset() for fold in (0, 1)}


def _offsets_named(letters: str, clock: datetime, zone: tzinfo) -> Offsets:
    """Return what the letters could mean in this zone, or nothing if it does not use them.

    Letters that are out of season, such as EST in July, mean what they say or else the local time.
    """
    readings = [clock.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    if in_season := {each.utcoffset() for each in readings if each.tzname() == letters}:
        return in_season
    literal = _offsets_in_year(letters, clock.year, zone)
    return literal | _offsets(clock, zone) if literal else set()


@cache
def _offsets_in_year(letters: str, year: int, zone: tzinfo) -> Offsets:
    days = [datetime(year, month, 15, tzinfo=zone) for month in range(1, 13)]
    return {day.utcoffset() for day in days if day.tzname() == letters}


@cache
def _zones_using(letters: str, year: int) -> list[ZoneInfo]:
    zones = map(ZoneInfo, available_timezones())
    return [zone for zone in zones if _offsets_in_year(letters, year, zone)]


def _at_offsets(clock: datetime, offsets: Offsets) -> list[datetime]:
    return sorted(clock.replace(tzinfo=timezone(offset or timedelta())) for offset in offsets)


def find_date(text: str) -> str:
    """Return the date and time within a Moodle worksheet's status, or "" if it has no year.

    If no date around the year can be read, return the whole phrase, which `moments` refuses.
    """
    phrases = [phrase for phrase in BETWEEN_PHRASES.split(text) if YEAR.search(phrase)]
    return _date_in(phrases[-1].strip(" -")) if phrases else ""


@cache
def _date_in(phrase: str) -> str:
    """Return the longest readable run of words around the year and the last figure.

    The longest is safest: a word after it may be "PM", and the weekday tells the language.
    """
    words = [*WORD.finditer(phrase)]
    year = next(index for index, word in enumerate(words) if YEAR.fullmatch(word[0]))
    last = max(index for index, word in enumerate(words) if word[0].isdecimal())
    first = max(year - WORDS_BEFORE_YEAR, 0)
    for index in range(first, year):
        if words[index][0].endswith((":", "：")) and not words[index - 1][0].isdecimal():
            first = index + 1  # What comes before a colon is a label.
    for end in reversed(words[last : last + 1 + WORDS_AFTER_TIME]):
        for start in words[first : year + 1]:
            if _is_date(candidate := phrase[start.start() : end.end()]):
                return candidate
    return phrase


def _is_date(text: str) -> bool:
    """Whether `text` reads as a date, without taking a word such as Dutch "met" for a zone."""
    try:
        return _zone_letters(read_time(text), text) in text
    except UnclearTime:
        return False


@cache
def read_time(text: str, default: time | None = None) -> datetime:
    """Parse a date with its time of day, or else with `default`, or raise `UnclearTime`.

    Use `moments` instead if the text may name a zone.
    """
    if not re.search(r"\d", text):
        raise UnclearTime("has no date")
    from dateparser.date import DateDataParser  # Slow to import, and seldom needed.

    text = re.sub(r"\d", lambda digit: str(int(digit[0])), PARTICLES.sub("", text))
    text = IN_FIGURES.sub(_year_first, SHORT_YEAR.sub("20", FRACTION.sub("", text)))
    if (month := re.search(r"\d{4}[-/.](\d\d)[-/.]", text)) and int(month[1]) > 12:
        raise UnclearTime(f"has no month {month[1]}")
    parser = DateDataParser(
        settings={
            "STRICT_PARSING": True,
            "PARSERS": ["absolute-time"],
            "RETURN_TIME_AS_PERIOD": True,
        }
    )
    found = parser.get_date_data(text)
    if found.date_obj is None or f"{found.date_obj.year}" not in text:
        raise UnclearTime("is not a date with its year")
    if found.period == "time":
        return found.date_obj
    if default is None:
        raise UnclearTime("has no time of day")
    return datetime.combine(found.date_obj, default, found.date_obj.tzinfo)


def _year_first(found: re.Match[str]) -> str:
    """Rewrite a date in figures as YYYY-MM-DD, or raise `UnclearTime` if it is ambiguous.

    Between dots the day comes first. Between slashes or hyphens, only the figures can tell.
    """
    day, mark, month, year = int(found[1]), found[2], int(found[3]), found[4]
    if mark != "." and day != month and max(day, month) <= 12:
        raise UnclearTime("could have the day or the month first")
    if month > 12:
        day, month = month, day
    return f"{year if year[2:] else f'20{year}'}-{month:02}-{day:02}"
