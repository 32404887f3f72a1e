from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracing.bkt import DEFAULT_PARAMETERS
from tracing.bkt.levels import advance
from tracing.next_steps import placement
from tracing.next_steps.course import Course
from tracing.next_steps.planner import Planner
from tracing.next_steps.record import Answer, Record
from tracing.next_steps.review import most_overdue
from tracing.next_steps.rule import Rule

CHAIN = Course(range(1, 10), pairwise(range(1, 10)), [[1, 2, 3], [4, 5, 6], [7, 8, 9]])


class Pupil:
    def __init__(self, course=CHAIN):
        self.course, self.record, self.tracks = course, Record({}), {}

    def answer(self, concept, correct, day=0):
        self.record.add(Answer(concept, correct, day))
        self.tracks[concept] = advance(self.tracks.get(concept), DEFAULT_PARAMETERS, correct)
        self.record.levels[concept] = self.tracks[concept].level()

    def practise(self, count, knows, goals=(), day=0, **options):
        steps = []
        for _ in range(count):
            steps.append(step := Planner(self.course, self.record, day).next_step(goals, **options))
            self.answer(step.concept, step.concept in knows, day)
        return steps


def concepts(steps):
    return [step.concept for step in steps]


def test_a_unit_is_checked_mastered_and_stretched_before_the_next():
    steps = Pupil().practise(22, range(10), goals=[4, 5, 6])
    assert concepts(steps) == [4, 5, 6] * 7 + [7]
    assert [step.reason for step in steps] == ["unit"] * 15 + ["stretch"] * 7
    assert [step.is_harder for step in steps] == [False] * 15 + [True] * 6 + [False]


def test_a_prerequisite_that_passes_its_probe_ends_the_search():
    steps = Pupil().practise(30, range(7), goals=[7])
    assert [step[:2] for step in steps[:5]] == [(7, "unit")] * 3 + [(6, "probe"), (7, "unit")]
    assert set(concepts(steps)) == {6, 7}


def test_she_goes_deeper_only_past_a_failed_probe_and_keeps_coming_back():
    steps = Pupil().practise(16, range(5), goals=[7])
    assert concepts(steps[:12]) == [7, 7, 7, 6, 6, 7, 7, 5, 5, 4, 5, 7]
    assert [step.reason for step in steps[7:11]] == ["probe", "probe", "probe", "foundation"]
    assert min(concepts(steps)) == 4


def test_a_lucky_probe_is_asked_again():
    pupil = Pupil()
    pupil.answer(6, True)
    assert concepts(pupil.practise(5, (), goals=[7])) == [7, 7, 7, 7, 6]


def test_a_prerequisite_without_questions_is_skipped():
    assert concepts(Pupil(Course([1, 3], [(1, 2), (2, 3)])).practise(4, (), goals=[3])) == [3, 3, 3, 1]


def test_nobody_is_stuck_on_one_concept_of_a_unit():
    assert concepts(Pupil(Course([1, 2], [])).practise(7, (), goals=[1, 2])) == [1] * 6 + [2]


def test_without_units_what_builds_on_the_chosen_concept_follows():
    assert concepts(Pupil(Course([1, 2, 3, 4], [(2, 4)])).practise(8, range(5), goals=[2]))[-2:] == [2, 4]


@pytest.mark.parametrize("first_unknown", [0, 1, 17, 40, 62])
def test_placement_finds_the_first_unknown_concept_in_six_questions(first_unknown):
    order = list(range(63))
    pupil = Pupil(Course(order, [], [[concept] for concept in order]))
    steps = pupil.practise(placement.QUESTIONS + 1, range(first_unknown), place_among=order)
    assert [step.reason for step in steps] == ["placement"] * 6 + ["unit"]
    assert steps[-1].concept == first_unknown


def test_reviews_come_at_growing_intervals_and_a_mistake_starts_them_again():
    pupil, days = Pupil(), []
    for _ in range(5):
        pupil.answer(1, True)
    for day in range(60):
        if most_overdue([1], pupil.record, day):
            days.append(day)
            pupil.answer(1, day != 55, day)
    assert days == [1, 4, 11, 25, 55, 56, 57]


def test_reviews_take_one_question_in_five():
    pupil = Pupil()
    pupil.practise(15, range(10), goals=[1, 2, 3])
    steps = pupil.practise(10, range(10), goals=[7, 8, 9], day=1)
    assert [(at, step.concept) for at, step in enumerate(steps) if step.reason == "review"] == [
        (4, 1),
        (9, 2),
    ]


def test_a_chain_of_failures_is_read_once():
    asked = []

    def before(concept):
        asked.append(concept)
        return [concept - 1] if concept else []

    rule = Rule(before, Record(dict.fromkeys(range(2000), "low")))
    assert {rule.start_for(concept) for concept in range(2000)} == {0}
    assert len(asked) == 2000


ids = st.integers(0, 6)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.sets(ids, min_size=1),
    st.lists(st.tuples(ids, ids)),
    st.lists(st.tuples(ids, st.booleans()), max_size=30),
    st.lists(ids, max_size=3, unique=True),
)
def test_any_graph_and_history_give_a_concept_with_questions(askable, edges, history, goals):
    pupil = Pupil(Course(askable, edges))
    for concept, correct in history:
        pupil.answer(concept, correct)
    assert set(concepts(pupil.practise(8, {0, 2, 4}, goals))) <= askable
