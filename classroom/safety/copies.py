"""Which other texts hold the words of one that the teacher erases."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeVar

from classroom.labelling.contacts import contacts_in
from classroom.labelling.names import names_in
from classroom.labelling.spelling import tidy
from classroom.models import Flag, PeerReturn, PromptVersion, Review, Screened

Row = TypeVar("Row", bound=Screened)

# A passage is about four words, without their spaces.
SHARED_SYLLABLES, SHARED_LETTERS = 9, 18


def copies_of(row: Screened) -> list[Screened]:
    """Its other versions, and the reasons given for any of them, that hold its words."""
    copies: list[Screened] = versions_holding(row, row.wordings())
    if isinstance(row, PromptVersion):
        reasons = chain(*(model.objects.filter(prompt__in=row.wordings()) for model in (Review, PeerReturn)))
        copies += [reason for reason in reasons if _quotes(reason, row)]
    return copies


def versions_holding(row: Screened, versions: Iterable[Row]) -> list[Row]:
    """Of a flagged text, the flagged part counts: a version that left that out is kept.

    Otherwise nothing says which words she means, so any shared passage counts.
    """
    others = [each for each in versions if each != row and not each.redacted_at]
    return [each for each in others if _repeats_the_flagged(each, row) or _repeats(each, row)]


def _repeats(other: Screened, row: Screened) -> bool:
    is_mended = row.is_flagged and not set(row.flags) & set(other.flags)
    return _plain(row.written) in _plain(other.written) or (not is_mended and _share_a_passage(row, other))


def _quotes(reason: Screened, row: Screened) -> bool:
    is_whole = len(row.written) >= SHARED_SYLLABLES and _plain(row.written) in _plain(reason.written)
    is_about_it = bool(set(row.flags) & set(reason.flags)) and _share_a_passage(row, reason)
    return not reason.redacted_at and (is_whole or is_about_it or _repeats_the_flagged(reason, row))


def _repeats_the_flagged(other: Screened, row: Screened) -> bool:
    text = tidy(row.written)
    found = contacts_in(text) | {Flag.NAME.value: names_in(text)}
    details = chain.from_iterable(found.get(kind, []) for kind in row.personal_data)
    return any(_plain(detail) in _plain(other.written) for detail in details)


def _share_a_passage(one: Screened, other: Screened) -> bool:
    first, second = _plain(one.written), _plain(other.written)
    size = min(SHARED_LETTERS if first.isascii() else SHARED_SYLLABLES, len(first) // 2 + 1)
    return any(first[start : start + size] in second for start in range(len(first) - size + 1))


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, tidy(text).casefold())) or text
