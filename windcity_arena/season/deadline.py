"""A closing time as people write it: `2027-02-01 18:00 Europe/Amsterdam`."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from windcity_arena.base import Node, fold, quote

_EXAMPLE = "`2027-02-01 18:00 Europe/Amsterdam`"
_DATE = r"(?P<year>[0-9]{4})[-/.](?P<month>[0-9]{1,2})[-/.](?P<day>[0-9]{1,2})"
_TIME = r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(:(?P<second>[0-9]{2})(\.[0-9]+)?)?( ?(?P<half>[ap]m)\b)?"
_CLOSES = re.compile(rf"{_DATE}((T|,? ){_TIME})? ?(?P<zone>.*)", re.IGNORECASE)
_OFFSET = re.compile(r"(UTC|GMT)? ?(?P<sign>[+-])(?P<hours>0?[0-9]|1[0-4])(:?(?P<minutes>[0-5][0-9]))?", re.I)


def read_deadline(node: Node) -> datetime:
    """In UTC. The time of day and the zone must be given, since teams would each assume their own."""
    typed = " ".join((node.value.isoformat() if isinstance(node.value, datetime) else node.text(100)).split())
    match = _CLOSES.fullmatch(typed)
    if not match:
        raise node.error(f"{quote(typed)} is no date. Start with the year, as in {_EXAMPLE}.")
    if not match["hour"]:
        raise node.error(f"{quote(typed)} has no time of day. Write it as {_EXAMPLE}.")
    if not match["zone"]:
        raise node.error(f"{quote(typed)} has no time zone. Add one, such as `UTC` or `Europe/Amsterdam`.")
    zone = _zone(node, match["zone"].strip("()[]"))
    try:
        local = _wall_clock(match).replace(tzinfo=zone)
        moment = local.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise node.error(f"{quote(typed)} is no date and time ({error}). Write it as {_EXAMPLE}.") from None
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise node.error(
            f"the clocks change then, so {quote(typed)} comes twice or never. Give the time in UTC."
        )
    return moment


def _wall_clock(match: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = (
        int(match[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("with am or pm the hour must be in 1..12")
        hour = hour % 12 + 12 * (match["half"].lower() == "pm")
    if (hour, minute, second) == (24, 0, 0):
        return datetime(year, month, day) + timedelta(days=1)
    return datetime(year, month, day, hour, minute, second)


def _zone(node: Node, typed: str) -> tzinfo:
    if typed.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if typed.upper() == "AOE":  # "anywhere on Earth", as conferences have it
        return timezone(timedelta(hours=-12))
    if offset := _OFFSET.fullmatch(typed):
        size = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
        return timezone(-size if offset["sign"] == "-" else size)
    # Abbreviations are left out: CST is three zones, and people write EST in summer too.
    zones = {fold(name): name for name in available_timezones() if "/" in name}
    if fold(typed) in zones:
        return ZoneInfo(zones[fold(typed)])
    raise node.error(f"{quote(typed)} is no time zone that is known here. {_zone_advice(typed, zones)}")


def _zone_advice(typed: str, zones: dict[str, str]) -> str:
    from difflib import get_close_matches

    if not zones:
        return "This machine has no list of zones: `pip install tzdata`, or give an offset such as `+01:00`."
    cities = [key for key in sorted(zones) if key.endswith(f"/{fold(typed)}")]
    for key in cities or get_close_matches(fold(typed), zones, n=1, cutoff=0.8):
        return f"Did you mean {quote(zones[key])}?"
    return "Give `UTC`, an offset such as `+01:00`, or a place such as `Europe/Amsterdam`."


def utc_text(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment:%Y-%m-%d %H:%M}{f':{moment.second:02}' if moment.second else ''} UTC"
