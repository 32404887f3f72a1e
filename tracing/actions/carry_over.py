"""A classroom's answers follow it to another curriculum."""

from typing import Any

from classroom import events
from classroom.models import Classroom, User
from knowledge.actions import carry_concepts
from knowledge.models import Concept, Curriculum
from tracing.actions.versions import request_refresh
from tracing.events import Kind
from tracing.live import notify_learners
from tracing.models import Mastery, ModelChoice


def carry_attempts_over(
    classroom: Classroom, previous: Curriculum, curriculum: Curriculum, by: User | None, **_signal: Any
) -> None:
    """Attempts move at once, so that the next import finds its duplicates. Fitting is left to jobs."""
    attempts = classroom.attempts.counted()
    answered = Concept.objects.filter(pk__in=attempts.values("concept")).exclude(curriculum=curriculum)
    carried = carry_concepts(classroom, answered.order_by("code"))
    moved = sum(attempts.filter(concept=old).update(concept=new) for old, new in carried.items())
    events.record(
        classroom,
        Kind.CURRICULUM_CHANGED,
        by,
        previous=previous.pk,
        curriculum=curriculum.pk,
        attempts=moved,
        concepts=[list(pair) for pair in carried.items()],
    )
    ModelChoice.objects.filter(classroom=classroom).exclude(version__curriculum=curriculum).delete()
    if moved:
        Mastery.objects.filter(learner__classroom=classroom).delete()
        for changed in (curriculum, previous):
            request_refresh(changed)
        notify_learners(classroom)
