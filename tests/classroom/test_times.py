"""What a written time means, and where it is in a Moodle worksheet's status."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from gamelabs.classroom.times import UnclearTime, earliest_moment, find_date, moments

BERLIN = ZoneInfo("Europe/Berlin")
# Words before the date, the date, and words after it.
STATUSES = [
    ("Extension granted until: ", "Monday, 12 October 2026, 11:59 PM", ""),
    ("Extension granted until: ", "Monday, October 12, 2026, 11:59 PM", ""),
    ("Verlängert bis: ", "Montag, 12. Oktober 2026, 23:59", ""),
    ("Frist bis ", "Montag, 12. Oktober 2026, 23:59", " mit Attest verlängert"),
    ("Ampliado hasta: ", "lunes, 12 de octubre de 2026, 23:59", ""),
    ("Ampliación ata: ", "luns, 12 de outubro de 2026, 11:59 PM", ""),
    ("Prolongé jusqu’au\xa0: ", "lundi 12 octobre 2026, 23:59", ""),
    ("Prolongado até ", "segunda-feira, 12 de outubro de 2026 às 23:59", ""),
    ("Uitstel tot ", "maandag, 12 oktober 2026, 23:59", " met toestemming"),
    ("Продлено до: ", "понедельник, 12 октября 2026, 23:59", ""),
    ("Ek süre : ", "Pazartesi, 12 Ekim 2026, 11:59 PM", ""),
    ("", "Pazartesi, 12 Ekim 2026, 11:59 ÖS", " tarihine kadar ek süre"),
    ("Produženo do: ", "ponedjeljak, 12. listopada 2026., 23:59", ""),  # November in Polish.
    ("Luzapena ", "astelehena, 2026(e)ko urriaren 12(e)an, 23:59(e)tan", " arte"),
    ("تمديد حتى: ", "الاثنين، ١٢ أكتوبر ٢٠٢٦، ١١:٥٩ م", ""),
    ("次の日時まで延長が許可されました: ", "2026年 10月 12日(月曜日) 23:59", ""),
    ("", "2026年 10月 12日(月曜日) 23:59", "まで延長されました"),
    ("延期到：", "2026年10月12日 星期一 23:59", ""),
    ("", "월요일, 12 10월 2026, 11:59 오후", " 까지 연장되었습니다."),
    ("Until: ", "12 October 2026 - 23:59", ""),
]


def offsets(text, home, **options):
    found = moments(text, ZoneInfo(home), **options)
    return [moment.utcoffset() / timedelta(hours=1) for moment in found]


@pytest.mark.parametrize(
    ("text", "home", "hours"),
    [
        ("2026-11-03 18:00", "Asia/Kolkata", [5.5]),
        ("2026-11-03 18:00 IST", "Asia/Kolkata", [5.5]),
        ("2026-11-03 6pm (ist)", "Asia/Kolkata", [5.5]),
        ("2026-07-03 18:00 IST", "Europe/Dublin", [1]),
        ("2026-11-03 18:00 IST", "Asia/Jerusalem", [2]),
        ("Tue Nov 3 18:00:00 CST 2026", "Asia/Shanghai", [8]),
        ("2026-11-03 18:00 CST", "America/Chicago", [-6]),
        ("2026-07-03 18:00 EST", "America/New_York", [-4, -5]),
        ("2026-07-03 18:00 MEZ", "Europe/Berlin", [2, 1]),
        ("2026-07-03 18:00 GMT", "Europe/London", [0]),
        ("2026-07-03 18:00 ET", "Europe/Berlin", [-4]),
        ("2026-07-03 18:00 EDT", "Europe/Berlin", [-4]),
        ("2026-07-03 18:00 SGT", "Europe/Berlin", [8]),
        ("2026-11-03 18:00 -0600 (CST)", "Asia/Shanghai", [-6]),
        ("2026-11-03 18:00 UTC+2", "Asia/Shanghai", [2]),
        ("2026-10-25 02:30", "Europe/Berlin", [2, 1]),  # The clocks go back,
        ("2026-10-25 02:30 CET", "Europe/Berlin", [1]),
        ("2026-03-29 02:30", "Europe/Berlin", [2, 1]),  # and forward.
    ],
)
def test_times_that_are_in_one_zone(text, home, hours):
    assert offsets(text, home) == offsets(text, home, one_zone=True) == hours


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("2026-12-03 18:00 CST", [8, -5, -6]),
        ("2026-07-03 18:00 PST", [8, -7, -8]),  # In July, only the Philippines really have it.
    ],
)
def test_letters_that_several_other_zones_use(text, hours):
    assert offsets(text, "Europe/Berlin") == hours
    with pytest.raises(UnclearTime, match=r"has the zone .ST, which could mean UTC\+08:00 or "):
        moments(text, BERLIN, one_zone=True)


def test_a_date_alone_keeps_its_zone():
    (due,) = moments("2026-11-03 JST", BERLIN, time(23, 59))
    assert due.isoformat() == "2026-11-03T23:59:00+09:00"


def test_a_hand_in_is_the_earliest_moment_wherever_its_letters_are():
    for text, letters in ("2026-12-03 18:00 CST", ""), ("2026-12-03 18:00", "CST"):
        assert earliest_moment(text, letters, BERLIN).isoformat() == "2026-12-03T18:00:00+08:00"


@pytest.mark.parametrize(("before", "date", "after"), STATUSES)
def test_a_date_is_read_alone_and_within_a_status(before, date, after):
    phrase = before + date + after
    statuses = [phrase, f"Abgegeben - 3 Tage 2 Stunden zu spät - {phrase} - Graded -  - "]
    for text in [date, *map(find_date, statuses)]:
        assert moments(text, None) == [datetime(2026, 10, 12, 23, 59)]


@pytest.mark.parametrize("status", ["", "No submission", "Submitted - 3 days 2 hours late -  - "])
def test_a_status_without_a_year_has_no_date(status):
    assert find_date(status) == ""


@pytest.mark.parametrize(
    "date", ["12 Blorp 2026, 23:59", "31 February 2026, 23:59", "11/12/2026 23:59", "2026"]
)
def test_a_date_that_cannot_be_read_is_returned_to_be_refused(date):
    found = find_date(f"Submitted - Extension granted until: {date} - Graded")
    assert found == f"Extension granted until: {date}"
    with pytest.raises(UnclearTime):
        moments(found, BERLIN, time(23, 59))
