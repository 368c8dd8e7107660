from datetime import datetime
from itertools import accumulate
from zoneinfo import ZoneInfo

import pytest

from linkcast import ConfigError
from linkcast.config import Schedule
from linkcast.scheduler.timetable import Timetable

BERLIN = ZoneInfo("Europe/Berlin")


def due(start, count, **schedule):
    timetable = Timetable.of(Schedule(timezone="Europe/Berlin", **schedule))
    times = accumulate(
        range(count),
        lambda time, _: timetable.after(time),
        initial=datetime.fromisoformat(start).replace(tzinfo=BERLIN),
    )
    return [f"{time.astimezone(BERLIN):%a %d %H:%M%z}" for time in times][1:]


@pytest.mark.parametrize("weekday", ["0", "7", "sun"])
def test_weekday_0_and_7_are_sunday(weekday):
    assert due("2027-01-01", 2, cron=f"0 3 * * {weekday}") == ["Sun 03 03:00+0100", "Sun 10 03:00+0100"]


def test_1_to_5_is_monday_to_friday():
    assert [day[:3] for day in due("2027-01-02", 6, cron="0 3 * * 1-5")] == ["Mon", "Tue", "Wed", "Thu", "Fri", "Mon"]


def test_a_day_and_a_weekday_each_suffice():
    assert [day[:6] for day in due("2027-01-02", 3, cron="0 3 13 * 5")] == ["Fri 08", "Wed 13", "Fri 15"]


def test_a_time_that_the_clocks_skip_runs_right_after():
    assert due("2027-03-27 12:00", 2, cron="30 2 * * *") == ["Sun 28 03:00+0200", "Mon 29 02:30+0200"]


def test_a_time_that_the_clocks_repeat_runs_once():
    assert due("2027-10-30 12:00", 2, cron="30 2 * * *") == ["Sun 31 02:30+0200", "Mon 01 02:30+0100"]


def test_an_interval_is_real_time_across_a_clock_change():
    assert due("2027-10-31 01:30", 3, every="1h") == ["Sun 31 02:30+0200", "Sun 31 02:30+0100", "Sun 31 03:30+0100"]


@pytest.mark.parametrize(
    "schedule",
    [
        {"cron": "0 3 30 2 *"},
        {"cron": "0 3 * *"},
        {},
        {"cron": "0 3 * * *", "every": "1h"},
        {"every": "1h", "timezone": "Mars"},
    ],
)
def test_a_schedule_that_cannot_be_kept_is_refused(schedule):
    with pytest.raises(ConfigError):
        Timetable.of(Schedule(**schedule))


def test_the_repeated_hour_never_gives_a_time_that_has_passed():
    timetable = Timetable.of(Schedule(cron="30 2 * * *", timezone="Europe/Berlin"))
    assert timetable.after(datetime.fromisoformat("2027-10-31 01:10Z")).isoformat() == "2027-11-01T01:30:00+00:00"
