"""A summary made of the document's own lines, for when no model writes one."""

import re
from collections.abc import Iterable

from knowledge.library.search.lexicon import table
from knowledge.library.search.text import fold

LIMIT = 1000
FACT_LENGTH = 150
# A label stands at the start of its row, or after an article's number.
LABEL_LENGTH = 14
_BULLET = re.compile(r"^[^\w(「『\[]+|[\ue000-\uf8ff]")
_BOILERPLATE = re.compile(
    r"심의필|심사필|유효기간|설명서는|권리구제|이해를돕|이해했다|약관의적용|적용범위|페이지\d|^구분내용$"
)
_ARTICLE = re.compile(r"^제\d+조")


def extract_summary(name: str, texts: Iterable[str]) -> str:
    """The opening line, the rows that say who, when, how much and what for, then how each part begins."""
    parts = [_lines(text) for text in texts]
    lines = [line for part in parts for line in part]
    if not lines:
        return name
    labels = [_ARTICLE.sub("", fold(line) if line.isascii() else _tight(line)) for line in lines]
    chosen = {0: lines[0][:FACT_LENGTH]}

    def take(place: int, length: int) -> None:
        end = place + 1
        while (
            end < len(lines)
            and end not in chosen
            and not starts_row[end]
            and len(" ".join(lines[place:end])) < length
        ):
            end += 1
        fact = _shorten(" ".join(lines[place:end]))
        if place not in taken and sum(len(each) + 1 for each in chosen.values()) + len(fact) <= LIMIT:
            chosen[place] = fact
            taken.update(range(place, end))

    taken = {0}
    facts = [re.compile(rf"^.{{0,{LABEL_LENGTH // 2}}}(?:{fact})") for fact in table("grammar")["key facts"]]
    rows = [[place for place, label in enumerate(labels) if fact.search(label)] for fact in facts]
    firsts = {places[0] for places in rows if places}
    starts_row = [place in firsts or bool(_ARTICLE.match(_tight(line))) for place, line in enumerate(lines)]
    for places in rows:
        for place in places[:1]:
            take(place, FACT_LENGTH // 2)
    if len(firsts) < len(facts) / 2:
        # Prose has few labelled rows. Its parts open with what they are about.
        for depth in range(LIMIT // 20):
            start = 0
            for part in parts:
                if depth < len(part):
                    take(start + depth, 0)
                start += len(part)
    return "\n".join(dict.fromkeys(chosen[place] for place in sorted(chosen)))


def _lines(text: str) -> list[str]:
    lines = (" ".join(_BULLET.sub("", line).split()) for line in text.splitlines())
    return [line for line in lines if len(line) > 1 and not _BOILERPLATE.search(_tight(line))]


def _tight(line: str) -> str:
    return fold(line).replace(" ", "")


def _shorten(fact: str) -> str:
    """Cut between words, so that no figure is left half written."""
    return fact if len(fact) <= FACT_LENGTH else f"{fact[:FACT_LENGTH].rsplit(' ', 1)[0]} …"
