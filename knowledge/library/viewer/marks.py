"""Finding a quote in a text that may space, wrap or order it differently."""

import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz

Span = tuple[int, int]

# A table's row is quoted with its headings, which stand elsewhere on the page.
_CUTS = [re.compile(r"\n"), re.compile(r"\t| \| |: |…|\.{3}")]
SHORTEST_NEAR_MATCH = 12
NEAR_MATCH_SCORE = 85
# A piece that is shorter than this could stand anywhere, so it is marked only beside a longer one.
SHORTEST_ANCHOR = 4


def find(text: str, quote: str) -> list[Span]:
    """The stretches of `text` that make up the quote, in order. Empty if it is not there."""
    letters, places = _squash(text)
    pieces = list(_pieces(letters, quote))
    if not pieces or (len(pieces) > 1 and max(size for size, _starts in pieces) < SHORTEST_ANCHOR):
        return []
    # The last line of a quote is the row itself; of its pieces, the rarest says best where it is.
    _size, anchors = min(reversed(pieces), key=lambda piece: (piece[0] < SHORTEST_ANCHOR, len(piece[1])))
    spans = []
    for size, starts in pieces:
        start = min(starts, key=lambda at: abs(at - anchors[0]))
        spans.append((places[start], places[start + size - 1] + 1))
    return _merged(spans)


def _squash(text: str) -> tuple[str, list[int]]:
    """The text without spacing, and where each of its characters came from."""
    kept = [
        (plain, place)
        for place, character in enumerate(text)
        for plain in unicodedata.normalize("NFKC", character).casefold()
        if not plain.isspace() and not unicodedata.category(plain).startswith("C")
    ]
    return "".join(plain for plain, _place in kept), [place for _plain, place in kept]


def _pieces(letters: str, quote: str, depth: int = 0) -> Iterator[tuple[int, list[int]]]:
    """The largest pieces of the quote that occur: the size of each, and everywhere that it starts."""
    wanted, _places = _squash(quote)
    if not wanted:
        return
    if starts := [match.start() for match in re.finditer(re.escape(wanted), letters)]:
        yield len(wanted), starts
    elif depth < len(_CUTS):
        for part in _CUTS[depth].split(quote):
            yield from _pieces(letters, part, depth + 1)
    elif len(letters) >= len(wanted) >= SHORTEST_NEAR_MATCH and (
        near := fuzz.partial_ratio_alignment(wanted, letters, score_cutoff=NEAR_MATCH_SCORE)
    ):
        yield near.dest_end - near.dest_start, [near.dest_start]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
