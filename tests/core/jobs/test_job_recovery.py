import os
import threading
import time

import pytest
from django.db import OperationalError
from django.utils import timezone

from core.jobs import Lane, TryLater, enqueue, handler, live_queues, roster, run_due, runner
from core.jobs.models import Job
from core.jobs.queue import claim
from core.jobs.worker import Worker


@pytest.fixture(autouse=True)
def _own_handlers_and_roster(monkeypatch, settings, tmp_path):
    monkeypatch.setattr(runner, "_handlers", {})
    settings.TUTORGATE_HOME = tmp_path


def enrolled(lanes, *, quiet_for=0, is_alive=True):
    entry = roster.Entry()
    entry.report(lanes)
    os.utime(entry._card, (time.time() - quiet_for,) * 2)
    if not is_alive:
        entry._lock.release()  # As the system does when a process ends.
    return entry


def test_a_queue_is_live_while_a_worker_lives_and_reports():
    _entries = [
        enrolled(roster.QUEUES["answers"], quiet_for=5),
        enrolled(roster.QUEUES["model"], quiet_for=5, is_alive=False),
        enrolled(roster.QUEUES["tracing"], quiet_for=60),
    ]
    assert live_queues() == {"answers": True, "model": False, "tracing": False}


def test_every_lane_is_in_one_queue():
    assert sorted(lane for lanes in roster.QUEUES.values() for lane in lanes) == sorted(Lane)


def test_a_dead_workers_job_is_taken_over_and_a_busy_ones_is_not(committing_db):
    taken_over = threading.Event()
    handler("train")(lambda lease: (lease.finish(), taken_over.set()))
    busy, dead = enrolled([Lane.HEAVY], quiet_for=10), enrolled([Lane.HEAVY], quiet_for=10, is_alive=False)
    for entry in (busy, dead):
        enqueue("train", Lane.HEAVY, {})
        claim(Lane.HEAVY, holder=entry.name)
    worker = Worker({Lane.HEAVY: 2})
    worker.start()
    assert taken_over.wait(20)  # The lease itself would last longer.
    worker.stop()
    assert list(Job.objects.order_by("pk").values_list("status", "claims")) == [("running", 1), ("done", 2)]


def test_a_worker_that_was_held_up_does_not_run_its_own_job_twice(db):
    enqueue("work", Lane.MODEL, {})
    lease = claim(Lane.MODEL)
    Job.objects.update(not_before=timezone.now())
    assert claim(Lane.MODEL, busy_with=[lease]) is None


def test_crashes_and_a_lost_database_leave_a_job_its_tries(db):
    faults = [OperationalError(), OperationalError(), TryLater("busy"), TryLater("busy")]

    @handler("work")
    def work(lease):
        if faults:
            raise faults.pop(0)

    enqueue("work", Lane.MODEL, {})
    Job.objects.update(claims=3)
    while Job.objects.filter(status="queued").update(not_before=timezone.now()):
        run_due()
    assert Job.objects.values_list("status", "failures").get() == ("done", 2)
