"""Questions of each concept, for a person to review. Nothing is stored."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.curricula.starter import starter_rows
from knowledge.generators import GENERATORS, draft_item
from knowledge.items.mistakes import mistakes_of
from knowledge.models import Concept, Curriculum, Item

SEEDS_PER_QUESTION = 20


def shipped_samples(count: int) -> Iterator[dict[str, Any]]:
    """Of the starter curriculum as it is shipped, which needs no database."""
    for row in starter_rows("concepts.csv"):
        yield from (_sample(row["id"], item) for item in _generated(row["generator"], count))


def stored_samples(name: str, count: int) -> Iterator[dict[str, Any]]:
    """Written items come before generated ones, as in practice."""
    if not (curriculum := Curriculum.objects.filter(name=name).first()):
        raise Refusal(_("No curriculum is named “%(name)s”.") % {"name": name})
    for concept in Concept.objects.filter(curriculum=curriculum).order_by("pk"):
        written = list(concept.items.filter(generator="", is_retired=False).order_by("pk")[:count])
        for item in written + _generated(concept.generator, count - len(written)):
            yield _sample(concept.code, item)


def _generated(slug: str, count: int) -> list[Item]:
    """All different, unless the generator has too few."""
    if slug not in GENERATORS:
        return []
    items: dict[tuple[str, str], Item] = {}
    for seed in range(SEEDS_PER_QUESTION * count):
        item = draft_item(slug, seed)
        items.setdefault((item.question, item.variant), item)
        if len(items) == count:
            break
    different = list(items.values())
    return [different[number % len(different)] for number in range(count)]


def _sample(code: str, item: Item) -> dict[str, Any]:
    choices = item.choices.splitlines()

    def in_words(answer: str) -> str:
        return choices[int(answer) - 1] if choices else answer

    return {
        "concept": code,
        "question": "\n".join(
            [item.question, *(f"{chr(ord('①') + at)} {c}" for at, c in enumerate(choices))]
        ),
        "answer": in_words(item.answer),
        "hints": item.hints.splitlines(),
        "mistakes": [{"answer": in_words(each.answer), "name": each.name} for each in mistakes_of(item)],
        "figure": item.figure or None,
    }
