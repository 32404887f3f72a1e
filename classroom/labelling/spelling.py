"""Evens out how a text was typed, so that one rule covers its spellings."""

import re
import unicodedata

SYLLABLES = [chr(code) for code in range(ord("가"), ord("힣") + 1)]

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_PUNCTUATION = {"'": re.compile("[‘’`]"), '"': re.compile("[“”]"), "-": re.compile("[‐–—−]")}
# Vowels and final consonants that sound alike, which children swap: 됐 and 됫, 없 and 업, 않 and 안.
_ALIKE = str.maketrans(
    "\u1164\u116b\u1170\u11bb\u11ad\u11b9\u11c1\u11b6", "\u1168\u116c\u116c\u11ba\u11ab\u11b8\u11b8\u11af"
)
_BY_SOUND = {
    ord(syllable): unicodedata.normalize("NFC", unicodedata.normalize("NFD", syllable).translate(_ALIKE))
    for syllable in SYLLABLES
}


def tidy(text: str) -> str:
    """Composed Hangul, plain digits and punctuation, single spaces and no empty lines."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))
    for plain, typographic in _PUNCTUATION.items():
        text = typographic.sub(plain, text)
    return "\n".join(" ".join(words) for line in text.splitlines() if (words := line.split()))


def by_sound(text: str) -> str:
    return text if text.isascii() else text.translate(_BY_SOUND)


def fold(text: str) -> str:
    """A tidy text as the phrase rules see it."""
    return by_sound(text.lower().replace("'", ""))


def final_consonant(syllable: str) -> str:
    """Empty for a syllable that ends in a vowel."""
    return unicodedata.normalize("NFD", syllable)[2:]
