"""When a job is due: standard cron, or a fixed interval."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from cronsim import CronSim, CronSimError
from tzlocal import get_localzone

from linkcast.config import Schedule
from linkcast.errors import ConfigError

_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


@dataclass(frozen=True)
class Timetable:
    """APScheduler's own cron reads weekday 0 as Monday and fires twice when clocks go back, so cronsim decides."""

    cron: str | None
    every: timedelta | None
    zone: tzinfo

    @classmethod
    def of(cls, schedule: Schedule) -> Self:
        if (schedule.cron is None) == (schedule.every is None):
            raise ConfigError('A schedule needs one of --cron "0 3 * * *" and --every 15m.')
        try:
            zone = ZoneInfo(schedule.timezone) if schedule.timezone else get_localzone()
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise ConfigError(f"{schedule.timezone!r} is not a time zone such as Europe/Berlin or UTC.") from error
        timetable = cls(schedule.cron and _NICKNAMES.get(schedule.cron, schedule.cron), schedule.every, zone)
        try:
            timetable.after(datetime.now(UTC))
        except (CronSimError, StopIteration) as error:
            raise ConfigError(f"The cron expression {schedule.cron!r} is wrong or never due. {error}") from error
        return timetable

    def after(self, time: datetime) -> datetime:
        """The first due time after this one, in UTC, where times compare rightly across a clock change."""
        if self.every:
            return time.astimezone(UTC) + self.every
        # From within the hour that the clocks repeat, cronsim first gives a time in its earlier pass.
        times = (due.astimezone(UTC) for due in CronSim(str(self.cron), time.astimezone(self.zone)))
        return next(due for due in times if due > time)
