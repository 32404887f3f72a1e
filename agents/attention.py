from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from agents.caps import usage_today
from agents.observability.attention import notices as langfuse_notices
from agents.profiles import default_profile, profile_for, set_up_problem
from classroom.access import classrooms_of
from classroom.models import User
from core.attention import Notice


def notices(user: User) -> Iterator[Notice]:
    profile = default_profile()
    if profile.is_placeholder:
        yield Notice(_("No model is connected, so answers are placeholders. Set GENERATOR in the .env file."))
    elif problem := set_up_problem(profile, None):
        yield Notice(problem, urgent=True)

    yield from _daily_caps(user)
    yield from langfuse_notices(user)
    for classroom in classrooms_of(user).exclude(study=None):
        if problem := set_up_problem(profile_for(classroom), classroom):
            yield Notice(f"{classroom}: {problem}", reverse("desk:home", args=[classroom.pk]), urgent=True)


def _daily_caps(user: User) -> Iterator[Notice]:
    for classroom in classrooms_of(user):
        usage = usage_today(classroom)
        page = reverse("admin:classroom_classroom_change", args=[classroom.pk], fragment="daily_cap-group")
        if usage.refusal:
            yield Notice(f"{classroom}: {usage.refusal}", page, urgent=True)
        elif usage.is_near_cap:
            warning = _("The daily cap is nearly used up.")
            yield Notice(f"{classroom}: {warning} {usage}", page)
