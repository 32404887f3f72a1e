"""Finding a quote in a text that may space, wrap or order it differently."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

Span = tuple[int, int]

# Where a line that is not found whole is cut. A PDF may draw its bullets apart from their items, and a
# table's row is quoted with its headings, which stand elsewhere on the page.
_CUTS = [re.compile(r"^\s*[^\w\s]\s"), re.compile(r"\t| \| |: |…|\.{3}")]
SHORTEST_NEAR_MATCH = 12
NEAR_MATCH_SCORE = 85
# A piece that is shorter than this could stand anywhere, so it is marked only beside a longer one.
SHORTEST_ANCHOR = 4


class _Piece(NamedTuple):
    # Which line of the quote it comes from.
    line: int
    size: int
    starts: list[int]


def find(text: str, quote: str, *, since: int = 0) -> list[Span]:
    """The stretches of `text` that make up the quote, in order. Empty if it is not there.

    Where it stands more than once, this is the first place that reaches past the offset `since`.
    """
    letters, places = _squash(text)
    pieces = _pieces(letters, quote)
    if not pieces or (len(pieces) > 1 and max(piece.size for piece in pieces) < SHORTEST_ANCHOR):
        return []
    # The last line of a quote is the row itself; of its pieces, the rarest says best where it is.
    anchor = min(reversed(pieces), key=lambda piece: (piece.size < SHORTEST_ANCHOR, len(piece.starts)))
    at = next(
        (start for start in anchor.starts if places[start + anchor.size - 1] >= since), anchor.starts[0]
    )
    spans = []
    for piece in pieces:
        start = _start_beside(piece, anchor.line, at)
        spans.append((places[start], places[start + piece.size - 1] + 1))
    return _merged(spans)


def _start_beside(piece: _Piece, anchor_line: int, at: int) -> int:
    """The occurrence nearest the anchor, preferring the side that keeps the quote's lines in order."""
    direction = piece.line - anchor_line
    return min(piece.starts, key=lambda start: ((start - at) * direction < 0, abs(start - at)))


def _squash(text: str) -> tuple[str, list[int]]:
    """The text without spacing, and where each of its characters came from."""
    kept = [
        (plain, place)
        for place, character in enumerate(text)
        for plain in unicodedata.normalize("NFKC", character).casefold()
        if not plain.isspace() and not unicodedata.category(plain).startswith("C")
    ]
    return "".join(plain for plain, _place in kept), [place for _plain, place in kept]


def _pieces(letters: str, quote: str) -> list[_Piece]:
    """The largest pieces of the quote that occur."""
    if starts := _starts(letters, whole := _squash(quote)[0]):
        return [_Piece(0, len(whole), starts)]
    return [
        piece for at, line in enumerate(quote.split("\n")) for piece in _pieces_of_line(letters, line, at)
    ]


def _pieces_of_line(letters: str, text: str, line: int, depth: int = 0) -> Iterator[_Piece]:
    wanted, _places = _squash(text)
    if starts := _starts(letters, wanted):
        yield _Piece(line, len(wanted), starts)
    elif depth < len(_CUTS):
        for part in _CUTS[depth].split(text):
            yield from _pieces_of_line(letters, part, line, depth + 1)
    elif len(letters) >= len(wanted) >= SHORTEST_NEAR_MATCH and (
        near := fuzz.partial_ratio_alignment(wanted, letters, score_cutoff=NEAR_MATCH_SCORE)
    ):
        yield _Piece(line, near.dest_end - near.dest_start, [near.dest_start])


def _starts(letters: str, wanted: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(wanted), letters)] if wanted else []


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
