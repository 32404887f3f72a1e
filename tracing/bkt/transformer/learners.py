"""Simulated learners of many kinds, for pretraining.

Each learner has her own `Traits` and works in one of five `SETTINGS`. A network that does well on all of them
has to work out, from her answers so far, which kind of learner she is.

No real answer is replayed here. But the settings were written, and the ranges searched for, by looking at the
training files of ASSISTments 2009 and 2015 and Statics 2011, so those sets flatter the result.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import islice
from random import Random
from typing import NamedTuple, Self

from tracing.bkt.interface import Answers

# A pair is the range of a uniform draw. Sizes are in log odds of a right answer, and spans are in answers.
ABILITY_SPREAD = 0.5
SKILL_SPREAD = (0.3, 2.3)
SKILL_LIKENESS = (0, 0.6)  # The correlation between one new skill's ease and the next one's.
SKILL_SPAN = 22  # A skill's questions grow harder or easier over about this many.
ITEM_SPREAD = (0.2, 0.9)
GAIN = (0.1, 1.7)  # From learning a skill fully.
REPEAT_GAIN = 0.2  # From having met the question.
LEARNING_RATE = 0.6
FORGETTING = (0, 0.2)  # The exponent of a power law in the answers since a skill was last practised.
SLIP = (0, 0.05)
MOOD = (0.5, 1.6)  # Good and bad spells.
MOOD_SPAN = (2, 16)
MOOD_CARRIED = 0.5  # From one sitting to the next.
DRIFT = (0.3, 0.9)  # Good and bad weeks.
DRIFT_SPAN = 50
REVIEW = (0, 0.5)  # How often an earlier skill comes back.
REPEATS = (0, 0.05)  # How often a question is one that she has met.
SITTING = (2, 15)  # The mean number of questions.
GIVING_UP = 0.08  # After each wrong answer, where a streak is required.

# In a course.
EASY_OPENING = (0.8, 2.8)
OPENING_SPAN = 80
GUIDED_HELP = (0.3, 1.3)  # The steps of a guided problem are easier than a quiz.
COURSE_ITEM_SPREAD = (0.8, 1.8)
COURSE_SKILL_SCALE = 0.5
REVISION = 0.15


class Learning(Enum):
    INSIGHT = auto()  # All at once, as BKT assumes.
    PRACTICE = auto()  # A little with every answer, and less each time.
    SUCCESS = auto()  # Only from right answers.


class Answer(NamedTuple):
    skill: str
    item: str
    correct: bool


class Setting(NamedTuple):
    """How work is handed out, and to whom."""

    work: Callable[["Pupil"], Iterator[Answer]]
    share: float  # Of all the simulated answers.
    length: tuple[int, int]  # Of a history.
    ability: float
    ability_spread: float = ABILITY_SPREAD
    guesses: tuple[float, ...] = (0, 0, 0, 0.1, 0.25)
    names_items: float = 0.6


@dataclass(frozen=True)
class Traits:
    learning: Learning
    ability: float
    skill_spread: float
    skill_likeness: float
    item_spread: float
    gain: float
    forgetting: float
    guess: float
    slip: float
    mood: float
    mood_span: float
    drift: float
    review: float
    repeats: float
    sitting: float
    names_items: bool

    @classmethod
    def draw(cls, random: Random, setting: Setting) -> Self:
        return cls(
            learning=random.choice(list(Learning)),
            ability=random.gauss(setting.ability, setting.ability_spread),
            skill_spread=random.uniform(*SKILL_SPREAD),
            skill_likeness=random.uniform(*SKILL_LIKENESS),
            item_spread=random.uniform(*ITEM_SPREAD),
            gain=random.uniform(*GAIN),
            forgetting=random.uniform(*FORGETTING),
            guess=random.choice(setting.guesses),
            slip=random.uniform(*SLIP),
            mood=random.uniform(*MOOD),
            mood_span=_log_uniform(random, *MOOD_SPAN),
            drift=random.uniform(*DRIFT),
            review=random.uniform(*REVIEW),
            repeats=random.uniform(*REPEATS),
            sitting=_log_uniform(random, *SITTING),
            names_items=random.random() < setting.names_items,
        )


@dataclass
class Skill:
    name: str
    ease: float  # In standard deviations.
    learnt: float = 0.0  # From 0 to 1.
    last_step: int = 0
    items: list[float] = field(default_factory=list)  # The ease of each question that she has met.


class Pupil:
    def __init__(self, random: Random, traits: Traits) -> None:
        self.random, self.traits = random, traits
        self.skills: list[Skill] = []
        self.step, self.mood, self.drift = 0, random.gauss(0, 1), random.gauss(0, 1)

    def next_skill(self) -> Skill:
        if self.skills and self.random.random() < self.traits.review:
            return self.random.choice(self.skills[-20:])
        last = self.skills[-1].ease if self.skills else self.random.gauss(0, 1)
        self.skills.append(Skill(str(len(self.skills)), self._wandered(last, self.traits.skill_likeness)))
        return self.skills[-1]

    def sit_down(self) -> range:
        """Start a sitting, and count out its questions."""
        self.mood = self._wandered(self.mood, MOOD_CARRIED)
        return range(1 + int(self.random.expovariate(1 / self.traits.sitting)))

    def answer(self, skill: Skill, item: int | None = None, support: float = 0) -> Answer:
        random, traits = self.random, self.traits
        self.step += 1
        self.mood = self._wandered(self.mood, 1 - 1 / traits.mood_span)
        self.drift = self._wandered(self.drift, 1 - 1 / DRIFT_SPAN)
        skill.ease = self._wandered(skill.ease, 1 - 1 / SKILL_SPAN)
        skill.learnt *= (self.step - skill.last_step) ** -traits.forgetting
        skill.last_step = self.step

        item = self._next_item(skill) if item is None else item
        odds = traits.ability + traits.mood * self.mood + traits.drift * self.drift + support
        odds += traits.skill_spread * skill.ease + skill.items[item] + traits.gain * (skill.learnt - 0.3)
        correct = random.random() < traits.guess + (1 - traits.guess - traits.slip) / (1 + math.exp(-odds))
        skill.items[item] += REPEAT_GAIN
        skill.learnt += (1 - skill.learnt) * self._learning(correct)
        return Answer(skill.name, f"{skill.name}.{item}" if traits.names_items else "", correct)

    def _next_item(self, skill: Skill) -> int:
        if skill.items and self.random.random() < self.traits.repeats:
            return self.random.randrange(len(skill.items))
        skill.items.append(self.random.gauss(0, self.traits.item_spread))
        return len(skill.items) - 1

    def _learning(self, correct: bool) -> float:
        """The share of what is left to learn that one answer teaches."""
        if self.traits.learning == Learning.INSIGHT:
            return self.random.random() < LEARNING_RATE
        return LEARNING_RATE if correct or self.traits.learning == Learning.PRACTICE else 0

    def _wandered(self, value: float, correlation: float) -> float:
        return correlation * value + math.sqrt(1 - correlation**2) * self.random.gauss(0, 1)


def until_mastered(pupil: Pupil) -> Iterator[Answer]:
    """One skill until a streak of right answers, or until she gives up."""
    required = pupil.random.choice([3, 3, 3, 4, 5])
    while True:
        skill, streak = pupil.next_skill(), 0
        pupil.sit_down()
        while streak < required:
            yield (answer := pupil.answer(skill))
            streak = streak + 1 if answer.correct else 0
            if not streak and pupil.random.random() < GIVING_UP:
                break


def worksheets(pupil: Pupil) -> Iterator[Answer]:
    """A set number of questions on one skill."""
    while True:
        skill = pupil.next_skill()
        yield from (pupil.answer(skill) for _ in pupil.sit_down())


def mixed_practice(pupil: Pupil) -> Iterator[Answer]:
    """A few skills at a time, one of which changes at each sitting."""
    at_hand = [pupil.next_skill() for _ in range(pupil.random.randint(2, 6))]
    while True:
        at_hand = [*at_hand[1:], pupil.next_skill()]
        for _ in pupil.sit_down():
            skill = pupil.random.choice(at_hand)
            yield from (pupil.answer(skill) for _ in range(pupil.random.choice([1, 1, 1, 2, 3])))


def class_tests(pupil: Pupil) -> Iterator[Answer]:
    """Tests of five or ten questions, on one skill or a few."""
    while True:
        skills = [pupil.next_skill() for _ in range(pupil.random.choice([1, 1, 1, 2, 3]))]
        pupil.sit_down()
        yield from (pupil.answer(pupil.random.choice(skills)) for _ in range(pupil.random.choice([5, 5, 10])))


def course(pupil: Pupil) -> Iterator[Answer]:
    """It starts gently, and mixes guided problems, quizzes filed under one broad skill, and revision."""
    random = pupil.random
    pupil.traits = replace(
        pupil.traits,
        item_spread=random.uniform(*COURSE_ITEM_SPREAD),
        skill_spread=COURSE_SKILL_SCALE * pupil.traits.skill_spread,
        repeats=0,
    )
    opening, guidance, quizzes = random.uniform(*EASY_OPENING), random.uniform(*GUIDED_HELP), random.random()
    broad = Skill("broad", random.gauss(0, 1))
    while True:
        ease = opening * math.exp(-pupil.step / OPENING_SPAN)
        if len(broad.items) > OPENING_SPAN and random.random() < REVISION:
            first = random.randrange(len(broad.items))
            items = range(first, len(broad.items))[: 3 * len(pupil.sit_down())]
            yield from (pupil.answer(broad, item) for item in items)
        elif random.random() < quizzes:
            yield from (pupil.answer(broad, support=ease) for _ in range(2 * len(pupil.sit_down())))
        else:
            steps = [pupil.next_skill() for _ in range(random.randint(1, 4))]
            for _ in range(2 * len(pupil.sit_down())):
                yield pupil.answer(random.choice(steps), support=ease + guidance)


SETTINGS = (
    Setting(until_mastered, share=0.3, length=(10, 400), ability=1.0),
    Setting(worksheets, share=0.15, length=(10, 600), ability=0.7),
    Setting(mixed_practice, share=0.1, length=(10, 600), ability=0.9),
    Setting(
        class_tests, share=0.1, length=(5, 100), ability=0.4, ability_spread=1.2, guesses=(0, 0.2, 0.25, 0.5)
    ),
    Setting(course, share=0.35, length=(200, 1500), ability=0.7, guesses=(0, 0.1, 0.25), names_items=0.9),
)


def simulate(count: int, seed: int) -> Answers:
    """Whole histories, until there are about `count` answers."""
    random = Random(seed)
    learners: list[int] = []
    answers: list[Answer] = []
    for setting in SETTINGS:
        end = len(answers) + setting.share * count
        while len(answers) < end:
            length = int(_log_uniform(random, *setting.length))
            learners += [len(answers)] * length
            answers += islice(setting.work(Pupil(random, Traits.draw(random, setting))), length)
    skills, items, correct = zip(*answers, strict=True)
    return Answers.from_columns(learners, skills, correct, items)


def _log_uniform(random: Random, low: float, high: float) -> float:
    return low * (high / low) ** random.random()
