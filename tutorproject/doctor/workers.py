"""Whether jobs get done."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from core.jobs import Lane, live_queues
from core.jobs.queue import open_jobs
from tutorproject.doctor.findings import Finding, Status

LONG_WAIT = timedelta(minutes=2)


def workers() -> Finding:
    queues = live_queues()
    if idle := [queue for queue, is_live in queues.items() if not is_live]:
        summary = _("Some background work has no worker, so answers or updates will wait.")
        if settings.REDIS_URL:
            fix = _("Run tutorgate worker --queues %(queues)s, with the server's TUTORGATE_HOME.")
            return Finding(Status.FAILED, summary, fix % {"queues": ",".join(idle)})
        if settings.LISTENING_ON:
            return Finding(Status.FAILED, summary, _("Restart the server, and read its log."))
        # Checking before starting the server is the usual order, so this is no failure.
        return Finding(Status.WARNING, _("No server is running."), _("Run tutorgate serve."))

    # Imports and training take their turns, however long.
    late = open_jobs().exclude(lane=Lane.HEAVY).filter(not_before__lt=timezone.now() - LONG_WAIT)
    if count := late.count():
        summary = _("Jobs that have waited for over two minutes: %(count)d.") % {"count": count}
        fix = _("Look at Jobs in the admin. If they do not move, restart the server or add a worker.")
        return Finding(Status.WARNING, summary, fix)
    return Finding(Status.OK, _("Workers are taking jobs."), detail=", ".join(queues))
