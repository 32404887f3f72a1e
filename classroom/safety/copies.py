"""Finds other texts that seem to repeat one being erased. The teacher confirms each."""

from classroom.labelling.contacts import contacts_in
from classroom.labelling.spelling import tidy
from classroom.models import Answer, Flag, PeerReturn, PromptVersion, Redactable, Review, Screened

# A passage is about four words, without their spaces.
SHARED_SYLLABLES, SHARED_LETTERS = 9, 18


def related_texts(row: Redactable) -> list[Screened]:
    """Its other versions and, for a prompt, the reasons given for any of them.

    In a conversation also the later answers, since the model was shown the prompt again for each.
    """
    if not isinstance(row, Screened):
        return []
    related = list(row.wordings().order_by("pk"))
    if isinstance(row, PromptVersion):
        for model in (Review, PeerReturn):
            related += model.objects.filter(prompt__in=row.wordings()).order_by("pk")
        if row.submission.run.lesson.is_conversation and row.sent_text is not None:
            related += Answer.objects.filter(prompt__in=row.wordings().filter(pk__gt=row.pk)).order_by("pk")
    return [other for other in related if other != row and other.written]


def copies_of(row: Redactable) -> list[Screened]:
    if not (isinstance(row, Screened) and row.written):
        return []
    return [other for other in related_texts(row) if _holds_words_of(row, other)]


def _holds_words_of(row: Screened, other: Screened) -> bool:
    """For a flagged text only the flagged part counts, so a version without that part is not a copy."""
    words, other_words = plain(row.written), plain(other.written)
    is_version = type(other) is type(row)
    if words in other_words and (is_version or len(words) >= SHARED_SYLLABLES):
        return True
    contacts = contacts_in(tidy(row.written))
    if any(plain(detail) in other_words for kind in row.personal_data for detail in contacts.get(kind, [])):
        return True
    # The model does not say which words are the name.
    if Flag.NAME in row.flags and Flag.NAME in other.flags:
        return True
    may_share_a_flag = any(_may_have(other, flag) for flag in row.flags)
    # Without a flag, any shared passage may be what she is erasing. Reasons often quote, so need a flag.
    return (may_share_a_flag or (is_version and not row.is_flagged)) and _share_a_passage(words, other_words)


def _may_have(row: Screened, flag: str) -> bool:
    return flag in row.flags or (row.is_unscreened and flag in {Flag.DISTRESS, Flag.HARMFUL, Flag.NAME})


def _share_a_passage(first: str, second: str) -> bool:
    size = min(passage_length(first), len(first) // 2 + 1)
    return any(first[start : start + size] in second for start in range(len(first) - size + 1))


def passage_length(words: str) -> int:
    return SHARED_LETTERS if words.isascii() else SHARED_SYLLABLES


def plain(text: str) -> str:
    return "".join(filter(str.isalnum, tidy(text).casefold())) or text
