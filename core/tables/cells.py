"""What one cell says, however it was typed."""

import re
import unicodedata
from functools import lru_cache

from django.utils.translation import gettext as _

from core.tables.errors import CellError, excerpt

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

# Joiners (U+200C, U+200D) stay: they are part of emoji and of some scripts' spelling.
_INVISIBLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_ODD_SPACES = re.compile("[\u00a0\u2007\u2009\u202f\u3000]")
_PLAIN_PUNCTUATION = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")

_RIGHT = "1 o ○ ◯ ⭕ ㅇ ✓ ✔ t y true yes right correct 정답 정 맞음 맞다 맞춤 맞힘 참 예"
_WRONG = "0 x × ✕ ✖ ✗ ✘ ❌ f n false no wrong incorrect 오답 오 틀림 틀리다 거짓 아니오 아니요"
_MARKS = dict.fromkeys(_RIGHT.split(), True) | dict.fromkeys(_WRONG.split(), False)


def clean(text: str) -> str:
    """The text as its author sees it: composed Hangul, no invisible marks, no spreadsheet escaping."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _ODD_SPACES.sub(" ", _INVISIBLE.sub("", text)))
    text = text.strip()
    if text[:1] == "'" and text.startswith(FORMULA_STARTS, 1):  # as write_csv leaves it
        return text[1:]
    if text[:2] == '="' and text[-1] == '"' and text.count('"') == 2:  # ="007" keeps zeros in Excel
        return text[2:-1].strip()
    return text


def fold(text: str) -> str:
    """A key under which spellings that differ only in case, spacing or typography are equal."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_PUNCTUATION).casefold().split())


def parse_correct(text: str) -> bool:
    """Whether an answer was right. A partial score is refused, never rounded."""
    mark = _read_mark(text)
    if isinstance(mark, bool):
        return mark
    if not text:
        raise CellError(_("Right or wrong is empty; write 1 or 0 (or O or X), or delete the row."))
    if mark is not None and 0 < mark < 1:
        message = _("“%(value)s” is a partial score; decide whether it counts as right (1) or wrong (0).")
    else:
        message = _("“%(value)s” is neither right nor wrong; write 1 or 0 (or O or X).")
    raise CellError(message % {"value": excerpt(text)})


def is_score(text: str) -> bool:
    """Whether a cell is a mark or a number, including those that `parse_correct` refuses."""
    return _read_mark(text) is not None


@lru_cache(maxsize=256)
def _read_mark(text: str) -> bool | float | None:
    word = text if text in _MARKS else fold(text).rstrip(".\ufe0f")
    if word in _MARKS:
        return _MARKS[word]
    try:
        score = float(word.removesuffix("%").replace(",", ".")) / (100 if word.endswith("%") else 1)
    except ValueError:
        return None
    return bool(score) if score in (0, 1) else score
