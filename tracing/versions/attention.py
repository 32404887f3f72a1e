"""What the admin's home page says about better versions."""

from collections.abc import Iterator

from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext as _

from classroom.models import User
from core.web.attention import Notice
from tracing.models import ModelChoice


def notices(user: User) -> Iterator[Notice]:
    """The offer is for a classroom's own teachers, or for an administrator where it has none."""
    offers = ModelChoice.objects.exclude(offered=None).exclude(levels_raised=0, levels_lowered=0)
    theirs = Q(classroom__teachers=user)
    if user.is_superuser:
        theirs |= Q(classroom__teachers=None)
    for choice in offers.filter(theirs).select_related("classroom").order_by("classroom"):
        text = _(
            "%(classroom)s: a more accurate way to work out mastery is ready. "
            "Levels that would go up: %(up)d. Down: %(down)d."
        ) % {"classroom": choice.classroom, "up": choice.levels_raised, "down": choice.levels_lowered}
        yield Notice(text, reverse("mastery:home", args=[choice.classroom_id]))
