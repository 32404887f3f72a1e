from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.caps import usages_today
from agents.calls.endpoints import endpoint_for
from agents.calls.profiles import default_profile, profile_for, set_up_trouble
from agents.calls.troubles import Trouble, how_to_connect, latest_word_from, trouble_with
from agents.models import ModelCall, ModelProfile, Outcome
from agents.observability.attention import notices as langfuse_notices
from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from core.web.attention import Notice

LONGEST_DAY = timedelta(hours=26)


def notices(user: User) -> Iterator[Notice]:
    profile = default_profile()
    page = reverse("model-connection") if user.is_superuser else ""
    if profile.is_placeholder:
        cause = _("No model is connected, so answers are placeholders.")
        lack = Trouble(cause, how_to_connect(), _("Ask your administrator to connect one."))
        yield Notice(lack.told(to_administrator=user.is_superuser), page)
    elif trouble := trouble_now(profile):
        yield Notice(trouble.told(to_administrator=user.is_superuser), page, urgent=True)

    yield from _daily_caps(user)
    yield from langfuse_notices(user)
    # Only classrooms that the user teaches. For the others, an administrator gets one notice per study.
    in_studies = Classroom.objects.filter(teachers=user).exclude(study=None)
    one_of_each = {classroom.study_id: classroom for classroom in in_studies}
    troubles = {study: trouble_now(profile_for(room), study) for study, room in one_of_each.items()}
    for classroom in in_studies:
        if trouble := troubles[classroom.study_id]:
            text = f"{classroom}: {trouble.told(to_administrator=user.is_superuser)}"
            yield Notice(text, page or reverse("desk:home", args=[classroom.pk]), urgent=True)


def trouble_now(profile: ModelProfile, study_id: int | None = None) -> Trouble | None:
    """What is wrong with the set-up or, failing that, with the latest call."""
    endpoint = endpoint_for(profile.provider, study_id)
    if (trouble := set_up_trouble(profile, study_id, endpoint)) or profile.is_placeholder:
        return trouble
    call = latest_word_from(endpoint, profile.model_id)
    return trouble_with(call, endpoint) if call and call.outcome != Outcome.OK else None


def _daily_caps(user: User) -> Iterator[Notice]:
    # Only a classroom with a recent call, or with its own cap (which may be zero), can be at its cap.
    lately = ModelCall.objects.filter(classroom=OuterRef("pk"), created_at__gte=timezone.now() - LONGEST_DAY)
    watched = classrooms_of(user).filter(Exists(lately) | Q(daily_cap__isnull=False))
    for classroom, usage in usages_today(list(watched)).items():
        page = reverse("admin:classroom_classroom_change", args=[classroom.pk], fragment="daily_cap-group")
        if usage.refusal:
            yield Notice(f"{classroom}: {usage.refusal}", page, urgent=True)
        elif usage.is_near_cap:
            warning = _("The daily cap is nearly used up.")
            yield Notice(f"{classroom}: {warning} {usage}", page)
