"""What is known of one learner. Concepts are their ids, which rise in teaching order."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from tracing.bkt.levels import HIGH, UNKNOWN


class Answer(NamedTuple):
    concept: int
    correct: bool
    day: int = 0  # As `date.toordinal` counts them.
    choices: int | None = None


class Record:
    """`answers` are oldest first. `used_up` concepts have no question left that could show anything new."""

    def __init__(
        self, levels: Mapping[int, str], answers: Iterable[Answer] = (), used_up: Collection[int] = ()
    ) -> None:
        self.levels, self.used_up = levels, used_up
        self.answers: list[Answer] = []
        self._places: dict[int, list[int]] = defaultdict(list)
        for answer in answers:
            self.add(answer)

    def add(self, answer: Answer) -> None:
        self._places[answer.concept].append(len(self.answers))
        self.answers.append(answer)

    def level(self, concept: int) -> str:
        return self.levels.get(concept, UNKNOWN)

    def is_done(self, concept: int) -> bool:
        return self.level(concept) == HIGH or concept in self.used_up

    def answers_on(self, concept: int) -> list[Answer]:
        return [self.answers[place] for place in self._places.get(concept, ())]

    def latest(self, concept: int, count: int) -> list[bool]:
        return [self.answers[place].correct for place in self._places.get(concept, [])[-count:]]

    def last_place(self, concept: int) -> int:
        """Where her newest answer on the concept stands among all her answers, or -1."""
        return places[-1] if (places := self._places.get(concept)) else -1

    def mistakes_after(self, place: int, concept: int) -> int:
        return sum(at > place and not self.answers[at].correct for at in self._places.get(concept, ()))
