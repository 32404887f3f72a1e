import threading
from datetime import timedelta
from functools import partial

import pytest
from django.db import transaction
from django.utils import timezone

from core.jobs import Lane, StaleLease, TryLater, enqueue, handler, run_due, runner
from core.jobs.models import Job
from core.jobs.queue import claim
from core.jobs.worker import Worker
from tests.racing import race
from tests.waiting import until


@pytest.fixture(autouse=True)
def _own_handlers(db, monkeypatch):
    monkeypatch.setattr(runner, "_handlers", {})


def let_time_pass():
    Job.objects.update(not_before=timezone.now())


def test_a_job_exists_only_if_its_transaction_commits():
    with transaction.atomic():
        enqueue("work", Lane.MODEL, {})
        transaction.set_rollback(True)
    assert claim(Lane.MODEL) is None


def test_a_job_waits_for_its_time_and_its_lane():
    enqueue("work", Lane.MODEL, {}, not_before=timezone.now() + timedelta(minutes=1))
    assert claim(Lane.MODEL) is None
    let_time_pass()
    assert claim(Lane.HEAVY) is None
    assert claim(Lane.MODEL).name == "work"


def test_a_lapsed_lease_passes_on_and_cannot_finish():
    enqueue("work", Lane.MODEL, {})
    crashed = claim(Lane.MODEL)
    assert claim(Lane.MODEL) is None
    let_time_pass()
    successor = claim(Lane.MODEL)
    with pytest.raises(StaleLease):
        crashed.finish()
    successor.finish()
    assert Job.objects.get().status == "done"


def test_racing_workers_claim_each_job_once(committing_db):
    jobs = [enqueue("work", Lane.MODEL, {}).pk for _ in range(5)]
    leases = race(*[partial(claim, Lane.MODEL)] * 8)
    assert sorted(lease.job_id for lease in leases if lease) == jobs


def test_a_passing_fault_is_tried_three_times_and_then_reported():
    reported = []

    @handler("work", on_failure=lambda lease, error: reported.append(str(error)))
    def work(lease):
        raise TryLater("busy")

    enqueue("work", Lane.MODEL, {})
    for _ in range(3):
        assert (run_due(), run_due()) == (1, 0)
        let_time_pass()
    assert reported == ["busy"]
    assert Job.objects.get().status == "failed"


def test_a_job_that_keeps_killing_its_worker_is_given_up():
    handler("work")(lambda lease: pytest.fail("It ran again."))
    enqueue("work", Lane.MODEL, {})
    Job.objects.update(claims=runner.MAX_CLAIMS)
    run_due()
    assert Job.objects.get().status == "failed"


def test_a_full_lane_does_not_hold_up_another(committing_db):
    release, answered = threading.Event(), threading.Event()
    handler("train")(lambda lease: release.wait(20))
    handler("answer")(lambda lease: answered.set())
    for name, lane in [("train", Lane.HEAVY), ("train", Lane.HEAVY), ("answer", Lane.ANSWERS)]:
        enqueue(name, lane, {})
    worker = Worker({Lane.HEAVY: 1, Lane.ANSWERS: 1})
    worker.start()
    assert answered.wait(10)
    until(Job.objects.filter(name="train", status="running").exists)
    worker.stop()
    # One had started and is handed back; the other never got a thread.
    assert sorted(Job.objects.filter(name="train").values_list("status", "claims")) == [
        ("queued", 0),
        ("queued", 1),
    ]
    release.set()
    until(lambda: worker.idle_seconds)
