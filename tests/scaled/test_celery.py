"""The Celery worker, in one process. Most tests turn its sweep off, since it would hide a fault."""

import threading
import time
from contextlib import ExitStack
from datetime import timedelta
from queue import SimpleQueue

import pytest
from celery import current_task
from celery.worker import state
from django.utils import timezone
from redis import Redis

from benchmarks.fault_drills.services import redis_in
from core.jobs import Lane, TryLater, broker, enqueue, handler, runner
from core.jobs.celery_worker import CeleryWorker
from core.jobs.models import Job
from core.jobs.queue import claim
from tests.waiting import until

pytestmark = pytest.mark.database


@pytest.fixture
def redis_server(redis_url, tmp_path):
    """One of the test's own, which it may crash and no other test's workers use."""
    server = redis_in(tmp_path)
    server.start()
    yield server
    server.crash()


@pytest.fixture
def redis(committing_db, redis_server, settings, tmp_path, monkeypatch):
    settings.REDIS_URL, settings.TUTORGATE_HOME = redis_server.url, tmp_path
    monkeypatch.setattr(runner, "_handlers", {})
    broker._outage.end()
    broker._sender.cache_clear()
    with Redis.from_url(redis_server.url) as client:
        yield client


@pytest.fixture
def release():
    """Set at the end of the test, for handlers that stay busy until then."""
    return threading.Event()


@pytest.fixture
def start_worker(redis, release, monkeypatch):
    with ExitStack() as workers:

        def start(threads_per_lane, *, sweeps=False):
            worker = CeleryWorker(threads_per_lane)
            if not sweeps:
                monkeypatch.setattr(worker, "_start_jobs", lambda lane: None)
            worker.start()
            workers.callback(worker.stop)
            until(lambda: all(each.consumer.connection for each in worker._celery.values()))
            return worker

        yield start
        release.set()
    state.should_terminate = True
    until(lambda: not any(thread.name.startswith("celery") for thread in threading.enumerate()))
    state.should_terminate = None


@pytest.fixture
def ran(redis):
    """For each run of the job "work": the Celery queue that brought it, if any, and the time."""
    runs = SimpleQueue()

    @handler("work")
    def work(lease):
        lease.finish()
        runs.put(
            (current_task.request.delivery_info["routing_key"] if current_task else None, timezone.now())
        )

    return runs


def waiting_in(redis, lane):
    return redis.llen(f"tutorgate:celery:{lane}")


def test_a_task_runs_each_job_on_its_lanes_queue_and_at_its_time(start_worker, ran):
    start_worker({Lane.GATE: 1, Lane.MODEL: 1})
    due = timezone.now() + timedelta(seconds=1)
    enqueue("work", Lane.GATE, {}, not_before=due)
    enqueue("work", Lane.MODEL, {})
    runs = dict(ran.get(timeout=20) for _ in range(2))
    assert set(runs) == {"gate", "model"}
    assert runs["gate"] >= due


def test_a_retry_is_sent_with_its_delay(start_worker):
    @handler("flaky")
    def flaky(lease):
        if not lease.failures:
            raise TryLater("busy", 0.2)

    start_worker({Lane.MODEL: 1})
    enqueue("flaky", Lane.MODEL, {})
    until(Job.objects.filter(status="done", claims=2).exists, 20)


def test_a_full_lane_leaves_its_backlog_in_redis_and_holds_up_no_other(start_worker, redis, ran, release):
    handler("train")(lambda lease: release.wait(60))
    worker = start_worker({Lane.HEAVY: 1, Lane.TRACING: 1}, sweeps=True)
    for _ in range(3):
        enqueue("train", Lane.HEAVY, {})
    until(Job.objects.filter(status="running").exists)
    enqueue("work", Lane.TRACING, {})
    assert ran.get(timeout=20)[0] == "tracing"
    backlog = waiting_in(redis, "heavy")
    time.sleep(1.5)  # Several sweeps find the other two overdue, and must not send them again.
    assert waiting_in(redis, "heavy") == backlog >= 2

    worker.stop()  # The one that had started is handed back.
    assert sorted(Job.objects.filter(name="train").values_list("status", "claims")) == [
        ("queued", 0),
        ("queued", 0),
        ("queued", 1),
    ]


def test_a_repeated_message_runs_nothing_twice(start_worker, ran):
    first, last = (Job.objects.create(name="work", lane=Lane.MODEL) for _ in range(2))
    for job in (first, first, last):
        broker.send(job.pk, "model", job.not_before)
    start_worker({Lane.MODEL: 1})
    until(Job.objects.filter(pk=last.pk, status="done").exists, 20)
    assert list(Job.objects.values_list("claims", flat=True)) == [1, 1]


def test_a_job_whose_message_was_lost_is_not_overtaken(start_worker, ran):
    lost = Job.objects.create(name="work", lane=Lane.MODEL, not_before=timezone.now() - timedelta(seconds=5))
    enqueue("work", Lane.MODEL, {})
    start_worker({Lane.MODEL: 1})
    ran.get(timeout=20)
    assert list(Job.objects.filter(status="done")) == [lost]


def test_the_sweep_sends_what_a_dead_worker_or_a_long_delay_left(start_worker, redis, ran):
    enqueue("work", Lane.MODEL, {}, not_before=timezone.now() + timedelta(days=1))
    enqueue("work", Lane.MODEL, {})
    assert until(lambda: waiting_in(redis, "model")) == 1
    claim(Lane.MODEL, holder="dead")
    redis.flushdb()
    start_worker({Lane.MODEL: 1}, sweeps=True)
    Job.objects.update(not_before=timezone.now())
    assert [ran.get(timeout=20)[0] for _ in range(2)] == ["model", "model"]


@pytest.mark.filterwarnings("ignore::celery.exceptions.CPendingDeprecationWarning")
def test_jobs_run_while_redis_is_down_and_celery_takes_over_again(start_worker, redis_server, ran, release):
    handler("train")(lambda lease: release.wait(60))
    start_worker({Lane.HEAVY: 1}, sweeps=True)
    enqueue("train", Lane.HEAVY, {})
    until(Job.objects.filter(status="running").exists)

    def queue_of_a_new_job():
        enqueue("work", Lane.HEAVY, {})
        return ran.get(timeout=20)[0]

    redis_server.crash()
    release.set()  # Its message is acknowledged during the outage, which must not cost the lane its thread.
    assert [queue_of_a_new_job() for _ in range(3)] == [None] * 3
    redis_server.start()
    until(lambda: queue_of_a_new_job() == "heavy", 30)
