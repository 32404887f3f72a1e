import sys
from collections.abc import Collection
from importlib import import_module

from django.conf import settings

from agents.calls.profiles import default_profile
from agents.calls.providers import completer
from core.jobs.models import Lane
from core.jobs.worker import ChildProcess, Worker
from tutorproject.server.environment import PACKAGE_DIR


def worker_for(lanes: Collection[str] = Lane.values) -> Worker:
    """Heavy lanes get a process to themselves: this one if it has nothing else to do, or else a child."""
    light = {lane: threads for lane, threads in settings.JOB_THREADS.items() if lane in lanes}
    heavy = {lane: threads for lane, threads in settings.CHILD_JOB_THREADS.items() if lane in lanes}
    if not light:
        return _worker_class()(heavy)
    # Slow imports, made now rather than while the first class waits.
    completer(default_profile().provider)
    if Lane.MODEL in light:
        import_module("langgraph.graph")
    command = [sys.executable, "-m", "tutorproject", "run_child_worker"]
    child = ChildProcess(heavy, command, folder=PACKAGE_DIR.parent) if heavy else None
    return _worker_class()(light, child=child)


def _worker_class() -> type[Worker]:
    if not settings.REDIS_URL:
        return Worker
    from core.jobs.celery_worker import CeleryWorker  # Celery is an optional extra.

    return CeleryWorker
