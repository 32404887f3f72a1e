"""Parametric questions for the starter curriculum. Importing a strand's module registers its generators."""

import hashlib
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from random import Random

from knowledge.generators.base import GENERATORS, Problem, both
from knowledge.generators.korean import fix_particles
from knowledge.items.mistakes import KnownMistake, is_same_answer
from knowledge.models import AnswerForm, Item, ItemKind

__all__ = ["GENERATORS", "draft_item"]

for module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(module.name)


def draft_item(slug: str, seed: int | str) -> Item:
    """An unsaved item with no concept. The same slug and seed give the same item."""
    problem = GENERATORS[slug](Random(f"{slug}:{seed}"))
    answer = str(problem.answer)
    if problem.choices:
        kind = ItemKind.CHOICE
    elif "/" in answer or problem.form == AnswerForm.SIMPLEST:
        kind = ItemKind.FRACTION
    else:
        kind = ItemKind.NUMBER
    item = Item(generator=slug, kind=kind, answer=answer, form=problem.form, column=problem.column)
    wording = {
        "question": [problem.question],
        "solution": [problem.solution],
        "unit": [problem.unit],
        "choices": problem.choices,
        "hints": problem.hints,
    }
    for field, lines in wording.items():
        setattr(item, field, fix_particles("\n".join(both(line)[0] for line in lines)))
        setattr(item, f"{field}_en", "\n".join(both(line)[1] for line in lines))
    if problem.figure:
        item.figure, item.figure_en = problem.figure.svg("ko"), problem.figure.svg("en")
    if problem.figure or problem.choices:
        item.variant = hashlib.sha256((item.figure + item.choices).encode()).hexdigest()[:16]
    item.mistakes = [mistake._asdict() for mistake in _telling_mistakes(problem, item)]
    return item


def _telling_mistakes(problem: Problem, item: Item) -> Iterator[KnownMistake]:
    """With some numbers a mistake gives the right answer, or another mistake's, and so shows nothing."""
    taken = [item.answer]
    for mistake, given in problem.mistakes:
        answer = str(given)
        if answer.startswith("-") or any(is_same_answer(item, each, answer) for each in taken):
            continue
        taken.append(answer)
        reply, reply_en = both(mistake.reply)
        yield KnownMistake(mistake.key, answer, *both(mistake.name), fix_particles(reply), reply_en)
