"""Dates and times as people, spreadsheets and programs write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from decimal import Decimal
from functools import cached_property

from dateutil import parser as dateutil
from django.utils.translation import gettext as _

from core.tables.errors import CellError, excerpt

YEARS = range(1970, 2101)

_NUMBER = re.compile(r"\d+([.,]\d+)?(e\+?\d\d?)?", re.IGNORECASE)
_COMPACT = re.compile(r"(19|20)\d{6}(\d{4}|\d{6})?")
_KOREAN_DATE = re.compile(r"(\d\d|\d{4})\s*년\s*(\d\d?)\s*월\s*(\d\d?)\s*일")
_KOREAN_WEEKDAY = re.compile(r"\([월화수목금토일]\)|[월화수목금토일]요일")
_KOREAN_CLOCK = re.compile(r"(\d\d?)\s*시(?:\s*(\d\d?)\s*분)?(?:\s*(\d\d?)\s*초)?")
_KOREAN_HALF_DAY = re.compile(r"(오전|오후)\s*([\d:.]+)")
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{4}|\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)(?![\d:])\.?")
_DATE_AND_CLOCK = re.compile(r"(\d{4}-\d\d-\d\d) +(?:(\d\d?):(\d\d)(?::(\d\d))?(?: ([AP]M))?)?")
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "KST": 9}

_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_SPREADSHEET_DAYS = (30_000, 73_000)  # 1982 to 2099
_EPOCH_SECONDS = (3 * 10**8, 4 * 10**9)  # 1979 to 2096


class TimestampParser:
    """Reads the cells of one column. Times without an offset are in `zone`.

    The whole column is needed because 03/04/2025 can be read only once another row, such as
    25/04/2025, has shown which number is the day.
    """

    def __init__(self, column: Iterable[str], zone: tzinfo) -> None:
        self.zone = zone
        self._column = column

    @cached_property
    def orders(self) -> set[str]:
        """The date orders that fit the column. Lazy, since it can take a pass over the whole file."""
        orders = {"ymd", "dmy", "mdy"}
        for text in self._column:
            if text[:4].isdigit() or not (match := _NUMERIC_DATE.search(_westernise(text))):
                continue
            if len(match[1]) < 4 and (fitting := _readings(match, orders)):
                orders = set(fitting)
            if len(orders) == 1:
                break
        return orders

    def __call__(self, text: str) -> datetime | None:
        """An aware time, or None for an empty cell."""
        if not text:
            return None
        try:
            moment = self._parse(text)
        except CellError:
            raise
        except (ValueError, ArithmeticError):
            moment = None
        if moment is None or moment.year not in YEARS:
            message = _("“%(value)s” is not a date; write it like 2025-03-14 09:30.")
            raise CellError(message % {"value": excerpt(text)})
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)

    def _parse(self, text: str) -> datetime | None:
        if text[4:5] == "-":
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        plain = _westernise(text)
        if _COMPACT.fullmatch(plain):
            return datetime.fromisoformat(f"{plain[:8]}T{plain[8:] or '00'}")
        if _NUMBER.fullmatch(plain):
            return self._from_number(plain)
        if match := _NUMERIC_DATE.search(plain):
            days = set(_readings(match, {"ymd"} if len(match[1]) == 4 else self.orders).values())
            if len(days) > 1:
                message = _("In “%(value)s” the day and month could be swapped; write it like 2025-03-14.")
                raise CellError(message % {"value": excerpt(text)})
            if not days:
                return None
            plain = f"{plain[: match.start()]}{days.pop()} {plain[match.end() :].removeprefix('T')}"
        return _from_words(plain)

    def _from_number(self, text: str) -> datetime | None:
        number = Decimal(text.replace(",", "."))
        if _SPREADSHEET_DAYS[0] <= number < _SPREADSHEET_DAYS[1]:
            return (_SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))).replace(tzinfo=self.zone)
        for per_second in (1, 10**3, 10**6, 10**9):
            if _EPOCH_SECONDS[0] <= number / per_second < _EPOCH_SECONDS[1]:
                if "e" in text.lower() and len(number.as_tuple().digits) <= 6:
                    message = _("A spreadsheet has rounded the time “%(value)s”; use the original file.")
                    raise CellError(message % {"value": excerpt(text)})
                return datetime.fromtimestamp(float(number / per_second), UTC)
        return None


def _readings(match: re.Match[str], orders: set[str]) -> dict[str, date]:
    """The date under each of these orders of year, month and day that makes one."""
    readings = {}
    for order in orders:
        part = dict(zip(order, match.group(1, 3, 4), strict=True))
        if len(part["y"]) > 1:
            with suppress(ValueError):
                readings[order] = date(int(_full_year(part["y"])), int(part["m"]), int(part["d"]))
    return readings


def _full_year(digits: str) -> str:
    return digits if len(digits) == 4 else f"20{digits}"


def _westernise(text: str) -> str:
    """Turn 2025년 3월 14일 (금) 오후 2시 30분 into 2025-3-14 2:30:0 PM."""
    if text.isascii():
        return text
    text = _KOREAN_WEEKDAY.sub(" ", unicodedata.normalize("NFKC", text))
    text = _KOREAN_DATE.sub(lambda m: f"{_full_year(m[1])}-{m[2]}-{m[3]} ", text)
    text = _KOREAN_CLOCK.sub(lambda m: ":".join(part.zfill(2) for part in m.groups("0")), text)
    return _KOREAN_HALF_DAY.sub(lambda m: f" {m[2]} {'AM' if m[1] == '오전' else 'PM'}", text).strip()


def _from_words(text: str) -> datetime | None:
    if usual := _DATE_AND_CLOCK.fullmatch(text):  # As spreadsheets save it; dateutil takes ten times as long.
        day, hour, minute, second, half = usual.groups("0")
        hours = int(hour) % 12 + 12 * (half == "PM") if half != "0" and int(hour) <= 12 else int(hour)
        return datetime.fromisoformat(day).replace(hour=hours, minute=int(minute), second=int(second))
    # dateutil reads GMT+9 the POSIX way, as nine hours behind.
    text = re.sub(r"(GMT|UTC)(?=[+-]\d)", "", text)
    # dateutil fills in missing parts from `default`, so two different defaults reveal an incomplete date.
    one, other = (
        dateutil.parse(text, default=datetime.fromisoformat(filling), tzinfos=_named_zone)
        for filling in ("2000-01-01", "2004-03-03")
    )
    return one if one == other else None


def _named_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return None
    if name not in _ZONE_HOURS:
        raise ValueError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name]))
