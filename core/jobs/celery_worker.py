"""The scaled mode's worker. Celery runs the jobs; leases and the roster are kept as in the embedded mode.

Each lane has a Celery queue and a Celery worker of its own, so that a slow lane cannot hold up another. They
share one process, and so its memory and its database pool.
"""

import logging
import threading
from collections.abc import Mapping
from datetime import timedelta

from celery.bootsteps import StartStopStep
from celery.worker import WorkController
from celery.worker.consumer import Consumer, Tasks
from django import db
from django.db.models import QuerySet
from django.utils import timezone
from kombu.asynchronous import set_event_loop

from core.jobs import broker, queue
from core.jobs.models import Job
from core.jobs.worker import POLL_SECONDS, ChildProcess, Worker

logger = logging.getLogger(__name__)

# A job that nobody has claimed this long after it was due may have lost its message.
OVERDUE = timedelta(seconds=0.5)
MOST_SENT_AGAIN = 200


def _overdue(lane: str) -> QuerySet[Job]:
    return (
        queue.due_jobs()
        .filter(lane=lane, not_before__lt=timezone.now() - OVERDUE)
        .order_by("not_before", "pk")
    )


class DropUnfinishedMessages(StartStopStep):
    """When Redis goes, Celery would try to put them back, fail, and dump them to a file. The rows suffice."""

    requires = (Tasks,)

    def start(self, parent: Consumer) -> None:
        parent.task_consumer.channel.do_restore = False


class CeleryWorker(Worker):
    def __init__(self, threads_per_lane: Mapping[str, int], *, child: ChildProcess | None = None) -> None:
        super().__init__(threads_per_lane, child=child)
        self._celery = {lane: self._celery_for(lane, threads) for lane, threads in threads_per_lane.items()}

    def _celery_for(self, lane: str, threads: int) -> WorkController:
        # Celery keeps a worker's queues on its app, and would give all workers one event loop.
        app = broker.make_app()
        set_event_loop(None)
        app.steps["consumer"].add(DropUnfinishedMessages)

        @app.task(name=broker.TASK, shared=False)
        def run_job(job_id: int, lane: str) -> None:
            self._claim_and_run(lane, job_id)

        app.set_default()  # Where every pool's threads look the task up.
        return app.WorkController(
            queues=[lane],
            pool_cls="threads",
            concurrency=threads,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )

    def start(self) -> None:
        def consume(celery: WorkController) -> None:
            try:
                celery.start()
            finally:  # Celery outlasts an outage, so this is a fault that only a restart will mend.
                self._stopping.set()

        for lane, celery in self._celery.items():
            threading.Thread(target=consume, args=[celery], name=f"celery {lane}", daemon=True).start()
        super().start()

    def _claim_and_run(self, lane: str, job_id: int | None = None) -> bool:
        """Whether there was a job to run. A repeated or outdated message finds none."""
        try:
            # Once jobs are overdue the oldest goes first, since its own message may have been lost.
            only = Job(pk=job_id) if job_id and not _overdue(lane).exists() else None
            lease = self._claim(lane, only=only)
        except db.Error as error:  # The sweep sends it again.
            logger.warning("A job of the %s lane could not be claimed: %s", lane, type(error).__name__)
            lease = None
        if lease:
            self._run(lease)
        db.connection.close()
        return lease is not None

    def _start_jobs(self, lane: str) -> None:
        """The periodic sweep, for what a lost message, a dead worker or a long delay has left in the table.

        It is no Celery beat task, because it must go on while Redis is down.
        """
        celery, due = self._celery[lane], queue.due_jobs().filter(lane=lane)
        if celery.consumer.connection:
            job_ids = list(_overdue(lane).values_list("pk", flat=True)[:MOST_SENT_AGAIN])
            if not job_ids or broker.send_again(job_ids, lane):
                return
        # No message can arrive. The lane's pool is given the work directly, so its limit still holds.
        for _ in range(min(self._free_threads(lane), due.count())):
            celery.pool.apply_async(self._run_from_table, [lane], callback=lambda _result: None)

    def _run_from_table(self, lane: str) -> None:
        while self._claim_and_run(lane):
            pass

    def _wait_for_work(self) -> None:
        db.connection.close()  # Back to the pool, for the jobs.
        self._stopping.wait(POLL_SECONDS)
