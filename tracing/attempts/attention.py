"""What the admin's home page says about answers and mastery."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.models import User
from classroom.people.access import within_classrooms
from core.web.attention import Notice
from tracing.attempts.actions.batches import ABANDONED_AFTER
from tracing.models import ImportBatch

Status = ImportBatch.Status
RECENT = timedelta(days=7)


def notices(user: User) -> Iterator[Notice]:
    """Each classroom's latest import, if it failed or has stalled."""
    now = timezone.now()
    later = ImportBatch.objects.filter(classroom=OuterRef("classroom"), pk__gt=OuterRef("pk"))
    batches = ImportBatch.objects.filter(~Exists(later), touched_at__gt=now - RECENT).exclude(
        status__in=[Status.COMPLETE, Status.UNDONE]
    )
    for batch in (
        within_classrooms(batches, "classroom", user).select_related("classroom").defer("queued_rows")
    ):
        if batch.status == Status.FAILED:
            text = _("%(classroom)s: the answers in “%(file)s” were not imported.")
        elif batch.touched_at < now - ABANDONED_AFTER:
            text = _(
                "%(classroom)s: the import of “%(file)s” has not finished, so its answers do not count yet."
            )
        else:
            continue
        url = reverse("admin:tracing_importbatch_change", args=[batch.pk])
        yield Notice(text % {"classroom": batch.classroom, "file": batch.file_name}, url)
