"""Time the recording of a class's traces without Langfuse, with a loopback one, and with one that hangs.

python benchmarks/trace_overhead.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import django

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.langfuse_server import KEYS, LangfuseServer

LEARNERS = 25
REPEATS = 5
EVIDENCE = [{"concept": f"개념 {number}", "attempts": 4, "p_know": 0.25} for number in range(20)]


def measure(langfuse: LangfuseServer) -> None:
    from django.conf import settings
    from django.core.management import call_command

    from agents import observability
    from classroom.models import School
    from classroom.people.actions.classrooms import create_classroom
    from core.jobs.worker import Worker

    call_command("migrate", verbosity=0)
    classroom = create_classroom("5-1", school=School.objects.create(name="School"), teachers=[])

    def class_seconds() -> tuple[float, float]:
        time.sleep(3)  # For the last round's sending to end.
        start, start_cpu = time.perf_counter(), time.thread_time()
        for _ in range(LEARNERS):
            with observability.trace("tutor_pipeline", classroom=classroom):
                for name in ("run_bkt", "diagnose", "recommend"):
                    with observability.step(name, input=EVIDENCE) as step:
                        step.output = EVIDENCE
        return time.perf_counter() - start, time.thread_time() - start_cpu

    def report(case: str) -> None:
        elapsed, cpu = map(median, zip(*(class_seconds() for _ in range(REPEATS)), strict=True))
        print(f"{case}: {elapsed:.2f} s for {LEARNERS} traces, {cpu:.2f} s of it on the processor")

    worker = Worker(settings.JOB_THREADS)
    worker.start()
    settings.LANGFUSE = dict.fromkeys(settings.LANGFUSE, "")
    report("No Langfuse (baseline)")
    settings.LANGFUSE = {"base_url": langfuse.url, **KEYS}
    report("Langfuse answering")
    time.sleep(5)
    print(f"  It received {sum(not span.parent_id for span in langfuse.spans)} of {LEARNERS * REPEATS}.")
    langfuse.answering.clear()
    report("Langfuse hanging")
    worker.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(
            TUTORGATE_HOME=home,
            TUTORGATE_IGNORE_ENV_FILES="1",
            DJANGO_SETTINGS_MODULE="tutorproject.settings",
        )
        django.setup()
        server = LangfuseServer()
        try:
            measure(server)
        finally:
            server.close()
