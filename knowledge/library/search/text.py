"""One spelling for documents and questions, in which every search term is a plain substring.

Korean spacing cannot be trusted: PDFs drop spaces or break lines inside words, and children space as they
like. So Hangul is run together. Latin words and numbers keep a space on each side, so that "3년" is not
found in "13년", nor "art" in "start".
"""

import re
import unicodedata
from functools import lru_cache

HANGUL = re.compile("[가-힣]+")
_SYLLABIC = "가-힣一-鿿ぁ-ヿ"
_TOKEN = re.compile(rf"([{_SYLLABIC}]+)|(\d+(?:[.,]\d+)*|[^\W\d_{_SYLLABIC}]+|%)")
_ENGLISH_ENDING = re.compile(r"(?<=...)(?:(?<!s)s|ing|ed)$")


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
