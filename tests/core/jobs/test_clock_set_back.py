"""A job waits as long as it was asked to, whatever happens to the clock meanwhile."""

import os
import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import Classroom
from core.jobs import Lane, enqueue, handler, roster, run_due, run_here, runner
from core.jobs.queue import LEASE_TIME, claim
from core.jobs.worker import Worker

HOUR = timedelta(hours=1)


@pytest.fixture
def turn_clock(monkeypatch, settings, tmp_path):
    settings.TUTORGATE_HOME = tmp_path
    monkeypatch.setattr(runner, "_handlers", dict(runner._handlers))

    def turn(by):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + by)

    return turn


def test_a_decision_takes_effect_after_its_grace_and_no_sooner(classroom, team, run, teacher, turn_clock):
    prompt = submit_prompt(team, run, "잔반을 줄이는 방법을 알려 줘")
    Classroom.objects.update(grace_seconds=30)
    classroom.grace_seconds = 30
    review_prompt(prompt, "block", by=teacher)

    for turn, status in [(-HOUR, "pending"), (timedelta(seconds=30), "blocked")]:
        turn_clock(turn)
        run_due()
        prompt.refresh_from_db()
        assert prompt.status == status


def test_a_crashed_jobs_lease_still_lapses(db, turn_clock):
    handler("work")(lambda lease: None)
    enqueue("work", Lane.MODEL, {})
    turn_clock(5 * HOUR)  # So the job is older than the jump.
    claim(Lane.MODEL)
    turn_clock(-HOUR)
    assert run_due() == 0
    turn_clock(LEASE_TIME)
    assert run_due() == 1


def test_a_worker_and_a_command_both_notice(committing_db, turn_clock):
    ran, ticks = threading.Semaphore(0), iter(range(3))
    handler("work")(lambda lease: (lease.finish(), ran.release()))
    enqueue("work", Lane.MODEL, {})
    turn_clock(-HOUR)
    worker = Worker({Lane.MODEL: 1})
    worker.start()
    has_run = ran.acquire(timeout=10)
    worker.stop()
    assert has_run

    job = enqueue("work", Lane.MODEL, {})
    turn_clock(-HOUR)
    run_here(job, on_tick=lambda: next(ticks))
    assert ran.acquire(blocking=False)


def test_a_dead_worker_is_known_by_its_lock(turn_clock):
    entry = roster.Entry()
    entry.report(Lane.values)
    os.utime(entry._card, (time.time() + 3600,) * 2)
    entry._lock.release()
    assert entry.has_died()
