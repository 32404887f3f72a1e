"""Whether a typed answer is right. Every number is a Fraction, so nothing is rounded."""

import re
from fractions import Fraction
from itertools import pairwise

from django.utils.translation import gettext as _

from core.errors import Refusal
from core.tables import clean, fold
from knowledge.items.grading import units
from knowledge.items.grading.numbers import Term, read_terms, unreadable
from knowledge.items.models import SEPARATOR
from knowledge.models import MAX_LABEL_LENGTH, Item, ItemKind

MAX_ANSWER_LENGTH = MAX_LABEL_LENGTH


def grade(item: Item, typed: str) -> bool:
    """Raises a Refusal, worded for a child, when the text is no answer at all and so is not an attempt."""
    if len(typed) > MAX_ANSWER_LENGTH:
        raise Refusal(_("That is too long. Please write only the answer."))
    if not (typed := clean(typed)):
        raise Refusal(_("Please write your answer first."))
    if item.kind == ItemKind.CHOICE:
        if (chosen := read_choice(typed, len(item.choices.splitlines()))) is None:
            raise Refusal(_("Please pick one of the choices."))
        return chosen == int(item.answer)
    if item.kind == ItemKind.TEXT:
        return _fold_text(typed) in accepted_texts(item)
    return _grade_number(item, read_terms(_without_numeral_unit(item, typed)))


def read_choice(typed: str, count: int) -> int | None:
    """`2`, `②`, `(2)` and `2번` are the second choice."""
    match = re.fullmatch(r"\(?([0-9]{1,2})(?:\.0|\)|번)?\.?", fold(typed))
    return int(match[1]) if match and 1 <= int(match[1]) <= count else None


def accepted_texts(item: Item) -> set[str]:
    return {_fold_text(text) for key in (item.answer, item.answer_en) for text in key.split(SEPARATOR)} - {""}


def key_of(item: Item) -> tuple[object, ...]:
    """A value that is equal for two versions of an item if they accept the same answers."""
    if item.kind == ItemKind.CHOICE:
        return (item.kind, int(item.answer))
    if item.kind == ItemKind.TEXT:
        return (item.kind, accepted_texts(item))
    return (read_terms(item.answer)[0].value, item.form, _own_units(item))


def _fold_text(text: str) -> str:
    folded = fold(text)
    return folded.removeprefix("=").rstrip(".。") or folded


def _own_units(item: Item) -> list[units.Unit]:
    return [units.unit_named(units.spelling_of(unit)) for unit in (item.unit, item.unit_en) if unit]


def _without_numeral_unit(item: Item, typed: str) -> str:
    """Under the unit 조 or 천 원, `5조` and `3천 원` are 5 and 3, not numbers spelt in Korean."""
    unit = "".join(item.unit.split())
    if not unit.startswith(tuple("십백천만억조")):
        return typed
    return re.sub(rf"(?<=[0-9]) ?{' ?'.join(map(re.escape, unit))}\.?$", "", typed)


def _grade_number(item: Item, terms: list[Term]) -> bool:
    key, own, first = read_terms(item.answer)[0].value, _own_units(item), terms[0]
    if len(terms) == 1 and _is_in_own_unit(item, first.unit):
        return first.value == key and (not item.form or item.form in first.forms)
    if not all(units.is_known(term.unit) for term in terms):
        raise unreadable()
    if own and item.unit in units.COUNTERS and first.unit in units.COUNTERS and len(terms) == 1:
        raise Refusal(_("Check the unit, or write only the number."))
    if not own and units.unit_named(first.unit).measures != units.PLAIN_NUMBER.measures:
        raise Refusal(_("Please write only the number, without a unit."))
    # If the item requires a form, a converted answer is wrong: "3 km" does not answer "3 km = ? m".
    return _convert(terms, own[0] if own else units.PLAIN_NUMBER) == key and not item.form


def _is_in_own_unit(item: Item, spelling: str) -> bool:
    if not spelling:
        return True
    if own := _own_units(item):
        return units.unit_named(spelling) in own
    asked = re.search(rf"몇{re.escape(spelling)}(?![a-z0-9])", fold(item.question))
    return spelling in units.COUNTERS or bool(asked)


def _convert(terms: list[Term], target: units.Unit) -> Fraction | None:
    written = [units.unit_named(term.unit) for term in terms]
    if any(larger.size <= smaller.size for larger, smaller in pairwise(written)):
        raise unreadable()
    if any(unit.measures != target.measures for unit in written):
        return None
    return sum(term.value * unit.size for term, unit in zip(terms, written, strict=True)) / target.size
