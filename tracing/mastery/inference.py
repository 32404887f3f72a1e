"""BKT's estimates along a history that belongs to no stored learner."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.errors import Conflict
from core.tables import fold
from knowledge.models import Curriculum
from tracing.bkt import Answers, ClassicBKT, Trace
from tracing.models import ModelVersion
from tracing.versions.histories import running_model
from tracing.versions.selectors import chosen_version, default_version

MAX_STEPS = 2000


class Step(NamedTuple):
    label: str  # What the caller calls the concept.
    concept_id: int | None
    correct: bool
    item: str


def version_to_run(
    curriculum: Curriculum | None, classroom: Classroom | None, named: ModelVersion | None, kind: str | None
) -> ModelVersion | None:
    """None stands for classic BKT's defaults."""
    if named and named.status != ModelVersion.Status.READY:
        raise Conflict(_("%(version)s has not finished training.") % {"version": named})
    automatic = default_version(curriculum) if curriculum else None
    version = named or (chosen_version(classroom) if classroom else None) or automatic
    if kind is None or (version and version.kind == kind):
        return version
    if kind == ModelVersion.Kind.CLASSIC:
        return automatic
    ready = ModelVersion.objects.filter(curriculum=curriculum, kind=kind, status=ModelVersion.Status.READY)
    if newest := ready.order_by("pk").last():
        return newest
    raise Conflict(_("No transformer has been trained on this curriculum yet."))


def infer(steps: list[Step], version: ModelVersion | None) -> dict[str, Any]:
    """Runs the model, so only the tracing worker may call it with a version that `needs_worker`."""
    learnt: dict[int | None, str] = (
        dict(version.parameters.values_list("concept", "skill")) if version else {}
    )
    skills = [learnt.get(step.concept_id) or _unseen_skill(step) for step in steps]
    answers = Answers.from_columns(
        [0] * len(steps), skills, [step.correct for step in steps], [step.item for step in steps]
    )
    model = running_model(version) if version else ClassicBKT({})
    estimates = zip(*(column.tolist() for column in model.trace(answers)), strict=True)
    beliefs = model.beliefs(answers)
    first_steps: dict[str, Step] = {}
    for skill, step in zip(skills, steps, strict=True):
        first_steps.setdefault(skill, step)

    def about(step: Step) -> dict[str, Any]:
        return {"concept": step.label, "concept_id": step.concept_id, "is_fitted": step.concept_id in learnt}

    return {
        "model": version.kind if version else ModelVersion.Kind.CLASSIC.value,
        "model_version": version.pk if version else None,
        "steps": [
            {**about(step), "correct": step.correct, **Trace(*values)._asdict()}
            for step, values in zip(steps, estimates, strict=True)
        ],
        "mastery": [about(step) | beliefs[0, skill]._asdict() for skill, step in first_steps.items()],
        "unknown_concepts": [step.label for step in first_steps.values() if step.concept_id is None],
    }


def _unseen_skill(step: Step) -> str:
    """No id starts with a line break, so this cannot be a name that the model has learnt."""
    return f"\n#{step.concept_id}" if step.concept_id else f"\n={fold(step.label)}"
