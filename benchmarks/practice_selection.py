"""Items to mastery for simulated learners: the product's selection against fixed orders.

    python benchmarks/practice_selection.py [--learners N] [--json]

The learners are simulated on the starter curriculum's graph. The selection sees only their answers, through
BKT's default parameters, which are not the ones that the learners follow.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, product
from pathlib import Path

import networkx as nx

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tracing.bkt import DEFAULT_PARAMETERS
from tracing.bkt.levels import HIGH, LOW, Track, advance
from tracing.practice.sequencing import Sequencer, Standing

GOALS = 4
BLOCK = 5
LIMIT = 1000
P_GUESS, P_SLIP, P_LEARN = 0.15, 0.12, 0.25
# The chance of learning a concept from one item while a prerequisite is not known.
WORLDS = {"prerequisites matter": 0.03, "prerequisites do not matter": P_LEARN}
# The chance of already knowing a concept whose prerequisites are known.
STARTS = {"well prepared": 0.9, "many gaps": 0.6}


@dataclass
class Pupil:
    graph: nx.DiGraph
    p_learn_unready: float
    rng: random.Random
    knows: set[int] = field(default_factory=set)
    history: list[tuple[int, bool]] = field(default_factory=list)

    def is_ready_for(self, concept: int) -> bool:
        return set(self.graph.predecessors(concept)) <= self.knows

    def answer(self, concept: int) -> None:
        self.history.append((concept, self.rng.random() < (1 - P_SLIP if concept in self.knows else P_GUESS)))
        if self.rng.random() < (P_LEARN if self.is_ready_for(concept) else self.p_learn_unready):
            self.knows.add(concept)


Policy = Callable[[Pupil, list[int]], Iterator[int]]


def selected(pupil: Pupil, goals: list[int]) -> Iterator[int]:
    sequencer = Sequencer(sorted(pupil.graph), pupil.graph.edges)
    tracks: dict[int, Track] = {}
    while True:
        asked = [concept for concept, _correct in reversed(pupil.history)]
        p_know = {concept: track.p_know for concept, track in tracks.items()}
        mastered, weak = (
            {c for c, track in tracks.items() if track.level() == wanted} for wanted in (HIGH, LOW)
        )
        concept = sequencer.next_concept(Standing(mastered, weak, p_know, asked), goals)
        assert concept is not None
        yield concept
        tracks[concept] = advance(tracks.get(concept), DEFAULT_PARAMETERS, pupil.history[-1][1])


def goals_in_order(_pupil: Pupil, goals: list[int]) -> Iterator[int]:
    return cycle([concept for concept in goals for _ in range(BLOCK)])


def everything_in_order(pupil: Pupil, goals: list[int]) -> Iterator[int]:
    return goals_in_order(
        pupil, sorted(set(goals).union(*(nx.ancestors(pupil.graph, goal) for goal in goals)))
    )


POLICIES: dict[str, Policy] = {
    "selected": selected,
    "fixed: goals only": goals_in_order,
    "fixed: prerequisites, then goals": everything_in_order,
}


def items_to_mastery(
    graph: nx.DiGraph, policy: Policy, p_learn_unready: float, p_known: float, seed: int
) -> int:
    """Until the learner truly knows every goal. A seed gives each policy the same learner and goals."""
    rng, order = random.Random(seed), sorted(graph)
    start = rng.randrange(len(order) // 3, len(order) - GOALS)
    goals, pupil = order[start : start + GOALS], Pupil(graph, p_learn_unready, rng)
    for concept in order[:start]:
        if rng.random() < p_known and pupil.is_ready_for(concept):
            pupil.knows.add(concept)
    for concept in policy(pupil, goals):
        pupil.answer(concept)
        if pupil.knows.issuperset(goals) or len(pupil.history) == LIMIT:
            break
    return len(pupil.history)


def starter_graph() -> nx.DiGraph:
    """The concepts with generators, joined wherever one rests on another."""
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from knowledge.models import STARTER_CURRICULUM, Concept, Prerequisite

    concepts = Concept.objects.filter(curriculum__name=STARTER_CURRICULUM)
    graph = nx.DiGraph(
        list(Prerequisite.objects.filter(concept__in=concepts).values_list("prerequisite", "concept"))
    )
    practisable = concepts.exclude(generator="").values_list("pk", flat=True)
    graph.add_nodes_from(practisable)
    return nx.transitive_reduction(nx.transitive_closure_dag(graph).subgraph(practisable))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=500)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            TUTORGATE_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="tutorproject.settings"
        )
        graph = starter_graph()
    for (world, unready), (start, p_known), (name, policy) in product(
        WORLDS.items(), STARTS.items(), POLICIES.items()
    ):
        counts = [items_to_mastery(graph, policy, unready, p_known, seed) for seed in range(options.learners)]
        row = {
            "world": world,
            "learners": start,
            "order": name,
            "mean": round(statistics.mean(counts), 1),
            "standard_error": round(statistics.stdev(counts) / len(counts) ** 0.5, 1),
            "median": statistics.median(counts),
            "unfinished": counts.count(LIMIT),
        }
        print(json.dumps(row) if options.json else "  ".join(f"{key}: {value}" for key, value in row.items()))


if __name__ == "__main__":
    main()
