"""BKT's estimates along a history that belongs to no stored learner."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.errors import Conflict
from core.tables import fold
from knowledge.models import Curriculum
from tracing.bkt import Answers, ClassicBKT, Trace
from tracing.bkt.levels import follow
from tracing.models import ModelVersion
from tracing.versions.histories import running_model, shipped_fingerprint
from tracing.versions.selectors import default_version, version_for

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
    version = named or ((version_for(classroom) or _pretrained(curriculum)) if classroom else automatic)
    if kind is None or (version and version.kind == kind):
        return version
    if kind == ModelVersion.Kind.CLASSIC:
        return automatic
    if kind == ModelVersion.Kind.PRETRAINED:
        return _pretrained(curriculum)
    ready = ModelVersion.objects.filter(curriculum=curriculum, kind=kind, status=ModelVersion.Status.READY)
    if newest := ready.order_by("pk").last():
        return newest
    raise Conflict(_("No transformer has been trained on this curriculum yet."))


def infer(steps: list[Step], version: ModelVersion | None) -> dict[str, Any]:
    learnt: dict[int | None, str] = (
        dict(version.parameters.values_list("concept", "skill")) if version and version.pk else {}
    )
    skills = [learnt.get(step.concept_id) or _unseen_skill(step) for step in steps]
    answers = Answers.from_columns(
        [0] * len(steps), skills, [step.correct for step in steps], [step.item for step in steps]
    )
    model = running_model(version) if version else ClassicBKT({})
    trace = model.trace(answers)
    estimates = zip(*(column.tolist() for column in trace), strict=True)
    tracks = dict(zip(skills, follow(answers, trace), strict=True))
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
        "mastery": [about(step) | tracks[skill]._asdict() for skill, step in first_steps.items()],
        "unknown_concepts": [step.label for step in first_steps.values() if step.concept_id is None],
    }


def _pretrained(curriculum: Curriculum | None) -> ModelVersion:
    """Unsaved if no classroom of the curriculum has used these weights, since inference writes nothing."""
    identity = {"kind": ModelVersion.Kind.PRETRAINED, "fingerprint": shipped_fingerprint()}
    return ModelVersion.objects.filter(curriculum=curriculum, **identity).first() or ModelVersion(**identity)


def _unseen_skill(step: Step) -> str:
    """No id starts with a line break, so this cannot be a name that the model has learnt."""
    return f"\n#{step.concept_id}" if step.concept_id else f"\n={fold(step.label)}"
