"""Hints, worked examples, named mistakes and rounds."""

from datetime import timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone

from classroom.people.actions.classrooms import add_learners
from classroom.people.avatars import ANIMALS, animal_of
from classroom.safety.actions.redaction import redact
from core.errors import Refusal
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum
from knowledge.items.actions.items import save_item
from knowledge.items.mistakes import KnownMistake
from tracing.actions import record_attempt
from tracing.assignments.actions.quizzes import create_quiz, set_quiz_open
from tracing.models import Exercise
from tracing.practice.actions.examples import generated_example
from tracing.practice.actions.exercises import (
    answer_exercise,
    current_exercise,
    fresh_item,
    move_on,
    show_hint,
)

ADDED = KnownMistake(
    "added", "2/6", "분모끼리 더함", "Added the bottoms", "조각을 봐요.", "Look at the pieces."
)
KEPT = KnownMistake("kept", "2/4", "통분하지 않음", "Kept a bottom", "통분해요.", "Make them alike.")


@pytest.fixture
def learners(classroom, teacher):
    return add_learners(classroom, 2, by=teacher)


@pytest.fixture
def learner(learners):
    return learners[0]


@pytest.fixture(autouse=True)
def concept(classroom, use_classic):
    curriculum = get_or_create_curriculum("fractions")
    assign_curriculum(classroom, curriculum)
    use_classic()
    concept = curriculum.concepts.create(code="A", name="Adding", grade="5")
    for number in range(6):
        concept.items.create(
            kind="fraction",
            question=f"Sum {number}",
            answer="3/4",
            solution=f"Working {number}",
            hints="Find the bottom.\nAdd the tops.",
            mistakes=[ADDED._asdict(), KEPT._asdict()],
        )
    return concept


@pytest.fixture
def tablet(client_for, learner):
    return client_for(learner)


@pytest.fixture
def open_quiz(classroom, teacher, concept):
    quiz = create_quiz(classroom, "Check", by=teacher, items=[concept.items.earliest("pk")])
    set_quiz_open(quiz, True, by=teacher)
    return quiz


def work(learner, *moves):
    """On her current exercise. Each move is "hint" or what she types."""
    exercise = current_exercise(learner)
    for move in moves:
        if move == "hint":
            show_hint(exercise, number=exercise.hints_shown + 1)
        else:
            answer_exercise(exercise, move, try_number=exercise.tries + 1)
        exercise.refresh_from_db()
    return exercise


def correct_key(exercise, answer):
    exercise.item.answer = answer
    save_item(exercise.item)
    exercise.refresh_from_db()


def marks(learner):
    return list(learner.attempts.values_list("correct", flat=True))


class TestHints:
    def test_they_come_one_at_a_time_after_a_warning(self, learner, tablet):
        page = tablet.get("/practice/").text
        assert "still learning" in page
        assert "Find the bottom." not in page
        for _ in range(2):  # The second is the first again, over bad wifi.
            tablet.post(f"/practice/{current_exercise(learner).pk}/hint/", {"number": 1})
        page = tablet.get("/practice/").text
        assert "Find the bottom." in page
        assert "Add the tops." not in page
        with pytest.raises(Refusal):
            work(learner, "hint", "hint")

    def test_a_hinted_answer_is_praised_but_not_known(self, learner, tablet):
        work(learner, "hint", "hint", "3/4")
        assert "worked it out" in tablet.get("/practice/").text
        assert marks(learner) == [False]

    def test_leaving_after_a_hint_does_not_make_the_question_new(self, learner):
        exercise = work(learner, "hint")
        Exercise.objects.update(is_current=False)
        assert current_exercise(learner).item != exercise.item
        assert marks(learner) == [False]

    @pytest.mark.parametrize(("moves", "is_known"), [(["hint", "1/9"], False), (["1/9", "hint"], True)])
    def test_regrading_credits_only_an_answer_given_before_any_hint(self, learner, moves, is_known):
        correct_key(exercise := work(learner, *moves), "1/9")
        assert (marks(learner), exercise.is_solved) == ([is_known], True)

    def test_a_quiz_stores_the_mistake_and_gives_no_help(self, learner, tablet, open_quiz):
        assert current_exercise(learner).example is None
        with pytest.raises(Refusal):
            work(learner, "hint")
        assert work(learner, "2/6").mistake == "added"
        assert ADDED.reply_en not in tablet.get("/practice/").text

    def test_the_placement_check_has_none(self, learner, tablet):
        current_exercise(learner)
        Exercise.objects.update(reason="placement")
        page = tablet.get("/practice/").text
        assert "find where to start" in page
        assert "Show a hint" not in page


class TestExamples:
    def test_one_is_open_at_first_and_is_never_evidence(self, learner, tablet):
        page = tablet.get("/practice/").text
        assert "Read an example first" in page
        assert "Working 5" in page
        move_on(work(learner, "1/9", None))
        assert "See an example" in tablet.get("/practice/").text
        for _ in range(5):
            move_on(last := work(learner, "1/9", None))
        assert (last.item.question, len(marks(learner))) == ("Sum 5", 5)

    def test_none_is_taken_from_the_items_that_high_needs(self, learner, concept):
        concept.items.latest("pk").delete()
        move_on(first := work(learner, "3/4"))
        assert (first.example, current_exercise(learner).example) == (None, first.item)

    def test_a_generators_example_is_not_drawn(self, concept):
        class Draws:
            seeds = iter(["worked-example", 1])

            def randrange(self, _limit):
                return next(self.seeds)

        concept.generator = "times-tables"
        assert fresh_item(concept, set(), Draws()) != generated_example(concept)


class TestMistakes:
    def test_each_gets_its_reply_and_another_try(self, learner, tablet):
        for typed, reply in [("1/3", ADDED.reply_en), ("0.5", KEPT.reply_en)]:
            work(learner, typed)
            page = tablet.get("/practice/").text
            assert reply in page
            assert f'value="{typed}"' in page
        exercise = work(learner, "2/6")
        assert (exercise.mistake, exercise.is_over) == ("added", True)

    def test_erasure_takes_every_try(self, learner, teacher):
        redact(exercise := work(learner, "1/9", "2/6"), by=teacher)
        assert (exercise.first_answer, exercise.later_answer) == ("", "")
        assert work(learner, "1/7").later_answer == ""

    def test_a_call_for_help_is_not_put_back_in_the_box(self, learner, tablet, concept):
        concept.items.update(kind="text", mistakes=[])
        assert work(learner, "죽고 싶어요").tries == 1
        assert "죽고 싶어요" not in tablet.get("/practice/").text

    @pytest.mark.parametrize(
        ("typed", "key", "mistake"),
        [
            (["2/6"], "1/3", ""),
            (["1/9", "2/6"], "1/3", ""),
            (["1/9", "2/6"], "1/9", ""),
            (["2/6"], "1/7", "added"),
        ],
    )
    def test_regrading_corrects_them(self, learner, typed, key, mistake):
        correct_key(exercise := work(learner, *typed), key)
        assert exercise.mistake == mistake

    def test_the_teacher_sees_this_weeks_commonest_first(self, classroom, teacher, learners, client_for):
        for each in learners:
            move_on(work(each, "1/3", None))
        old = work(learners[0], "2/4")
        Exercise.objects.filter(pk=old.pk).update(worked_at=timezone.now() - timedelta(8))
        phone, url = client_for(teacher), f"/admin/mastery/{classroom.pk}/mistakes/"
        page = phone.get(url).text
        assert all(each.code in page for each in learners)
        assert KEPT.name_en not in page
        page = phone.get(f"{url}?period=month").text
        assert page.index(ADDED.name_en) < page.index(KEPT.name_en)
        slide = phone.get(f"{url}projector/").text
        assert "Sum 0" in slide
        assert not any(each.code in slide for each in learners)

    def test_the_projector_gives_no_open_quiz_away(self, classroom, teacher, learner, open_quiz, client_for):
        work(learner, "2/6")
        phone, url = client_for(teacher), f"/admin/mastery/{classroom.pk}/mistakes/projector/"
        assert "Sum 0" not in phone.get(url).text
        set_quiz_open(open_quiz, False, by=teacher)
        assert "Sum 0" in phone.get(url).text


class TestComingBack:
    def test_a_round_ends_after_five_even_if_the_first_was_served_yesterday(self, learner, tablet):
        current_exercise(learner)
        yesterday = timezone.now() - timedelta(1)
        Exercise.objects.update(created_at=yesterday, worked_at=yesterday)
        for number in range(1, 7):
            exercise = work(learner, None)
            page = tablet.get("/practice/").text
            assert f"goal: {number} of 10" in page
            assert ("finished this round" in page) == (number == 5)
            assert tablet.post(f"/practice/{exercise.pk}/next/", {"stop": 1}).url == "/learner/"

    def test_a_mastered_concept_is_a_star(self, learner, concept):
        picture = Template("{% load practice %}{% mastered learner %}")
        assert "★" not in picture.render(Context({"learner": learner}))
        for _ in range(6):
            record_attempt(learner, concept, True)
        assert "★ Adding" in picture.render(Context({"learner": learner}))

    def test_animals_differ_within_a_class_and_newcomers_change_none(self, classroom, learner):
        before = animal_of(learner)
        for number in range(1, len(ANIMALS) - 1):
            classroom.learners.create(pk=learner.pk + number * len(ANIMALS), code=f"late{number}")
        assert len({animal_of(each).emoji for each in classroom.learners.all()}) == len(ANIMALS)
        assert animal_of(learner) == before
