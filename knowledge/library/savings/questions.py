"""Which section of an account's papers a question is about, however a child words it.

The reranker knows little of banks' terms, such as that breaking an account is 중도해지.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from django.conf import settings

from core.language import Reader, Role

# The nearest section counts only if it is this much nearer than the next, in cosine.
CLEAR_LEAD = 0.03


class Section(NamedTuple):
    words: str
    examples: list[str]
    fact: str = ""


def section_asked(vector: np.ndarray) -> Section | None:
    """From the question's embedding by the local model. Raises `Unavailable`."""
    sections = _embedded_sections(settings.READING_MODELS[Role.EMBEDDING].name)
    nearness = [float((examples @ vector).max()) for _section, examples in sections]
    second, best = np.argsort(nearness)[-2:]
    section = sections[best][0]
    return section if section.words and nearness[best] - nearness[second] >= CLEAR_LEAD else None


@cache
def _embedded_sections(_model: str) -> list[tuple[Section, np.ndarray]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    sections, reader = [Section(**table) for table in tables.values()], Reader(settings.READING_MODELS)
    return [(each, reader.embed([*each.examples, *filter(None, [each.words])])) for each in sections]
