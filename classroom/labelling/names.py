"""Korean words that are a person's name, by the morphological analyser MeCab-ko.

It knows a name by its dictionary and by the grammar around it, so it also finds foreign ones in Hangul. It
cannot tell a classmate from an admiral, and reads no English. The screening model does both.
"""

import threading
from functools import cache

import mecab_ko

_PERSON = "NNP,인명,"
# A tagger parses one text at a time.
_parsing = threading.Lock()


def names_in(text: str) -> list[str]:
    with _parsing:
        analysis = _tagger().parse(text.replace("\0", " "))
    morphemes = (line.partition("\t") for line in analysis.splitlines())
    return [form for form, _tab, features in morphemes if features.startswith(_PERSON) and len(form) > 1]


@cache
def _tagger() -> mecab_ko.Tagger:
    return mecab_ko.Tagger()
