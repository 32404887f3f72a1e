from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.models import Delivery, PipelineTrace, TraceRating
from agents.observability import outbox
from classroom import events
from classroom.models import User
from core.errors import Conflict
from core.live import notify
from core.text.typed import accept_text


@transaction.atomic
def rate(trace: PipelineTrace, *, helpful: bool, comment: str = "", by: User) -> TraceRating:
    """Rating again replaces this teacher's earlier rating, here and in Langfuse."""
    comment = accept_text(comment, limit=TraceRating.COMMENT_LIMIT).strip()
    classroom = events.lock(trace.classroom)
    # A new comment would escape the erasure, and would cause the trace to be sent to Langfuse.
    if not PipelineTrace.objects.filter(pk=trace.pk, redacted_at=None).exists():
        raise Conflict(_("This was erased, so it can no longer be rated."))
    delivery = outbox.post()
    rating, _created = TraceRating.objects.update_or_create(
        trace=trace,
        teacher=by,
        defaults={"helpful": helpful, "comment": comment, "rated_at": timezone.now(), "delivery": delivery},
    )
    # A score needs its trace, which may be from before Langfuse was set up.
    PipelineTrace.objects.filter(pk=trace.pk, delivery=Delivery.LOCAL).update(delivery=delivery)
    notify(classroom.topic)
    return rating
