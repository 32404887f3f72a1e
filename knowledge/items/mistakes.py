"""Recognising a wrong answer as the one that a common mistake gives."""

from copy import copy
from typing import NamedTuple

from core.errors import Refusal
from knowledge.curricula.models import local_name
from knowledge.items.grading import grade
from knowledge.models import Item


class KnownMistake(NamedTuple):
    """An entry of `Item.mistakes`. `key` is the same wherever the same mistake is made."""

    key: str
    answer: str
    name: str
    name_en: str
    reply: str
    reply_en: str

    @property
    def local_name(self) -> str:
        return local_name(self.name, self.name_en)

    @property
    def local_reply(self) -> str:
        return local_name(self.reply, self.reply_en)


def mistakes_of(item: Item) -> list[KnownMistake]:
    return [KnownMistake(**entry) for entry in item.mistakes]


def mistake_named(item: Item, key: str) -> KnownMistake | None:
    return next((each for each in mistakes_of(item) if each.key == key), None)


def mistake_in(item: Item, typed: str) -> KnownMistake | None:
    """By value, so 2/3 is the mistake that gives 12/18."""
    return next((each for each in mistakes_of(item) if is_same_answer(item, each.answer, typed)), None)


def is_same_answer(item: Item, answer: str, typed: str) -> bool:
    try:
        return grade(answered_with(item, answer), typed)
    except Refusal:
        return False


def answered_with(item: Item, answer: str) -> Item:
    """A copy whose key is `answer`, in any form. Its `local_answer` shows that as a pupil would see it."""
    other = copy(item)
    other.answer, other.form = answer, ""
    return other
