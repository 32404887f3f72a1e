"""Durable jobs. An app's `jobs` module registers handlers; anyone enqueues them by name."""

from core.jobs.inline import finishing_jobs, run_here
from core.jobs.models import Lane
from core.jobs.queue import Lease, StaleLease, collect_open, collecting_jobs, enqueue
from core.jobs.roster import live_queues
from core.jobs.runner import TryLater, handler, run_due

__all__ = [
    "Lane",
    "Lease",
    "StaleLease",
    "TryLater",
    "collect_open",
    "collecting_jobs",
    "enqueue",
    "finishing_jobs",
    "handler",
    "live_queues",
    "run_due",
    "run_here",
]
