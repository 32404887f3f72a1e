"""What the admin's home page says about consent."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from classroom.models import User
from core.attention import Notice
from research.consent.access import classrooms_kept_by


def notices(user: User) -> Iterator[Notice]:
    for classroom in classrooms_kept_by(user).filter(is_rehearsal=False):
        if count := classroom.learners.exclude(consents__study=classroom.study).count():
            text = _("%(classroom)s: learners whose consent is not yet recorded: %(count)d.")
            url = reverse("class-consent:grid", args=[classroom.pk])
            yield Notice(text % {"classroom": classroom, "count": count}, url)
