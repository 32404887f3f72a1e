"""Items to mastery for simulated learners: the product's selection against fixed orders.

    python benchmarks/practice_selection.py [--learners N] [--tuning] [--json]

The learners are simulated on the starter curriculum's graph. The selection sees only their answers, through
BKT's default parameters, which are not the ones that the learners follow. Every item counts, including
placement and probing. The rule was tuned on the first two worlds only, which `--tuning` runs alone.
"""

import argparse
import csv
import json
import random
import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, product
from pathlib import Path

import networkx as nx

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tracing.bkt import DEFAULT_PARAMETERS
from tracing.bkt.levels import Track, advance
from tracing.next_steps.course import Course
from tracing.next_steps.planner import Planner
from tracing.next_steps.record import Answer, Record

STARTER = Path(__file__).resolve().parent.parent / "knowledge/curricula/starter"
GOALS = 4
BLOCK = 5
LIMIT = 1000
P_GUESS, P_SLIP, P_LEARN = 0.15, 0.12, 0.25
P_LEARN_UNREADY = 0.03
ITEMS_A_DAY = 10
# The chance of already knowing a concept whose prerequisites are known.
STARTS = {"well prepared": 0.9, "many gaps": 0.6}


@dataclass
class Pupil:
    """Learns slowly while she lacks any prerequisite."""

    graph: nx.DiGraph
    rng: random.Random
    knows: set[int] = field(default_factory=set)
    history: list[tuple[int, bool]] = field(default_factory=list)

    def is_ready_for(self, concept: int) -> bool:
        return set(self.graph.predecessors(concept)) <= self.knows

    def p_right(self, concept: int) -> float:
        return 1 - P_SLIP if concept in self.knows else P_GUESS

    def p_learn(self, concept: int) -> float:
        return P_LEARN if self.is_ready_for(concept) else P_LEARN_UNREADY

    def answer(self, concept: int) -> None:
        self.history.append((concept, self.rng.random() < self.p_right(concept)))
        if self.rng.random() < self.p_learn(concept):
            self.knows.add(concept)


class Independent(Pupil):
    """Prerequisites make no difference to her."""

    def p_learn(self, concept: int) -> float:
        return P_LEARN


class Gradual(Pupil):
    """Needs six items' worth of work on a concept. Each missing prerequisite halves an item's worth."""

    def _work(self, concept: int) -> float:
        missing = len(set(self.graph.predecessors(concept)) - self.knows)
        return sum(asked == concept for asked, _correct in self.history) * 0.5**missing / 6

    def p_right(self, concept: int) -> float:
        return 1 - P_SLIP if concept in self.knows else P_GUESS + 0.5 * min(self._work(concept), 1)

    def p_learn(self, concept: int) -> float:
        return self._work(concept) >= 1


class Forgetful(Pupil):
    """After each item, may forget any other concept that she has practised."""

    def answer(self, concept: int) -> None:
        super().answer(concept)
        practised = sorted({asked for asked, _correct in self.history} - {concept})
        self.knows -= {each for each in practised if self.rng.random() < 0.005}


class Careless(Pupil):
    """Slips and guesses three times in ten, so that her answers say little."""

    def p_right(self, concept: int) -> float:
        return 0.7 if concept in self.knows else 0.3


class Discouraged(Pupil):
    """Learns at a third of her pace after three mistakes in a row."""

    def p_learn(self, concept: int) -> float:
        is_down = [correct for _asked, correct in self.history[-3:]] == [False] * 3
        return super().p_learn(concept) / (3 if is_down else 1)


TUNING_WORLDS = {"prerequisites matter": Pupil, "prerequisites do not matter": Independent}
OTHER_WORLDS = {"gradual": Gradual, "forgetful": Forgetful, "careless": Careless, "discouraged": Discouraged}

Policy = Callable[[Pupil, list[int]], Iterator[int]]


def selected(pupil: Pupil, goals: list[int]) -> Iterator[int]:
    course = Course(pupil.graph, pupil.graph.edges)
    tracks: dict[int, Track] = {}
    levels: dict[int, str] = {}
    record = Record(levels)
    while True:
        today = len(pupil.history) // ITEMS_A_DAY
        step = Planner(course, record, today).next_step(goals)
        assert step is not None
        yield step.concept
        concept, correct = pupil.history[-1]
        record.add(Answer(concept, correct, today))
        tracks[concept] = advance(tracks.get(concept), DEFAULT_PARAMETERS, correct)
        levels[concept] = tracks[concept].level()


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


def items_to_mastery(graph: nx.DiGraph, policy: Policy, kind: type[Pupil], p_known: float, seed: int) -> int:
    """Until the learner truly knows every goal. A seed gives each policy the same learner and goals."""
    rng, order = random.Random(seed), sorted(graph)
    start = rng.randrange(len(order) // 3, len(order) - GOALS)
    goals, pupil = order[start : start + GOALS], kind(graph, rng)
    for concept in order[:start]:
        if rng.random() < p_known and pupil.is_ready_for(concept):
            pupil.knows.add(concept)
    for concept in policy(pupil, goals):
        pupil.answer(concept)
        if pupil.knows.issuperset(goals) or len(pupil.history) == LIMIT:
            break
    return len(pupil.history)


def starter_graph() -> nx.DiGraph:
    """Concepts are numbered in teaching order. An edge that others imply is left out."""

    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((STARTER / name).read_text("utf-8").splitlines()))

    number = {row["id"]: place for place, row in enumerate(rows("concepts.csv"))}
    graph = nx.DiGraph([(number[row["prerequisite"]], number[row["concept"]]) for row in rows("edges.csv")])
    graph.add_nodes_from(number.values())
    return nx.transitive_reduction(graph)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=500)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    graph = starter_graph()
    worlds = TUNING_WORLDS if options.tuning else TUNING_WORLDS | OTHER_WORLDS
    for (world, kind), (start, p_known), (name, policy) in product(
        worlds.items(), STARTS.items(), POLICIES.items()
    ):
        counts = [items_to_mastery(graph, policy, kind, p_known, seed) for seed in range(options.learners)]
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
