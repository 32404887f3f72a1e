"""The Celery app. Its one task wakes a worker to look in the job table, so a lost message loses nothing."""

import threading
from functools import cache
from queue import SimpleQueue

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError
from redis import RedisError

from core.jobs.queue import work_arrived
from core.scaled.outage import Outage

app = Celery("tutorgate", broker=settings.REDIS_URL, fixups=[])
app.conf.update(
    broker_connection_max_retries=None,
    broker_transport_options={
        "global_keyprefix": "tutorgate:celery:",
        "socket_timeout": 5,
        "socket_connect_timeout": 1,
        "max_retries": 0,
    },
    task_ignore_result=True,
    task_publish_retry=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)


@app.task(name="tutorgate.wake")
def wake() -> None:
    work_arrived.set()


def send(queue: str) -> None:
    """Returns at once, so that no request waits for Redis or fails with it."""
    _outbox().put(queue)


@cache
def _outbox() -> SimpleQueue[str]:
    outbox: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_deliver, args=[outbox], name="wake-ups", daemon=True).start()
    return outbox


def _deliver(outbox: SimpleQueue[str]) -> None:
    outage = Outage("workers find new jobs by looking")
    while True:
        queues = {outbox.get(), *(outbox.get() for _ in range(outbox.qsize()))}
        if outage.is_fresh:
            continue
        try:
            for queue in queues:
                wake.apply_async(queue=queue)
        except (KombuError, RedisError, OSError) as error:
            outage.note(error)
        else:
            outage.end()
