from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.contrib.contenttypes.prefetch import GenericPrefetch
from django.db.models import Q, QuerySet, Subquery
from django.utils import timezone

from classroom.models import Alert, Classroom, ErasedDraft, Learner, LessonRun, PromptVersion, Screened, Team
from classroom.safety.redactable import flagged
from core.language import Role

SUPPORT_SHOWN_FOR = timedelta(minutes=20)


def screened_models() -> dict[str, type[Screened]]:
    """Every app's tables of screened text, by their rows' `kind`."""
    return {str(model._meta.model_name): model for model in apps.get_models() if issubclass(model, Screened)}


def unscreened_is_withheld() -> bool:
    """Whether exports and coders skip unscreened text. Not if the school has switched the model off."""
    return settings.READING_MODELS[Role.SCREENING].is_on


def awaits_screening() -> Q:
    return Q(is_unscreened=True) if unscreened_is_withheld() else Q(pk__in=[])


def flagged_texts(classroom: Classroom) -> list[Screened]:
    """Includes texts whose flags were marked mistaken. Leaves out erased ones and those with an alert."""
    rows: list[Any] = []
    for model in screened_models().values():
        alerted = classroom.alerts.filter(source_type=ContentType.objects.get_for_model(model))
        here = model._default_manager.filter(**{model.classroom_path: classroom}, redacted_at=None)
        rows += here.filter(flagged() | Q(mistaken_flags__0__isnull=False)).exclude(
            pk__in=alerted.values("source_id")
        )
    return rows


def alerts_in(classroom: Classroom) -> QuerySet[Alert]:
    prompts = PromptVersion.objects.select_related("submission__run__lesson", "submission__run__classroom")
    alerts = Alert.objects.filter(classroom=classroom).select_related("team", "learner")
    return alerts.prefetch_related(GenericPrefetch("source", [prompts]))


def alerts_about(row: Screened) -> QuerySet[Alert]:
    return Alert.objects.filter(source_type=ContentType.objects.get_for_model(row), source_id=row.pk)


def unseen_alerts(classroom: Classroom) -> QuerySet[Alert]:
    return alerts_in(classroom).filter(seen_at=None).order_by("pk")


def teams_that_called_for_help(run: LessonRun) -> set[int]:
    """Since the lesson first opened, on any page. Seeing or erasing a call leaves it standing."""
    opened_at = run.of_all_versions().order_by("opened_at").values("opened_at")[:1]
    alerts = Alert.objects.filter(
        classroom=run.classroom_id, mistaken_at=None, created_at__gte=Subquery(opened_at)
    )
    return {team or solo for team, solo in alerts.values_list("team", "learner__solo_team")}


def is_offered_support(author: Team | Learner) -> bool:
    """Whether their page gives the helpline."""
    recent = timezone.now() - SUPPORT_SHOWN_FOR
    whose = {"team" if isinstance(author, Team) else "learner": author}
    return Alert.objects.filter(**whose, mistaken_at=None, created_at__gte=recent).exists()


def erased_drafts(classroom: Classroom) -> QuerySet[ErasedDraft, tuple[str, datetime]]:
    return ErasedDraft.objects.filter(classroom=classroom).values_list("key", "erased_at")
