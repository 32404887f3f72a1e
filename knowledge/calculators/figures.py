"""Writes exact numbers. A figure that had to be shortened always says so."""

from fractions import Fraction
from math import floor

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

MAX_PLACES = 30


def decimal(value: Fraction | int, *, grouped: bool = True) -> str | None:
    """Every digit of the value, or None if they do not end."""
    if 10**MAX_PLACES % value.denominator:
        return None
    whole, rest = divmod(int(abs(value) * 10**MAX_PLACES), 10**MAX_PLACES)
    digits = f"{whole:{',' if grouped else ''}}.{rest:0{MAX_PLACES}}".rstrip("0").rstrip(".")
    return f"-{digits}" if value < 0 else digits


def exact(value: Fraction | int) -> str:
    return decimal(value) or f"{value.numerator}/{value.denominator}"


def rounded(value: Fraction, places: int) -> Fraction:
    """Halves go away from zero, as schools teach; `round` would send them to the even digit."""
    size = Fraction(floor(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return -size if value < 0 else size


def cut(value: Fraction | int, places: int = 2) -> str:
    """The first digits, and an ellipsis if more follow."""
    kept = floor(value * 10**places)
    if kept == value * 10**places:
        return exact(value)
    return f"{kept // 10**places:,}.{kept % 10**places:0{places}}…"


def won(value: Fraction | int) -> str:
    return _("%(amount)s won") % {"amount": cut(value)}


def percent(value: Fraction) -> str:
    return f"{cut(value, 6)}%"


def months(count: int) -> str:
    return ngettext("%(count)d month", "%(count)d months", count) % {"count": count}
