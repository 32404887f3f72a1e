"""Units as children write them, and their sizes."""

from fractions import Fraction
from typing import NamedTuple

from core.tables import fold


class Unit(NamedTuple):
    """Two units convert when they measure the same thing."""

    measures: str
    size: Fraction = Fraction(1)


def _spell(english: str) -> str:
    spellings = {english, english.replace("metre", "meter").replace("litre", "liter")}
    return " ".join(f"{word} {word}s" for word in spellings)


_LENGTHS = [
    (1, "mm", "밀리미터", "millimetre"),
    (10, "cm", "센티미터", "centimetre"),
    (1000, "m", "미터", "metre"),
    (10**6, "km", "킬로미터", "kilometre"),
]
_SIZES: dict[str, dict[str, int]] = {
    "length": {f"{sign} {ko} {_spell(en)}": size for size, sign, ko, en in _LENGTHS} | {"센티 센치": 10},
    "area": {f"{sign}2 제곱{ko} {_spell('square' + en)}": size**2 for size, sign, ko, en in _LENGTHS},
    "volume": {f"{sign}3 세제곱{ko} {_spell('cubic' + en)}": size**3 for size, sign, ko, en in _LENGTHS}
    | {f"ml cc 밀리리터 {_spell('millilitre')}": 1000, f"l 리터 {_spell('litre')}": 10**6},
    "mass": {"g 그램 gram grams": 1, "kg 킬로그램 kilogram kilograms": 1000, "t 톤 tonne tonnes": 10**6},
    "time": {
        "초 s sec second seconds": 1,
        "분 min mins minute minutes": 60,
        "시간 h hr hour hours": 3600,
        "일 day days": 86400,
    },
    "angle": {"° ˚ º 도 degree degrees": 1},
    "money": {"원 won": 1},
}
_MEASURES = {
    fold(spelling): Unit(measures, Fraction(size))
    for measures, sizes in _SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
} | dict.fromkeys(["%", "퍼센트", "프로", "percent"], Unit("ratio", Fraction(1, 100)))
_COUNTERS = "개 명 권 장 마리 자루 번 회 점 배 쪽 살 대 병 송이 상자 봉지 묶음 줄 칸 조각 그루 가지 층 판 컵"
COUNTERS = frozenset(_COUNTERS.split())
PLAIN_NUMBER = Unit("ratio")


def spelling_of(text: str) -> str:
    return fold(text).replace("^", "").rstrip(".")


def is_known(spelling: str) -> bool:
    return spelling in _MEASURES or spelling in COUNTERS


def unit_named(spelling: str) -> Unit:
    """The unit with this spelling. An unknown word is a counter, equal only to its singular or plural."""
    return _MEASURES.get(spelling) or Unit(spelling.removesuffix("s") or spelling)
