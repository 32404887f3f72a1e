"""Turns an item as a teacher wrote it into one that can be graded, or says what is wrong with it."""

import re

from django.utils.translation import gettext as _

from core.errors import Refusal
from core.tables import clean, fold
from core.tables.errors import excerpt
from knowledge.items.grading import accepted_texts, read_choice, units
from knowledge.items.grading.numbers import Term, read_terms
from knowledge.models import AnswerForm, Item, ItemKind

MAX_CHOICES = 10
WORDING = [
    f"{field}{language}"
    for field in ("question", "choices", "answer", "unit", "solution", "hints")
    for language in ("", "_en")
]
_NUMBER_AND_UNIT = re.compile(r"=? ?(.*?[0-9０-９])\.? ?([^0-9０-９]*|[a-z]*m\^?[23])")


def prepare_item(item: Item) -> None:
    """Tidy the item in place. With no `kind`, its choices and its answer decide.

    A choice's key is taken as it is stored, as the choice's number. Pass a typed one through `settle_key`.
    """
    for field in WORDING:
        setattr(item, field, clean(getattr(item, field)).replace("\r\n", "\n"))
    item.code, item.choices, item.choices_en = clean(item.code), _lines(item.choices), _lines(item.choices_en)
    item.hints, item.hints_en = _lines(item.hints), _lines(item.hints_en)
    if not item.question or not item.answer:
        raise Refusal(_("An item needs a question and a right answer."))
    if item.hints_en and len(item.hints_en.splitlines()) != len(item.hints.splitlines()):
        raise Refusal(_("Give as many hints in English as in Korean, in the same order."))
    item.picture_text = clean(item.picture_text)
    if item.picture and not item.picture_text:
        raise Refusal(_("Say what the picture shows, for pupils who cannot see it."))
    item.kind = item.kind or _kind_of(item)
    if item.kind != ItemKind.CHOICE and (item.choices or item.choices_en):
        raise Refusal(_("Only a choice item can have choices."))
    if item.kind in (ItemKind.NUMBER, ItemKind.FRACTION):
        _prepare_number(item)
    elif item.form:
        raise Refusal(_("Only a number or a fraction can have a required form."))
    elif item.kind == ItemKind.CHOICE:
        _prepare_choice(item)
    elif not accepted_texts(item):
        raise Refusal(_("An item needs a question and a right answer."))


def settle_key(item: Item) -> None:
    """Turn a choice's typed key, which may be its number or its words, into its number.

    Among the choices 2, 3 and 6, the key 3 could be the second or the third, so it is refused.
    """
    key, choices = clean(item.answer), _lines(item.choices).splitlines()
    if not key or not choices:
        return
    position, worded = read_choice(key, len(choices)), _choices_worded(key, choices)
    if position and (others := [number for number in worded if number != position]):
        message = _(
            "The answer “%(answer)s” could mean choice %(position)d or choice %(worded)d; "
            "write (%(position)d) or (%(worded)d)."
        )
        raise Refusal(message % {"answer": key, "position": position, "worded": others[0]})
    if not position and len(worded) != 1:
        message = _("The right answer “%(answer)s” is not a choice; write its number, from 1 to %(count)d.")
        raise Refusal(message % {"answer": excerpt(key), "count": len(choices)})
    item.answer = str(position or worded[0])


def _choices_worded(key: str, choices: list[str]) -> list[int]:
    """The numbers of the choices that read as the key: exactly, loosely, or as 3 reads as `3 cm`."""
    if key in choices:
        return [choices.index(key) + 1]
    if "①" <= key <= "⑩":
        return []
    if alike := [number for number, choice in enumerate(choices, 1) if fold(choice) == fold(key)]:
        return alike
    if not (whole := re.fullmatch(r"(\d+)(?:\.0?)?", key)):
        return []
    terms = enumerate(map(_single_term, choices), 1)
    return [number for number, term in terms if term and term.value == int(whole[1])]


def _lines(text: str) -> str:
    return "\n".join(filter(None, map(clean, text.splitlines())))


def _single_term(answer: str) -> Term | None:
    try:
        terms = read_terms(answer)
    except Refusal:
        return None
    return terms[0] if len(terms) == 1 else None


def _kind_of(item: Item) -> str:
    if item.choices:
        return ItemKind.CHOICE
    term = _single_term(item.answer)
    if term and (not term.unit or units.is_known(term.unit) or item.unit):
        return ItemKind.FRACTION if AnswerForm.FRACTION in term.forms else ItemKind.NUMBER
    # A mistyped number must be reported, not taken as text that no pupil will match.
    return ItemKind.NUMBER if re.fullmatch(r"[-0-9.,/ ]+", item.answer) else ItemKind.TEXT


def _prepare_choice(item: Item) -> None:
    choices = item.choices.splitlines()
    if not 2 <= len(set(choices)) == len(choices) <= MAX_CHOICES:
        raise Refusal(_("A choice item needs 2 to %(limit)d different choices.") % {"limit": MAX_CHOICES})
    if item.choices_en and len(item.choices_en.splitlines()) != len(choices):
        raise Refusal(_("Give as many choices in English as in Korean, in the same order."))
    if item.answer not in map(str, range(1, len(choices) + 1)):
        settle_key(item)


def _prepare_number(item: Item) -> None:
    quoted = {"answer": excerpt(item.answer)}
    if not (term := _single_term(item.answer)):
        message = _("The right answer “%(answer)s” is not one number; write it like 12, 0.5 or 2 1/3.")
        raise Refusal(message % quoted)
    written = _NUMBER_AND_UNIT.fullmatch(item.answer)
    if term.unit:
        if not written or units.spelling_of(written[2]) != term.unit:
            raise Refusal(_("Write the number of “%(answer)s” in digits, and its unit separately.") % quoted)
        if item.unit and units.unit_named(units.spelling_of(item.unit)) != units.unit_named(term.unit):
            raise Refusal(_("The right answer “%(answer)s” is not in the item's unit.") % quoted)
        item.answer, item.unit = written[1], item.unit or written[2]
    if item.form and item.form not in term.forms:
        raise Refusal(_("The right answer “%(answer)s” is not itself in the required form.") % quoted)
