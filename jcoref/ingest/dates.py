"""Dates as people and programs write them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from jcoref.ingest.records import DateOrder, InputError, ReadOptions, is_placeholder

# Zero, as a number, in MySQL and in spreadsheets.
_ZERO = re.compile(r"0(\.0+)?$|0000-00-00|1899-12-30|00/01/1900|1/0/1900")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?) ?([/.-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"\d+(\.\d+)?")
# In "GMT+2" people mean two hours ahead, and dateutil reads POSIX's two hours behind.
_NAMED_OFFSET = re.compile(r"\b(?:GMT|UTC) ?(?=[+-]\d)")
# A zone's name after its offset, as email, Java and Go write it.
_COMMENT = re.compile(r"(\([^()]*\)|\[[\w/+-]+\]|(?<=[+-]\d{4}) [A-Z]{3,5})$")
_DOTTED_TIME = re.compile(r"(?<![\d.:])(\d\d?)\.(\d\d)(?= ?[ap]\.?m\b)", re.IGNORECASE)
# RFC 822's zones, and others that have only one meaning in news. IST has three.
_ZONE_HOURS = {
    **dict.fromkeys(("UT", "UTC", "GMT", "Z", "z", "WET"), 0),
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2},
    **{"HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_US_ZONES = {"ET": "New_York", "CT": "Chicago", "MT": "Denver", "PT": "Los_Angeles"}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


def parse_date(value: object, options: ReadOptions) -> datetime | None:
    """Read a date with its time zone. It is naive if neither it nor the options name one."""
    while isinstance(value, dict) and value.keys() in ({"$date"}, {"$numberLong"}):  # MongoDB
        [value] = value.values()
    if isinstance(value, datetime):
        moment = value
    elif isinstance(value, date):
        moment = datetime.combine(value, time())
    else:
        written = str(value).strip()
        if is_placeholder(written) or _ZERO.match(written):
            return None
        try:
            moment = _parse(written, options)
            moment.utcoffset()  # Raises if it is a day or more.
        except (ValueError, ArithmeticError, OSError) as error:
            raise InputError(f"the date {written[:60]!r} cannot be read") from error
    if not 1 < moment.year < 9999 or (moment.tzinfo and moment.timestamp() == 0):
        return None  # What programs write for no date.
    if options.timezone and not moment.tzinfo:
        return moment.replace(tzinfo=ZoneInfo(options.timezone))
    return moment


def evident_order(values: Iterable[str]) -> DateOrder | None:
    """The order of day and month in a column, if dates such as 25/12/2024 show only one."""
    orders = {_order_of(match) for value in values if (match := _NUMERIC.search(value[:60]))}
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None


def instant(moment: datetime | None) -> datetime | None:
    """Take a date without a time zone as UTC."""
    return moment.replace(tzinfo=UTC) if moment and not moment.tzinfo else moment


def _order_of(match: re.Match[str]) -> DateOrder | None:
    if int(match[1]) > 12:
        return "dmy"
    return "mdy" if int(match[3]) > 12 else None


def _parse(written: str, options: ReadOptions) -> datetime:
    if len(written) > 100:
        raise ValueError
    if _NUMBER.fullmatch(written):
        return _from_number(written)
    with suppress(ValueError):
        return datetime.fromisoformat(written)

    order = None
    if match := _NUMERIC.search(written):
        order = _order_of(match) or options.date_order or ("dmy" if match[2] == "." else None)
        if order is None and int(match[1]) != int(match[3]):
            raise InputError(
                f"the date {written!r} is ambiguous: give --date-order dmy or --date-order mdy"
            )

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name in _ZONE_HOURS:
            return timezone(timedelta(hours=_ZONE_HOURS[name]))
        if name in _US_ZONES:
            return ZoneInfo(f"America/{_US_ZONES[name]}")
        if name and not options.timezone:
            raise InputError(f"the time zone of {written!r} is ambiguous: give --timezone")
        return None

    from dateutil import parser

    plain = _COMMENT.sub("", _NAMED_OFFSET.sub(" ", _DOTTED_TIME.sub(r"\1:\2", written)))
    # dateutil fills in what is missing from a default, so two defaults show whether anything is.
    first, second = (
        parser.parse(plain, default=default, dayfirst=order == "dmy", tzinfos=zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise InputError(f"the date {written!r} lacks a day, a month or a year")
    return first


def _from_number(written: str) -> datetime:
    number, digits = float(written), len(written.partition(".")[0])
    match digits:
        case 5:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        case 8:
            return datetime.strptime(written, "%Y%m%d")
        case 14:
            return datetime.strptime(written, "%Y%m%d%H%M%S")
        case 9 | 10:
            return datetime.fromtimestamp(number, UTC)
        case 12 | 13 if not written.startswith(("19", "20")):
            return datetime.fromtimestamp(number / 1000, UTC)
    raise ValueError
