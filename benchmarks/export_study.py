"""Time and memory of exporting a simulated year of eight classrooms, and how long a lesson must wait for it.

    python benchmarks/export_study.py

Runs on a temporary SQLite database. The baselines are the same command on an empty study, and the same writer
with no export running.
"""

import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import django
from import_attempts import MANAGE, describe_waits

if TYPE_CHECKING:
    from classroom.models import Classroom, User

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

CLASSROOMS, LEARNERS, LESSONS, ATTEMPTS_EACH = 8, 25, 10, 400
PROMPT = "5학년 친구들이 급식을 남기지 않도록 복도에 붙일 포스터 문구를 만들어 줘. " * 3


def simulate() -> None:
    from django.db import transaction

    from classroom.models import Study, User
    from classroom.people.actions.classrooms import add_learners, create_classroom, move_learner
    from research.consent.actions.decisions import record_consent

    Study.objects.create(name="empty")
    study, teacher = Study.objects.create(name="year"), User.objects.create_user("teacher", is_staff=True)
    for number in range(CLASSROOMS):
        arm = "control" if number % 2 else "treatment"
        with transaction.atomic():
            classroom = create_classroom(f"5-{number}", study=study, condition=arm, grace_seconds=0)
            add_learners(classroom, LEARNERS, by=teacher)
            teams = list(classroom.teams.all())
            for position, learner in enumerate(classroom.learners.all()):
                move_learner(learner, teams[position % len(teams)], by=teacher)
                record_consent(learner, "given" if position else "declined", by=teacher)
            teach(classroom, teacher)
            practise(classroom)


def teach(classroom: "Classroom", teacher: "User") -> None:
    """Through the real actions. With no model configured, the answers are placeholders."""
    from classroom.gate.actions.prompts import submit_prompt
    from classroom.gate.actions.reviews import review_prompt
    from classroom.lessons.actions.runs import close_lesson, open_lesson
    from classroom.models import Course
    from core.jobs import run_due

    course = Course.objects.create(title_ko="모의")
    for number in range(1, LESSONS + 1):
        lesson = course.lessons.create(
            number=number, title_ko="모의", task_ko="모의", tags=[["대상", "Audience"]]
        )
        run = open_lesson(classroom, lesson, by=teacher)
        for team in classroom.teams.all():
            if classroom.allows_returns:
                first = submit_prompt(team, run, PROMPT)
                review_prompt(
                    first, "return", by=teacher, tags=["대상"], reason="읽는 사람이 헷갈릴 것 같아요."
                )
                run_due()
            review_prompt(submit_prompt(team, run, f"{PROMPT} 짧게."), "pass", by=teacher)
        run_due()
        close_lesson(classroom, by=teacher)


def practise(classroom: "Classroom") -> None:
    """Written in bulk, each attempt with the event that practice would have logged."""
    from classroom.models import Event
    from knowledge.curricula.selectors import curriculum_of
    from tracing.attempts.events import Kind
    from tracing.models import Attempt

    chance, last = random.Random(classroom.pk), classroom.events.latest("serial")
    concepts = [
        curriculum_of(classroom).concepts.get_or_create(code=f"c{n}", name=f"개념 {n}")[0] for n in range(40)
    ]
    attempts = Attempt.objects.bulk_create(
        Attempt(
            classroom=classroom,
            sequence=sequence,
            learner=learner,
            concept=chance.choice(concepts),
            correct=chance.random() < 0.7,
            answered_at=last.created_at,
        )
        for sequence, learner in enumerate(list(classroom.learners.all()) * ATTEMPTS_EACH)
    )
    events = []
    for attempt in attempts:
        last = Event(
            classroom=classroom,
            serial=last.serial + 1,
            kind=Kind.ATTEMPT_RECORDED.value,
            actor=f"learner:{attempt.learner_id}",
            data={"attempt": attempt.pk, "learner": attempt.learner_id, "concept": attempt.concept_id},
            created_at=last.created_at,
            previous_hash=last.hash,
        )
        last.hash = last.compute_hash()
        events.append(last)
    Event.objects.bulk_create(events)


def measure(label: str, database: Path, *arguments: str) -> None:
    started, finished = time.perf_counter(), threading.Event()
    with subprocess.Popen([*MANAGE, *arguments]) as process, ThreadPoolExecutor() as pool:
        waits = pool.submit(describe_waits, database, lambda: not finished.is_set())
        usage = os.wait4(process.pid, 0)[2]
        finished.set()
    seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} s, {cpu:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB; {waits.result()}")


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            TUTORGATE_HOME=home,
            READING_MODELS="off",
            TUTORGATE_IGNORE_ENV_FILES="1",
            DATABASE_URL="",
            GENERATOR="null",
            DJANGO_SETTINGS_MODULE="tutorproject.settings",
        )
        subprocess.run([*MANAGE, "migrate", "--verbosity", "0"], check=True)
        django.setup()
        simulate()
        database, archive, until = (
            Path(home) / "tutorgate.sqlite3",
            Path(home) / "study.zip",
            time.monotonic() + 2,
        )
        print("no export:", describe_waits(database, lambda: time.monotonic() < until))
        for study in ("empty", "year"):
            measure(study, database, "export_study", "--study", study, str(archive))
        print(f"archive: {archive.stat().st_size / 1e6:.0f} MB")
        measure("verify_events", database, "verify_events", "--against", str(archive))


if __name__ == "__main__":
    main()
