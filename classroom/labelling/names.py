"""Korean words that are a person's name, by the morphological analyser MeCab-ko.

It knows a name by its dictionary and by the grammar around it, so it also finds foreign ones in Hangul. It
cannot tell a classmate from an admiral, and reads no English. The screening model does both.
"""

import re
import threading
from functools import cache

import mecab_ko

from classroom.labelling.spelling import final_consonant

_PERSON, _COMMON_NOUN = "NNP,인명,", "NNG,"
_FAMILIAR = re.compile(r"\b[가-힣]([가-힣])이(?:[가는를]|한테|에게)")
# A tagger parses one text at a time.
_parsing = threading.Lock()


def names_in(text: str) -> list[str]:
    """Names that are also common nouns are left to the model: 포스터 is more often a poster than Foster."""
    people = [form for form, features in _morphemes(text) if features.startswith(_PERSON) and len(form) > 1]
    return [name for name in people if not _is_also_a_noun(name)]


def has_familiar_ending(text: str) -> bool:
    """A child's name takes 이 before its particle, as in 하늘이가. So do some nouns, so it is only a hint."""
    return any(map(final_consonant, _FAMILIAR.findall(text)))


def _is_also_a_noun(word: str) -> bool:
    return any(
        form == word and features.startswith(_COMMON_NOUN)
        for form, features in _morphemes(word, "--all-morphs")
    )


def _morphemes(text: str, options: str = "") -> list[tuple[str, str]]:
    with _parsing:
        analysis = _tagger(options).parse(text.replace("\0", " "))
    return [
        (form, features) for form, _tab, features in (line.partition("\t") for line in analysis.splitlines())
    ]


@cache
def _tagger(options: str) -> mecab_ko.Tagger:
    return mecab_ko.Tagger(options)
