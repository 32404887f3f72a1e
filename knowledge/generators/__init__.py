"""Parametric questions for the starter curriculum. Importing a strand's module registers its generators."""

from random import Random

from knowledge.generators import data, decimals, fractions, geometry, measures, relations, whole_numbers  # noqa: F401
from knowledge.generators.base import GENERATORS, both
from knowledge.generators.korean import fix_particles
from knowledge.models import AnswerForm, Item, ItemKind

__all__ = ["GENERATORS", "draft_item"]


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
    choices = [both(choice) for choice in problem.choices]
    question, solution, unit = both(problem.question), both(problem.solution), both(problem.unit)
    return Item(
        generator=slug,
        kind=kind,
        answer=answer,
        form=problem.form,
        question=fix_particles(question[0]),
        question_en=question[1],
        solution=fix_particles(solution[0]),
        solution_en=solution[1],
        unit=unit[0],
        unit_en=unit[1],
        choices="\n".join(korean for korean, _english in choices),
        choices_en="\n".join(english for _korean, english in choices),
    )
