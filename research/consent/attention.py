"""What the admin's home page says about consent."""

from collections.abc import Iterator

from django.db.models import Count, Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _

from classroom.models import Learner, User
from core.web.attention import Notice
from research.consent.access import classrooms_kept_by
from research.consent.models import Consent


def notices(user: User) -> Iterator[Notice]:
    kept = classrooms_kept_by(user).filter(is_rehearsal=False)
    recorded = Consent.objects.filter(learner=OuterRef("pk"), study=OuterRef("classroom__study"))
    undecided = Learner.objects.filter(~Exists(recorded), classroom__in=kept)
    counts = dict(undecided.values_list("classroom").annotate(Count("pk")).order_by())
    for classroom in kept:
        if count := counts.get(classroom.pk):
            text = _("%(classroom)s: learners whose consent is not yet recorded: %(count)d.")
            url = reverse("class-consent:grid", args=[classroom.pk])
            yield Notice(text % {"classroom": classroom, "count": count}, url)
