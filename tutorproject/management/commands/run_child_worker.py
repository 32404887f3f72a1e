import os
import signal
import sys
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from core.processes.priority import lower_priority
from tutorproject.server.workers import worker_for

# Longer than a lesson, so that a class does not wait twice for PyTorch to load.
IDLE_SECONDS = 60 * 60


class Command(BaseCommand):
    help = "Run the heavy lanes for `serve` or `worker`, which start this by themselves."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to act on.
        lower_priority()
        orphaned = threading.Event()

        def watch_parent() -> None:
            os.read(sys.stdin.fileno(), 1)
            orphaned.set()

        threading.Thread(target=watch_parent, daemon=True).start()
        worker = worker_for(settings.CHILD_JOB_THREADS)
        worker.start()
        while not orphaned.wait(1) and worker.is_running and worker.idle_seconds < IDLE_SECONDS:
            pass
        worker.stop()
        os._exit(0)  # An orderly exit would wait for, or crash, a training thread.
