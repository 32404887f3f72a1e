"""Times of day, however they are written: 13:00, 오후 1시, 1 p.m."""

import re
from collections.abc import Iterator
from typing import NamedTuple

HALF_A_DAY = 12 * 60

_HOURS = ["한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열", "열한", "열두"]
_TIME = re.compile(
    r"(?:(?P<part>오전|아침|새벽|오후|저녁|밤|낮) ?)?"
    rf"(?:(?<![\d:.,])(?P<hour>[01]?\d|2[0-4])|(?<![가-힣])(?P<native>{'|'.join(_HOURS)})(?= ?시))"
    r"(?::(?P<minute>[0-5]\d)(?![\d:])"
    r"| ?시(?![간작험합장즌])(?: ?(?P<minutes>[0-5]?\d) ?분| ?(?P<half>반)(?![드납]))?"
    r"| o'clock|(?= ?[ap]\.?m\b))(?: ?(?P<english>[ap])(?:\.m\.|m\b))?|(?P<noon>정오|\bnoon\b)",
    re.IGNORECASE,
)


class Time(NamedTuple):
    # Since midnight. There are two where it could be morning or afternoon.
    minutes: frozenset[int]
    start: int
    end: int
    written: str


def times_in(text: str) -> Iterator[Time]:
    for match in _TIME.finditer(text):
        yield Time(frozenset(_minutes(match)), *match.span(), match[0])


def _minutes(match: re.Match[str]) -> set[int]:
    if match["noon"]:
        return {HALF_A_DAY}
    hour = int(match["hour"]) if match["hour"] else _HOURS.index(match["native"]) + 1
    minutes = 60 * hour + (30 if match["half"] else int(match["minute"] or match["minutes"] or 0))
    part = match["part"] or (match["english"] or "").lower()
    if hour > 12 or (match["hour"] or "").startswith("0"):
        return {minutes}
    morning = minutes % HALF_A_DAY
    if not part:
        return {morning, morning + HALF_A_DAY}
    is_late = {"밤": 6 <= hour < 12, "낮": not 9 <= hour < 12}.get(part, part in ("오후", "저녁", "p"))
    return {morning + HALF_A_DAY * is_late}
