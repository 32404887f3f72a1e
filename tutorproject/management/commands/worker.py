import os
import signal
import threading
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import OperationalError, connection

from core.jobs.roster import QUEUES
from core.processes.commands import ProductCommand, has_pending_migrations
from tutorproject.backups.replay import replay_journal
from tutorproject.server.reading_models import fetch_in_background
from tutorproject.server.workers import worker_for

# Library answers, and indexing.
READING_QUEUES = {"model", "tracing"}


class Command(ProductCommand):
    help = "Run jobs for the scaled mode, as a Celery worker."
    needs_database = False
    finishes_its_jobs = False
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--queues", default=",".join(QUEUES), help="separated by commas (default: %(default)s)"
        )

    def handle(self, *, queues: str, **options: Any) -> None:
        chosen = list(dict.fromkeys(queues.replace(",", " ").split()))
        if not chosen or not set(chosen) <= set(QUEUES):
            raise CommandError(f"--queues takes any of {', '.join(QUEUES)}, not {queues!r}.")
        if not settings.REDIS_URL:
            raise CommandError(
                "A worker needs DATABASE_URL and REDIS_URL. Without them, `serve` runs the jobs."
            )
        self._wait_for_database()
        for line in replay_journal().in_words():  # It may start before any `serve` has.
            self.warn(line)
        worker = worker_for([lane for queue in chosen for lane in QUEUES[queue]])
        connection.close()
        interrupted = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: interrupted.set())
        worker.start()
        if READING_QUEUES.intersection(chosen):  # It may be on a machine where no `serve` runs.
            fetch_in_background()
        self.stdout.write(f"TutorGate is working on: {', '.join(chosen)}.\nStop with Ctrl+C.")
        self.stdout.flush()
        while worker.is_running and not interrupted.is_set():
            time.sleep(0.2)
        worker.stop()
        if not interrupted.is_set():
            self.stderr.write("The worker stopped with an error; see the log.")
        os._exit(0 if interrupted.is_set() else 1)  # An orderly exit would wait for, or crash, a running job.

    def _wait_for_database(self) -> None:
        """`serve` migrates, so that there is one place that backs up first."""
        said = False
        while True:
            with suppress(OperationalError):
                if not has_pending_migrations():
                    return
            connection.close()
            if not said:
                self.warn("Waiting for the database to answer, and for `serve` to migrate it.")
                said = True
            time.sleep(1)
