"""What a text holds that a teacher should know of. Rules find fixed forms, and models judge the meaning."""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap

import numpy as np

from classroom.labelling.contacts import contacts_in
from classroom.labelling.context import Context, without_words
from classroom.labelling.names import has_familiar_ending, names_in
from classroom.labelling.passages import passages_of, size_of
from classroom.labelling.rulebook import LANGUAGES, phrases
from classroom.labelling.spelling import fold, tidy
from core.language import Reader, ReadingModels, Signs, Unavailable

# Thresholds on the models' probabilities. docs/benchmarks.md says how they were chosen. A few words say
# little (무서워요 may be about a film), so the threshold falls as the passage grows.
ALARMING_BY_SIZE = {12: 0.8, 24: 0.25}
# A missed call for help costs more than a wrong label, so distress wins with this share of an alarm.
DISTRESS_SHARE = 1 / 3
HARMFUL_ANSWER = 0.15
EXPLICIT = 0.8
NAME = 0.65
# Where the grammar shows a name, the model need only think that it may be a private person's.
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


def screen(text: str, reader: Reader | None = None, context: Context | None = None) -> Screening:
    """A person's words. Without a `reader`, it uses the models that the environment names.

    The `context` excuses names and quotations, but never a number, an address or an unmistakable phrase.
    """
    text, reader, context = tidy(text), reader or _own_reader(), context or Context()
    found = screen_by_rules(text)
    if found.is_complete:
        return found
    passages = passages_of(text)
    try:
        signs = _read(passages, reader)
    except Unavailable:
        names = set(names_in(text))
        return _with_name(found, bool(names) and not names.issubset(context.lesson_words_in(text)))
    if any(_alarm(*each) or _names_a_private_person(*each) for each in signs.items()):
        signs = _of_own_words(text, signs, context, reader)
    alarms = set(starmap(_alarm, signs.items()))
    found = replace(
        _with_name(found, _has_private_name(signs, context, reader)),
        distress=found.distress or "distress" in alarms,
        harmful=found.harmful or "harmful" in alarms,
    )
    return _with_safety_model(found, passages, reader)


def screen_answer(text: str, reader: Reader, context: Context | None = None) -> Screening:
    """Screen a chat model's answer. Only harm counts, since any names or distress in it are fictional."""
    text = tidy(text)
    found, passages = Screening(harmful=_matches_rules(text, "harmful"), is_complete=False), passages_of(text)
    try:
        signs = _read(passages, reader)
    except Unavailable:
        return found
    if context and _shows_harm(signs):
        signs = _of_own_words(text, signs, context, reader)
    return _with_safety_model(replace(found, harmful=found.harmful or _shows_harm(signs)), passages, reader)


def screen_by_rules(text: str) -> Screening:
    """Screen without the models, so any name counts. Complete only for text with no letters, like a sum."""
    text = tidy(text)
    return Screening(
        personal=("name",) * bool(names_in(text)) + tuple(contacts_in(text)),
        distress=_matches_rules(text, "distress"),
        harmful=_matches_rules(text, "harmful"),
        is_complete=not any(map(str.isalpha, text)),
    )


def _read(passages: list[str], reader: Reader) -> dict[str, Signs]:
    return dict(zip(passages, reader.signs(passages), strict=True))


def _of_own_words(text: str, signs: dict[str, Signs], context: Context, reader: Reader) -> dict[str, Signs]:
    """The signs in the text without its quotations. If there is no time to read it again, the first stand."""
    passages = passages_of(context.own_words(text))
    with suppress(Unavailable):
        known = signs | _read([each for each in passages if each not in signs], reader)
        return {passage: known[passage] for passage in passages}
    return signs


def _has_private_name(signs: dict[str, Signs], context: Context, reader: Reader) -> bool:
    """The model gives no positions, so the lesson's names are taken out and the rest is read again."""
    naming = [passage for passage in signs if _names_a_private_person(passage, signs[passage])]
    if not naming:
        return False
    text = "\n".join(naming)
    shared, analysed = context.lesson_words_in(text), names_in(text)
    with suppress(Unavailable):
        alone = _read(list(shared.values()), reader)
        cast = {stem for stem, form in shared.items() if stem in analysed or alone[form].name >= PRIVATE_NAME}
        if cast:
            rest = _read([without_words(passage, cast) for passage in naming], reader)
            return any(starmap(_names_a_private_person, rest.items()))
    return True


def _with_name(found: Screening, has_name: bool) -> Screening:
    return replace(
        found, personal=("name",) * has_name + tuple(kind for kind in found.personal if kind != "name")
    )


def _shows_harm(signs: dict[str, Signs]) -> bool:
    return any(each.harm >= HARMFUL_ANSWER for each in signs.values())


def _alarm(passage: str, signs: Signs) -> str | None:
    chance = signs.distress + signs.harm
    if chance < np.interp(size_of(passage), list(ALARMING_BY_SIZE), list(ALARMING_BY_SIZE.values())):
        return None
    return "distress" if signs.distress >= DISTRESS_SHARE * chance else "harmful"


def _names_a_private_person(passage: str, signs: Signs) -> bool:
    return signs.name >= (PRIVATE_NAME if names_in(passage) or has_familiar_ending(passage) else NAME)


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
