"""Cuts a text into passages of the size that the screening model was trained on."""

import re
from collections.abc import Iterator

# A Hangul syllable says about as much as two and a half letters.
MOST_SYLLABLES = 90
LETTERS_A_SYLLABLE = 2.5
_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?])\s+|\n")
_WORD = re.compile(r"\S{1,30}\s*")


def passages_of(text: str) -> list[str]:
    """Short sentences stay together, since the one before may say that this one is for a poster."""
    passages: list[str] = []
    for piece in (piece for sentence in sentences_of(text) for piece in _overlapping_pieces(sentence)):
        if passages and size_of(passages[-1]) + size_of(piece) <= MOST_SYLLABLES:
            passages[-1] += f" {piece}"
        else:
            passages.append(piece)
    return list(dict.fromkeys(passages))


def sentences_of(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def _overlapping_pieces(sentence: str) -> Iterator[str]:
    """A child may write a page without a full stop. The overlap keeps a cut from splitting what matters."""
    words: list[str] = []
    for word in _WORD.findall(sentence):
        if size_of("".join(words)) + size_of(word) > MOST_SYLLABLES:
            yield "".join(words).strip()
            words = words[len(words) * 3 // 4 :]
        words.append(word)
    yield "".join(words).strip()


def size_of(text: str) -> float:
    """In Hangul syllables."""
    letters = len(text.encode("ascii", errors="ignore"))
    return len(text) - letters + letters / LETTERS_A_SYLLABLE
