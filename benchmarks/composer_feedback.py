"""How long the composer takes to write a whole class's feedback.

    python benchmarks/composer_feedback.py [CONCEPTS_ANSWERED]

Runs on a temporary SQLite database, with simulated answers on a generated graph of 120 concepts. The
baseline, in the same run, only reads each learner's mastery and stores a row for each.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import django

LEARNERS, CONCEPTS, ROUNDS = 25, 120, 5


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock and on the processor, which differ on a busy machine."""
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor


def report(label: str, times: list[tuple[float, float]]) -> None:
    clock, processor = (statistics.median(each) for each in zip(*times, strict=True))
    print(f"{label}: {clock:.2f} s ({processor:.2f} s of processor time)")


def measure(answered: int) -> None:
    from django.core.management import call_command
    from django.db import transaction

    from agents.feedback.actions import request_feedback_for
    from agents.feedback.pipeline import estimates_of
    from agents.models import Feedback
    from classroom.models import User
    from classroom.people.actions.classrooms import add_learners, create_classroom
    from core.jobs import run_due
    from knowledge.curricula.actions.graph_import import import_graph
    from knowledge.curricula.selectors import curriculum_of
    from tracing.actions import record_attempt

    call_command("migrate", verbosity=0)
    chance = random.Random(0)
    names = "".join(f"c{n},개념 {n}\n" for n in range(CONCEPTS))
    edges = {(chance.randrange(max(n - 15, 0), n), n) for n in range(1, CONCEPTS) for _ in range(2)}
    import_graph(
        f"id,name\n{names}".encode(),
        ("prerequisite,concept\n" + "".join(f"c{a},c{b}\n" for a, b in edges)).encode(),
    )
    teacher = User.objects.create_user("teacher", is_staff=True)
    classroom = create_classroom("benchmark", school=None, teachers=[teacher])
    concepts = list(curriculum_of(classroom).concepts.all())
    practised = {
        learner: chance.sample(concepts, answered)
        for learner in add_learners(classroom, LEARNERS, by=teacher)
    }
    with transaction.atomic():
        for learner, own in practised.items():
            for concept in own * 3:
                record_attempt(learner, concept, chance.random() < 0.55)

    def write_for_the_class() -> None:
        request_feedback_for(classroom.learners.all(), by=teacher)
        assert run_due() == LEARNERS

    def read_and_store() -> None:
        for learner in practised:
            estimates_of(learner)
            Feedback.objects.create(learner=learner, status=Feedback.Status.FAILED)

    written = []
    for _round in range(ROUNDS + 1):
        for learner, own in practised.items():
            record_attempt(learner, chance.choice(own), chance.random() < 0.55)
        run_due()
        written.append(timed(write_for_the_class))
    print(f"{LEARNERS} learners, {answered} concepts answered by each")
    report("the first time, which imports LangGraph", written[:1])
    report(f"from the teacher's action to the last feedback, median of {ROUNDS}", written[1:])
    report("baseline", [timed(read_and_store) for _round in range(ROUNDS)])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        sys.path.insert(0, str(Path(__file__).parent.parent))
        os.environ.update(
            TUTORGATE_HOME=home,
            TUTORGATE_IGNORE_ENV_FILES="1",
            DATABASE_URL="",
            GENERATOR="null",
            DJANGO_SETTINGS_MODULE="tutorproject.settings",
        )
        django.setup()
        measure(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
