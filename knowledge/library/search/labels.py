"""What a line says it is about: the first cell of a row, the words before a colon, an article's title."""

import re
from collections.abc import Sequence

from knowledge.library.search.questions import Idea
from knowledge.library.search.text import spell

LONGEST = 20
_ASIDE = re.compile(r"\([^()]*\d[^()]*\)")
_ARTICLE = re.compile(r"제\s*\d+\s*조\s*(?:\(([^()]+)\)|([^.]+)$)")
_ROW = re.compile(r"[^\w\t]*(?:\d{1,2}[.)] )?([^\t:|]+)(?:\t|: )")


def label_of(line: str) -> str:
    """Spelt for searching. A row nested in another has none, nor has one that starts with a figure."""
    match = _ARTICLE.match(line) or _ROW.match(_ASIDE.sub("", line))
    label = spell(match[match.lastindex or 0]) if match else ""
    return label if len(label) <= LONGEST and not re.search(r"\d", label) else ""


def labels_in(text: str) -> str:
    return "\n".join(dict.fromkeys(filter(None, map(label_of, text.split("\n")))))


def share_asked(label: str, ideas: Sequence[Idea]) -> float:
    """1 for the label 기본금리 if that is what is asked, but little for 만기후금리 if 금리 is."""
    if not label:
        return 0
    asked = sum(max(len(term) * (term in label) for term in idea.terms) for idea in ideas)
    return min(1, asked / len(label)) ** 2
