from collections.abc import Iterator

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from agents.models import Delivery
from agents.observability import outbox
from classroom.models import User
from core.web.attention import Notice


def notices(user: User) -> Iterator[Notice]:
    if not outbox.is_configured():
        if user.is_superuser and any(settings.LANGFUSE.values()):
            yield Notice(outbox.how_to_configure())
        return

    outbox.queue_sync()
    traces = reverse("admin:agents_pipelinetrace_changelist")
    if problem := outbox.problem():
        comfort = _("Feedback works as usual. Traces and ratings are kept here and sent later.")
        yield Notice(f"{problem.label} {comfort}", traces)
    if user.is_superuser and (refused := outbox.count(Delivery.REFUSED)):
        text = _("Langfuse refused some traces or ratings (%(count)d). They can be sent again from the list.")
        yield Notice(text % {"count": refused}, traces)
