"""Reads a typed number exactly, and remembers the form in which it was written."""

import re
import unicodedata
from fractions import Fraction
from math import gcd
from typing import NamedTuple

from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.items.grading.units import spelling_of
from knowledge.models import AnswerForm

_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}

_WHOLE = r"(?:[1-9][0-9]{0,2}(?:(?:, ?| )[0-9]{3})+(?![0-9]| ?/| ?분의)|[0-9]+)"
_DECIMAL = rf"(?:{_WHOLE}(?: ?\. ?[0-9]+)?|\.[0-9]+)"
_FRACTION = re.compile(
    rf"(?:(?P<whole>{_WHOLE})(?: ?(?:와|과|and) ?| ))?"
    rf"(?:(?P<top>[0-9]+) ?/ ?(?P<bottom>[0-9]+)|(?P<ko_bottom>[0-9]+) ?분 ?의 ?(?P<ko_top>[0-9]+))"
)
_PLAIN = re.compile(_DECIMAL)
_SPOKEN_PART = re.compile(rf" ?({_DECIMAL})? ?([십백천만억조])")
_SPOKEN_REST = re.compile(rf" ?({_DECIMAL})")
# A unit runs up to the next number, but the 2 of cm2 belongs to it.
_UNIT = re.compile(r"[^0-9]*(?:(?<=m)[23](?![0-9./,])|(?<=m\^)[23])?")
_ENDING = re.compile(r" ?(?:입니다|이에요|예요|이요|요)$")
_OPENING = re.compile(r"^(?:(?:정답|답|answer)[은 ]*:? ?|[□x]? ?= ?)")


class Term(NamedTuple):
    """A number and the unit after it. `1 m 20 cm` is two terms."""

    value: Fraction
    forms: frozenset[str]
    unit: str = ""


def unreadable() -> Refusal:
    return Refusal(_("Please write your answer as one number, like 12, 0.5 or 1/2."))


def read_terms(typed: str) -> list[Term]:
    text = _ENDING.sub("", _OPENING.sub("", _normalise(typed)).rstrip(" .。!"))
    sign = -1 if text.startswith("-") else 1
    text = (text[1:] if text.startswith(("-", "+")) else text).strip()
    terms: list[Term] = []
    while text or not terms:
        value, forms, end = _read_fraction(text) or _read_spoken(text) or _read_plain(text)
        unit = _UNIT.match(text, end)
        assert unit
        terms.append(Term(sign * value, frozenset(forms), spelling_of(unit[0]).strip("()")))
        text = text[unit.end() :].strip()
    if len(terms) > 1 and not all(term.unit for term in terms):
        raise unreadable()
    return terms


def _normalise(typed: str) -> str:
    # NFKC alone would turn 2½ into 21/2 and 3² into 32.
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", typed)
    text = re.sub(r"(?<=\d)(?=[²³¹⁰-⁹])", "^", text).replace("º", "°").replace("˚", "°")
    text = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("⁄∕−–", "//--"))
    return " ".join(text.split())


def _exact(digits: str) -> Fraction:
    return Fraction(re.sub("[, ]", "", digits))


def _read_plain(text: str) -> tuple[Fraction, set[str], int]:
    if not (match := _PLAIN.match(text)):
        raise unreadable()
    whole = {AnswerForm.SIMPLEST, AnswerForm.MIXED} if "." not in match[0] else set()
    return _exact(match[0]), {AnswerForm.DECIMAL, *whole}, match.end()


def _read_fraction(text: str) -> tuple[Fraction, set[str], int] | None:
    if not (match := _FRACTION.match(text)):
        return None
    top, bottom = int(match["top"] or match["ko_top"]), int(match["bottom"] or match["ko_bottom"])
    if bottom == 0:
        raise Refusal(_("The bottom number of a fraction cannot be 0. Please look again."))
    whole = _exact(match["whole"] or "0")
    written = {
        AnswerForm.FRACTION: True,
        AnswerForm.SIMPLEST: gcd(top, bottom) == 1 and bottom > 1 and (not whole or top < bottom),
        AnswerForm.MIXED: 0 < top < bottom,
        AnswerForm.IMPROPER: not whole and top >= bottom,
    }
    return whole + Fraction(top, bottom), {form for form, holds in written.items() if holds}, match.end()


def _read_spoken(text: str) -> tuple[Fraction, set[str], int] | None:
    """`3만`, `3만 5천` and `1억 2500만 300`: each place must be smaller than the one before."""
    total = group = Fraction(0)
    end, small_limit, large_limit = 0, 10**4, 10**16
    while part := _SPOKEN_PART.match(text, end):
        digits, place = part.groups()
        if text.startswith("조각", part.start(2)):
            break
        if place in _SMALL and _SMALL[place] < small_limit:
            small_limit = _SMALL[place]
            group += _exact(digits or "1") * small_limit
        elif place in _LARGE and _LARGE[place] < large_limit:
            large_limit, small_limit = _LARGE[place], 10**4
            total += (group + _exact(digits) if digits else group or 1) * large_limit
            group = Fraction(0)
        else:
            raise unreadable()
        end = part.end()
    if not end:
        return None
    if rest := _SPOKEN_REST.match(text, end):
        if _exact(rest[1]) >= min(small_limit, large_limit):
            raise unreadable()
        group, end = group + _exact(rest[1]), rest.end()
    return total + group, set(), end
