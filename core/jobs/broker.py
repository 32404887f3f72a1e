"""Sending jobs to Celery in the scaled mode. A message holds only a job's id, so losing one loses no work."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cache, partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import timezone

from core.processes.redis_outage import Outage

# Celery is an optional extra and slow to import, so the functions that use it import it.
if TYPE_CHECKING:
    from celery import Celery

TASK = "tutorgate.run_job"
# Celery holds a delayed task in a worker's memory. A job that waits longer is sent by the sweep, once due.
LONGEST_COUNTDOWN = timedelta(minutes=1)

_outage = Outage("workers take jobs straight from the database")


def make_app() -> "Celery":
    from celery import Celery

    app = Celery("tutorgate", broker=settings.REDIS_URL, fixups=[], set_as_current=False)
    app.conf.update(
        broker_channel_error_retry=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "global_keyprefix": "tutorgate:celery:",
            "socket_timeout": 1,
            "socket_connect_timeout": 1,
            "max_retries": 0,
            "health_check_interval": 2,
            # Acknowledge in memory. In Redis, an acknowledgement that failed would cost the lane a thread
            # for good, and the visibility timeout would deliver a long training again.
            "ack_emulation": False,
        },
        task_ignore_result=True,
        task_publish_retry=False,
        # A worker takes a message only when it has a free thread, and leaves the rest to other workers.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
    )
    return app


def send(job_id: int, lane: str, due: datetime) -> None:
    """Returns at once, so that no request waits for Redis or fails with it."""
    if due - timezone.now() <= LONGEST_COUNTDOWN:
        _outbox().put((job_id, lane, due))


def send_again(job_ids: Sequence[int], lane: str) -> bool:
    """Send overdue jobs, unless their lane's queue has a backlog that explains the wait.

    Returns False if Redis cannot be reached.
    """

    def publish() -> None:
        with _sender().connection_or_acquire() as connection:
            backlog = connection.default_channel.queue_declare(lane).message_count
        for job_id in [] if backlog else job_ids:
            _publish(job_id, lane)

    return _try_redis(publish)


@cache
def _outbox() -> SimpleQueue[tuple[int, str, datetime]]:
    outbox: SimpleQueue[tuple[int, str, datetime]] = SimpleQueue()

    def deliver() -> None:
        while True:
            _try_redis(partial(_publish, *outbox.get()))

    threading.Thread(target=deliver, name="job messages", daemon=True).start()
    return outbox


def _publish(job_id: int, lane: str, due: datetime | None = None) -> None:
    eta = due if due and due > timezone.now() else None
    _sender().send_task(TASK, [job_id, lane], queue=lane, eta=eta)


def _try_redis(publish: Callable[[], None]) -> bool:
    from kombu.exceptions import KombuError
    from redis import RedisError

    if _outage.is_fresh:
        return False
    try:
        publish()
    except (KombuError, RedisError, OSError) as error:
        _outage.note(error)
        return False
    _outage.end()
    return True


@cache
def _sender() -> "Celery":
    return make_app()
