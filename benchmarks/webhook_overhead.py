"""What webhooks add to the writing of an event.

    python benchmarks/webhook_overhead.py

Runs on a temporary SQLite database and sends nothing. The baseline leaves the webhooks' step out.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import django

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

EVENTS = 500


def measure() -> None:
    from django.core.management import call_command
    from django.db import transaction

    from classroom import events
    from classroom.integrations.models import Webhook
    from classroom.integrations.webhooks.actions import create_deliveries
    from classroom.people.actions.classrooms import create_classroom

    call_command("migrate", verbosity=0)
    classroom = create_classroom("5-1")
    Webhook.objects.create(name="unused", all_classrooms=True, all_kinds=True)
    times: dict[str, list[float]] = {"baseline": [], "no webhook on": [], "one webhook on": []}
    with transaction.atomic():
        for _ in range(EVENTS):
            for case, taken in times.items():  # In turn, so that a busy moment slows all alike.
                Webhook.objects.update(is_active=case == "one webhook on")
                events.create_deliveries = (lambda _event: None) if case == "baseline" else create_deliveries
                started = time.perf_counter()
                events.record(classroom, events.Kind.SCREENS_PAUSED, None)
                taken.append(time.perf_counter() - started)
    for case, taken in times.items():
        print(f"{case}: {median(taken) * 1000:.2f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            TUTORGATE_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="tutorproject.settings"
        )
        django.setup()
        measure()
