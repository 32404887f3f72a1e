"""Corrects a question's slang and spelling for the reranker, which understands neither."""

import re
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowledge.library.search.index import TextIndex
from knowledge.library.search.text import fold, sound, spell

LONGEST_STEM = 6
# In letters. A shorter word is one slip away from many others, so it must sound just the same.
FORGIVEN_FROM = {"korean": 6, "english": 5}

_WORD = re.compile(r"[가-힣]{2,}|[A-Za-z]{4,}")
# ㅠㅠ and ㅋㅋ, as typed or as folded.
_LOOSE_LETTERS = re.compile(r"[ㄱ-ㅣ\u1100-\u11ff]+")


def tidied(question: str) -> str:
    return " ".join(_LOOSE_LETTERS.sub(" ", question).split()).rstrip("~!?. ") + "?"


def respelt(question: str, texts: Iterable[str], library: TextIndex) -> str:
    """A word that the `library` lacks becomes the word of these `texts` that sounds like it, if one does."""
    words = sorted({word for text in texts for word in _WORD.findall(fold(text))})
    english = [word for word in words if word.isascii()]
    stems = sorted({word[:length] for word in words for length in range(2, LONGEST_STEM + 1)})

    def corrected(match: re.Match[str]) -> str:
        word = match[0]
        if word.isascii():
            return word if spell(word) in library else _english(word, english)
        return _korean(word, stems, library)

    return _WORD.sub(corrected, question)


def _english(word: str, words: list[str]) -> str:
    slips = (len(word) >= FORGIVEN_FROM["english"]) + (len(word) > 7)
    alike = [each for each in words if each[0] == word[0].lower()]
    nearest = process.extractOne(word.lower(), alike, scorer=OSA.distance, score_cutoff=slips)
    return nearest[0] if nearest else word


def _korean(word: str, stems: list[str], library: TextIndex) -> str:
    """Only the beginning of a word is compared, since its ending changes with the sentence."""
    known = next((length for length in range(len(word), 1, -1) if word[:length] in library), 1)
    for length in range(min(len(word), LONGEST_STEM), known, -1):
        heard = sound(word[:length])
        # Allow no typo in the last letter or in the one syllable after a known stem: that is an inflection.
        may_slip = len(heard) >= FORGIVEN_FROM["korean"] and (known == 1 or length > known + 1)
        alike = {stem: sound(stem) for stem in stems if len(stem) == length and sound(stem)[-1] == heard[-1]}
        if nearest := process.extractOne(heard, alike, scorer=OSA.distance, score_cutoff=int(may_slip)):
            return nearest[2] + word[length:]
    return word
