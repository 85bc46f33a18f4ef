"""When a scheduled job runs."""

import re

from agent_profile.onec.editing import arguments
from agent_profile.onec.editing.items import Item
from agent_profile.onec.syntax.xml.nodes import namespaces, node

_DAY = 24 * 60 * 60


def write_schedule(job: Item, value: object) -> None:
    """``{"every": seconds, "at": "03:00", "until": "06:00", "weekdays": [1, 2]}``; each key is optional."""
    given = arguments.record("Расписание", value, (), ("every", "at", "until", "weekdays"))
    days = {arguments.integer("weekdays", day, 1, 7) for day in arguments.listed(given.get("weekdays"))}
    attributes = {
        "BeginDate": "0001-01-01",
        "EndDate": "0001-01-01",
        "BeginTime": _time("at", given.get("at", "00:00")),
        "EndTime": _time("until", given.get("until", "00:00")),
        "CompletionTime": "00:00:00",
        "CompletionInterval": "0",
        "RepeatPeriodInDay": str(arguments.integer("every", given.get("every", 0), 0, _DAY)),
        "RepeatPause": "0",
        "WeekDayInMonth": "0",
        "DayInMonth": "0",
        "WeeksPeriod": "1",
        "DaysRepeatPeriod": "1",
    }
    weekdays = node("ent:WeekDays", " ".join(map(str, sorted(days) or range(1, 8))))
    schedule = node("Schedule", weekdays, node("ent:Months", " ".join(map(str, range(1, 13)))), attributes=attributes)
    declared = namespaces("http://v8.1c.ru/8.3/xcf/extrnprops", "ent xs xsi") | {"version": job.dump.format_version}
    job.dump.write_xml(job.content_path("Schedule.xml"), node("JobSchedule", schedule, attributes=declared))


def _time(name: str, value: object) -> str:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?", str(value).strip())
    if found is None:
        raise arguments.wrong(name, value, "03:00")
    return f"{int(found[1]):02}:{found[2]}:{found[3] or '00'}"
