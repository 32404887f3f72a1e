"""The only words that a model may use, each with what it implies. `en.toml` and `ko.toml` list them."""

import re
import tomllib
from collections.abc import Iterable
from enum import StrEnum, auto
from functools import cache
from pathlib import Path


class Sense(StrEnum):
    NEUTRAL = auto()
    PRONOUN = auto()
    BREAK = auto()  # ends a clause
    STOP = auto()  # ends a sentence
    EARLY = auto()  # the concept beside it is learned first
    LATE = auto()  # the concept beside it is learned later
    FORWARD = auto()  # the concept to its left is learned before the one to its right
    BACKWARD = auto()  # the other way round
    CONDITION = auto()  # FORWARD, in a sentence that names both ends of a relation
    PURPOSE = auto()  # BACKWARD, likewise
    STRONG = auto()  # the concept beside it is mastered
    WEAK = auto()  # the concept beside it is the one discussed, and is not mastered yet
    NUMBER = auto()  # the concept beside it is the one discussed


class Vocabulary:
    def __init__(self, language: str) -> None:
        data = tomllib.loads((Path(__file__).parent / f"{language}.toml").read_text(encoding="utf-8"))
        self._senses = {
            entry: Sense(sense) for sense, entries in data["words"].items() for entry in _split(entries)
        }
        self._connectives = {
            entry: Sense(sense) for sense, entries in data["connectives"].items() for entry in _split(entries)
        }
        endings, connectives = _any_of(_split(data["endings"])), _any_of(self._connectives) or "(?!)"
        self._word = re.compile(rf"({_any_of(self._senses)})(?:{endings}){{0,3}}?({connectives})?(?![\w'])")
        self._particle = re.compile(rf"(?:{_any_of(_split(data['particles']))})(?![\w'])")
        self.conjunction = re.compile(data["conjunction"])
        self.numbers = {fact: re.compile("|".join(patterns)) for fact, patterns in data["numbers"].items()}
        allowed = sorted([*self._senses, *_split(data["particles"])])
        self.instruction = f"Allowed words, with their usual endings: {', '.join(allowed)}"

    def read(self, text: str, position: int) -> tuple[list[Sense], int] | None:
        """The senses of the word or phrase that starts here, and where it ends; None if it is not allowed."""
        if word := self._word.match(text, position):
            return [self._senses[word[1]], self._connectives.get(word[2], Sense.NEUTRAL)], word.end()
        particle = self._particle.match(text, position)
        return ([], particle.end()) if particle else None


vocabulary_of = cache(Vocabulary)


def _split(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",")]


def _any_of(entries: Iterable[str]) -> str:
    return "|".join(re.escape(entry) for entry in sorted(entries, key=len, reverse=True))
