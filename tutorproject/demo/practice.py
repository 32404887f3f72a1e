"""Simulated answers on a small graph, brought in by the real importers."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path

from classroom.models import Classroom, Learner
from knowledge.actions import import_graph
from tracing.actions import import_attempts

CURRICULUM = "demo"
CONCEPTS, EDGES = Path(__file__).with_name("concepts.csv"), Path(__file__).with_name("edges.csv")
P_GUESS, P_SLIP = 0.2, 0.1


def simulate_practice(classroom: Classroom, learners: list[Learner], *, seed: int) -> None:
    import_graph(CONCEPTS.read_bytes(), EDGES.read_bytes(), curriculum_name=CURRICULUM)
    rng = random.Random(seed)
    concepts = list(csv.DictReader(CONCEPTS.read_text(encoding="utf-8").splitlines()))
    rows = [
        f"{learner.code},{concept},{correct:d}"
        for learner in learners
        for concept, correct in _answers(concepts, rng)
    ]
    import_attempts(
        "\n".join(["student,skill,correct", *rows]).encode(),
        classroom_name=classroom.name,
        curriculum_name=CURRICULUM,
        file_name="simulated-answers.csv",
    )


def _answers(concepts: list[dict[str, str]], rng: random.Random) -> Iterator[tuple[str, bool]]:
    """One fifth-grader: surer of earlier grades' concepts, and barely started on the sixth's."""
    readiness = rng.uniform(0.2, 1)
    for concept in concepts:
        grade = int(concept["grade"])
        knows = rng.random() < readiness * (7 - grade) / 4
        for _ in range(rng.randint(0, 2) if grade == 6 else rng.randint(4, 9)):
            yield concept["id"], rng.random() < (1 - P_SLIP if knows else P_GUESS)
            knows = knows or rng.random() < 0.15 * readiness
