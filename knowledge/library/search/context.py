"""What an excerpt must be shown with to make sense: a list's items, a label's table, an exception."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from knowledge.library.search.excerpts import Excerpt, Form

# In characters. A list this short is shown whole for any of its items.
SHORT_LIST = 160
SHORT_SENTENCE = 40
# Of the text under a heading, only the beginning is shown.
SECTION_OPENING = 200

_EXCEPTION = re.compile(r"\W*(?:단[, ]|다만|그러나|하지만|However|But |Except|Instead|Unless)|※")


def with_context(excerpts: Sequence[Excerpt], at: int) -> range:
    """The indexes of the excerpts to show when `excerpts[at]` is the answer."""
    own, following = excerpts[at], excerpts[at + 1 :]
    if own.form == Form.ITEM and (whole := _short_list_around(excerpts, at)):
        return whole
    if own.form == Form.ROW:
        is_nested = [each.label and own.cells[0].startswith(each.label) for each in following]
        rows = [each.form == Form.ROW and nested for each, nested in zip(following, is_nested, strict=True)]
        return range(at, at + 1 + _count(rows))
    if own.leads_in and (listed := _listed_under(own, following)):
        return range(at, at + 1 + listed)
    if own.form == Form.HEADING:
        room = SECTION_OPENING + own.end
        return range(at, at + 2 + _count(each.end <= room for each in following[1:]))[: len(following) + 1]
    return with_qualifier(excerpts, at)


def with_qualifier(excerpts: Sequence[Excerpt], at: int) -> range:
    return range(at, at + 1 + (has_exception(excerpts, at) or _has_afterword(excerpts, at)))


def has_exception(excerpts: Sequence[Excerpt], at: int) -> bool:
    """Whether the next excerpt begins with a word that introduces an exception."""
    return any(_EXCEPTION.match(each.quote) for each in excerpts[at + 1 : at + 2])


def _has_afterword(excerpts: Sequence[Excerpt], at: int) -> bool:
    """Whether its paragraph ends with one more short sentence, which may be "This is not true"."""
    rest = [each for each in excerpts[at + 1 : at + 3] if each.line == excerpts[at].line]
    return len(rest) == 1 and len(rest[0].quote) <= SHORT_SENTENCE


def _listed_under(lead: Excerpt, following: Sequence[Excerpt]) -> int:
    """How many of the following excerpts form the lead's list or table, including notes before it."""
    notes = _count(each.quote.startswith(("※", "주 ")) for each in following)
    rest = following[notes:]
    if not rest or rest[0].form not in (Form.ITEM, Form.ROW) or _marker(rest[0]) == _marker(lead) != "":
        return 0
    lines = {each.line for each in rest if each.form == rest[0].form and _marker(each) == _marker(rest[0])}
    return notes + _count(each.line in lines for each in rest)


def _short_list_around(excerpts: Sequence[Excerpt], at: int) -> range | None:
    first = at - _count(each.form == Form.ITEM for each in reversed(excerpts[:at]))
    last = at + _count(each.form == Form.ITEM for each in excerpts[at + 1 :])
    # Whole sentences, and lines such as "Place: the hall", each answer alone.
    stands_alone = re.search(r"[.?!]$|: ", excerpts[at].quote)
    is_short = excerpts[last].end - excerpts[first].start <= SHORT_LIST
    return range(first, last + 1) if is_short and not stands_alone else None


def _marker(excerpt: Excerpt) -> str:
    """The item's bullet or number, normalised so that all items of one list give the same."""
    match = re.match(r"\d+[.)]|\W", excerpt.quote) if excerpt.form == Form.ITEM else None
    return re.sub(r"\d+|[①-⑳]", "1", match[0]) if match else ""


def _count(marks: Iterable[object]) -> int:
    """How many are true before the first that is not."""
    return len(list(takewhile(bool, marks)))
