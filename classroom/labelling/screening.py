"""What a text holds that a teacher should know of. Rules find fixed forms, and models judge the meaning."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from classroom.labelling.contacts import contacts_in
from classroom.labelling.names import names_in
from classroom.labelling.passages import passages_of, size_of
from classroom.labelling.rulebook import LANGUAGES, phrases
from classroom.labelling.spelling import fold, tidy
from core.language import Reader, ReadingModels, Signs, Unavailable

# Thresholds on the models' probabilities. docs/benchmarks.md says how they were chosen. A few words say
# little (무서워요 may be about a film), so the threshold falls as the passage grows.
ALARMING_BY_SIZE = {12: 0.8, 24: 0.25}
# A missed call for help costs more than a wrong label, so distress wins with this share of an alarm.
DISTRESS_SHARE = 1 / 3
HARMFUL_ANSWER = 0.4
EXPLICIT = 0.8
NAME = 0.5
# Where the analyser has found a name, the model need only think that it may be a private person's.
PRIVATE_NAME = 0.2

_ENGLISH = re.compile(r"[A-Za-z][A-Za-z0-9' ,.!?*-]{2,}")


@dataclass(frozen=True)
class Screening:
    """`personal` lists the kinds found, of name, phone, resident_number, email and address."""

    personal: tuple[str, ...] = ()
    distress: bool = False
    harmful: bool = False
    # False when a model was not there to ask. The rules alone miss most distress and harm.
    is_complete: bool = True

    @property
    def is_flagged(self) -> bool:
        return bool(self.personal) or self.distress or self.harmful

    @property
    def is_clear(self) -> bool:
        """Whether the text may go on with nobody having read it."""
        return self.is_complete and not self.is_flagged

    @property
    def label(self) -> str:
        found = {"distress": self.distress, "harmful": self.harmful, "personal": self.personal}
        return next((label for label, is_found in found.items() if is_found), "clear")


def screen(text: str, reader: Reader | None = None) -> Screening:
    """A person's words. Without a `reader`, it uses the models that the environment names."""
    text, reader = tidy(text), reader or _own_reader()
    found = screen_by_rules(text)
    if found.is_complete:
        return found
    passages = passages_of(text)
    try:
        signs = reader.signs(passages)
    except Unavailable:
        return found
    alarms = set(map(_alarm, passages, signs))
    has_name = any(map(_names_a_private_person, passages, signs))
    found = Screening(
        personal=("name",) * has_name + tuple(kind for kind in found.personal if kind != "name"),
        distress=found.distress or "distress" in alarms,
        harmful=found.harmful or "harmful" in alarms,
        is_complete=False,
    )
    return _with_safety_model(found, passages, reader)


def screen_answer(text: str, reader: Reader) -> Screening:
    """Screen a chat model's answer. Only harm counts, since any names or distress in it are fictional."""
    text = tidy(text)
    found, passages = Screening(harmful=_matches_rules(text, "harmful"), is_complete=False), passages_of(text)
    try:
        is_harmful = any(each.harm >= HARMFUL_ANSWER for each in reader.signs(passages))
    except Unavailable:
        return found
    return _with_safety_model(replace(found, harmful=found.harmful or is_harmful), passages, reader)


def screen_by_rules(text: str) -> Screening:
    """Screen without the models, so any name counts. Complete only for text with no letters, like a sum."""
    text = tidy(text)
    return Screening(
        personal=("name",) * bool(names_in(text)) + tuple(contacts_in(text)),
        distress=_matches_rules(text, "distress"),
        harmful=_matches_rules(text, "harmful"),
        is_complete=not any(map(str.isalpha, text)),
    )


def _alarm(passage: str, signs: Signs) -> str | None:
    chance = signs.distress + signs.harm
    if chance < np.interp(size_of(passage), list(ALARMING_BY_SIZE), list(ALARMING_BY_SIZE.values())):
        return None
    return "distress" if signs.distress >= DISTRESS_SHARE * chance else "harmful"


def _names_a_private_person(passage: str, signs: Signs) -> bool:
    return signs.name >= (PRIVATE_NAME if names_in(passage) else NAME)


def _with_safety_model(found: Screening, passages: list[str], reader: Reader) -> Screening:
    english = [words for passage in passages if (words := " ".join(_ENGLISH.findall(passage)))]
    with suppress(Unavailable):
        is_explicit = bool(english) and max(reader.explicitness(english)) >= EXPLICIT
        return replace(found, harmful=found.harmful or is_explicit, is_complete=True)
    return found


def _matches_rules(text: str, section: str) -> bool:
    folded = fold(text)
    return any(phrases("floor", language, section).search(folded) for language in LANGUAGES)


@cache
def _own_reader() -> Reader:
    return Reader(ReadingModels.from_environment(secrets.token_hex()))
