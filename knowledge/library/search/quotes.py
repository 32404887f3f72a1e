"""The part of a passage that answers best, word for word."""

import re

from knowledge.library.search.scoring import Query
from knowledge.library.search.text import spell

LONGEST = 260
# A label such as "가입금액" says nothing without the line after it.
SHORTEST = 40
_SENTENCE = re.compile(
    rf"\S.{{0,{LONGEST - 2}}}?(?:(?<=[^\d\s])[.?!](?=\s)|$)|\S.{{0,{LONGEST - 2}}}(?=\s)|\S{{1,{LONGEST}}}",
    re.MULTILINE,
)


def best_quote(text: str, query: Query) -> str:
    spans = [match.span() for match in _SENTENCE.finditer(text)]
    if not spans:
        return ""
    spelt = [spell(text[start:end]) for start, end in spans]
    wanted = [(idea.terms, 1.0) for idea in query.ideas] + [((gram,), 0.3) for gram in query.grams]
    holders = [
        (places, weight / len(places) ** 0.5)
        for terms, weight in wanted
        if (places := {place for place, line in enumerate(spelt) if any(term in line for term in terms)})
    ]

    def worth(window: range) -> float:
        start, end = spans[window[0]][0], spans[window[-1]][1]
        found = sum(weight for places, weight in holders if not places.isdisjoint(window))
        has_figure = bool(re.search(r"\d", text[start:end]))
        return found * (1 + 0.1 * has_figure) * (1 - 0.2 * (end - start) / LONGEST)

    windows = [
        range(first, last + 1)
        for first in range(len(spans))
        for last in range(first, min(first + 4, len(spans)))
        if last == first or spans[last][1] - spans[first][0] <= LONGEST
    ]
    best = max(windows, key=worth)
    start, end = spans[best[0]][0], spans[best[-1]][1]
    for _, further in spans[best[-1] + 1 :]:
        is_whole = end - start >= SHORTEST or re.search(r"[.?!]$|\S: .*\S$", text[start:end])
        if is_whole or further - start > LONGEST:
            break
        end = further
    return text[start:end].strip()
