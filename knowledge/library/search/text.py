"""One spelling for documents and questions, in which every search term is a plain substring.

Korean spacing cannot be trusted: PDFs drop spaces or break lines inside words, and children space as they
like. So Hangul is run together. Latin words and numbers keep a space on each side, so that "3년" is not
found in "13년", nor "art" in "start".
"""

import re
import unicodedata
from functools import lru_cache
from itertools import product

from knowledge.library.search.lexicon import grammar

HANGUL = re.compile("[가-힣]+")
_SYLLABIC = "가-힣一-鿿ぁ-ヿ"
_TOKEN = re.compile(rf"([{_SYLLABIC}]+)|(\d+(?:[.,]\d+)*|[^\W\d_{_SYLLABIC}]+|%)")
_ENGLISH_ENDING = re.compile(r"(?<=...)(?:(?<!s)s|ing|ed)$")
_NOUN = re.compile(rf"(.{{2,}}?|.*[^가-힣]){grammar('particles')}{{0,2}}")

# Letters that children write for one another. A final consonant is heard at the start of the next syllable.
_FINALS = "ㄱ ㄱ ㄱㅅ ㄴ ㄴㅈ ㄴ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㄷ ㄹㅂ ㄹ ㅁ ㅂ ㅂㅅ ㅅ ㅅ ㅇ ㅈ ㅈ ㄱ ㄷ ㅂ -"
_INITIALS = "ㄱ ㄱ ㄴ ㄷ ㄷ ㄹ ㅁ ㅂ ㅂ ㅅ ㅅ - ㅈ ㅈ ㅈ ㄱ ㄷ ㅂ ㅎ"
_VOWELS = "ㅏ ㅔ ㅑ ㅔ ㅓ ㅔ ㅕ ㅔ ㅗ ㅘ ㅞ ㅞ ㅛ ㅜ ㅝ ㅞ ㅟ ㅠ ㅡ ㅣ ㅣ"
_SOUNDS = {
    ord("가") + place: "".join(letters).replace("-", "")
    for place, letters in enumerate(product(_INITIALS.split(), _VOWELS.split(), ["", *_FINALS.split()]))
}
_UNRELEASED = re.compile("[ㅅㅈ](?![ㅏ-ㅣ])")
# About a syllable and a half.
SOUND_GRAM = 4


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def spell(text: str) -> str:
    pieces = [syllables or _spaced(word) for syllables, word in _TOKEN.findall(fold(text))]
    return "".join(pieces).replace("  ", " ")


@lru_cache(maxsize=50_000)
def _spaced(word: str) -> str:
    if word[0].isdigit():
        word = word.replace(",", "")
        return f" {word.rstrip('0').rstrip('.') if '.' in word else word} "
    stem = _ENGLISH_ENDING.sub("", _ENGLISH_ENDING.sub("", word))
    if len(stem) > 3:
        stem = re.sub(r"(?<=(.))\1$", "", re.sub("ie?$", "y", stem).removesuffix("e"))
    return f" {stem} "


def grams(spelt: str) -> list[str]:
    """Pairs of neighbouring syllables, whole Latin words, and numbers alone and with their unit."""
    found = []
    pieces = spelt.split()
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if re.match(f"[{_SYLLABIC}]", piece):
            found += [piece[start : start + 2] for start in range(len(piece) - 1)]
        else:
            found.append(f" {piece} ")
            if piece[0].isdigit() and HANGUL.match(following):
                found.append(f" {piece} {following[0]}")
    return found


def word_grams(text: str) -> list[str]:
    """Of each word alone, so that no pair joins the end of one word to the start of the next."""
    return [gram for word in text.split() for gram in grams(spell(word))]


def sound(text: str) -> str:
    """Hangul as the letters that are heard, so that 널비 and 넓이 are spelt alike."""
    return _UNRELEASED.sub("ㄷ", text.translate(_SOUNDS))


def sound_grams(spelt: str) -> list[str]:
    """Short runs of letters, most of which a misspelt word still shares with the right one."""
    letters = sound(spelt)
    return [letters[start : start + SOUND_GRAM] for start in range(len(letters) - SOUND_GRAM + 1)]


def stem_of(word: str) -> str:
    """The word without its particles."""
    match = _NOUN.fullmatch(word)
    return match[1] if match else word


def joined(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
