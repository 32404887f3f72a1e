from datetime import timedelta

import pytest
from django.db import transaction

from classroom.models import Alert
from classroom.people.actions.classrooms import add_learners
from core.errors import Conflict, Refusal
from core.templatetags.maths import maths
from knowledge.curricula.actions.curricula import assign_curriculum, get_or_create_curriculum
from knowledge.curricula.actions.graph_edits import copy_curriculum
from knowledge.items.actions.items import item_key_changed, save_item
from knowledge.models import STARTER_CURRICULUM, Prerequisite
from tracing.assignments.actions.goals import set_goals
from tracing.assignments.actions.paper import create_paper_test, grid_of, save_grid
from tracing.assignments.actions.quizzes import create_quiz, set_quiz_open
from tracing.bkt import DEFAULT_PARAMETERS
from tracing.mastery.selectors import levels_in, masteries_of
from tracing.models import Attempt, Quiz
from tracing.practice.actions.exercises import answer_exercise, current_exercise, move_on
from tracing.practice.selectors import practisable_concepts


@pytest.fixture
def learners(classroom, teacher):
    return add_learners(classroom, 2, by=teacher)


@pytest.fixture
def learner(learners):
    return learners[0]


@pytest.fixture
def concepts(classroom, use_classic):
    """Halving comes before quartering. Each has five items, whose answer is always 1/2."""
    curriculum = get_or_create_curriculum("fractions")
    assign_curriculum(classroom, curriculum)
    use_classic()
    halving, quartering = (
        curriculum.concepts.create(code=name, name=name) for name in ("Halving", "Quartering")
    )
    Prerequisite.objects.create(prerequisite=halving, concept=quartering)
    for concept in (halving, quartering):
        for number in range(5):
            concept.items.create(
                kind="fraction", question=f"{concept} {number}", answer="1/2", solution="Split it."
            )
    return halving, quartering


def play(learner, *typed, focus=None):
    """Answer an exercise for each of `typed`, and say which concepts came up."""
    asked = []
    for answer in typed:
        exercise = current_exercise(learner, focus=focus)
        asked.append(exercise.item.concept.name)
        answer_exercise(exercise, answer, try_number=1)
        answer_exercise(exercise, None, try_number=2)
        move_on(exercise)
    return asked


class TestPractice:
    def test_the_next_item_follows_mastery_and_prerequisites(self, classroom, teacher, learner, concepts):
        set_goals(classroom, [concepts[1]], by=teacher)
        asked = play(learner, *["9"] * 3, *["0.5"] * 6)
        assert asked == ["Quartering"] * 3 + ["Halving"] + ["Quartering"] * 5

    def test_practice_moves_on_from_a_concept_with_too_few_questions_to_prove(self, learner, concepts):
        concepts[0].items.filter(question="Halving 4").delete()
        assert play(learner, *["0.5"] * 5) == ["Halving"] * 4 + ["Quartering"]
        assert not masteries_of(learner).get(concept=concepts[0]).is_proven

    @pytest.mark.parametrize(
        ("typed", "level"),
        [
            (["0.5"] * 2, "unknown"),
            (["0.5", "0.5", "9", *["0.5"] * 3], "mid"),
            (["9"] * 3 + ["0.5"] * 3, "low"),
        ],
    )
    def test_practice_moves_on_once_repeats_are_all_that_is_left(self, learner, concepts, typed, level):
        halving = concepts[0]
        halving.items.filter(question__gte=f"Halving {min(len(typed), 3)}").delete()
        assert play(learner, *typed, focus=halving.pk) == ["Halving"] * len(typed)
        assert levels_in(learner.classroom).get().level == level
        assert play(learner, "0.5", "0.5", focus=halving.pk) == ["Quartering"] * 2

    def test_revision_prefers_a_concept_with_new_questions(self, learner, concepts):
        halving, quartering = concepts
        halving.items.filter(question__gte="Halving 2").delete()
        quartering.items.create(kind="fraction", question="One more", answer="1/2")
        assert play(learner, *["0.5"] * 8) == ["Halving"] * 2 + ["Quartering"] * 6

    def test_an_answer_keeps_the_number_of_choices_that_it_had(self, learner, teacher, concepts):
        concepts[0].items.update(kind="choice", choices="O\nX", answer="1")
        play(learner, "2")
        item = learner.exercises.get().item
        item.choices, item.answer = "O\nX\nNeither", "2"
        save_item(item)
        assert list(Attempt.objects.values_list("correct", "choices")) == [(True, 2)]

    def test_new_goals_keep_a_call_for_help(self, classroom, teacher, learner, concepts):
        exercise = current_exercise(learner)
        answer_exercise(exercise, "죽고 싶어요", try_number=1)
        set_goals(classroom, [concepts[1]], by=teacher)
        assert Alert.objects.get().source == exercise
        assert current_exercise(learner).item.concept == concepts[1]

    def test_a_concept_asked_for_is_served_until_it_is_mastered(self, learner, concepts):
        assert current_exercise(learner).item.concept == concepts[0]
        assert play(learner, "9", "9", "9", "9", focus=concepts[1].pk) == ["Quartering"] * 4

    def test_only_the_first_try_is_evidence(self, learner, concepts, client_for):
        tablet = client_for(learner)
        exercise = tablet.get("/practice/").context["exercise"]
        url = f"/practice/{exercise.pk}/answer/"
        assert tablet.post(url, {"answer": "hmm", "try": 1}).status_code == 400
        for _ in range(2):  # The second is the first again, over bad wifi.
            tablet.post(url, {"answer": "1/3", "try": 1})
        page = tablet.get("/practice/").text
        assert "try once more" in page
        assert "Split it." not in page

        tablet.post(url, {"answer": "2/4", "try": 2})
        assert "That's right!" in tablet.get("/practice/").text
        assert list(Attempt.objects.values_list("correct", flat=True)) == [False]

    def test_an_item_seen_before_is_practice_but_not_evidence(self, learner, concepts):
        play(learner, *["9"] * 7, focus=concepts[0].pk)
        assert (learner.exercises.count(), learner.attempts.count()) == (7, 5)

    def test_correcting_a_key_regrades_and_recomputes(self, classroom, teacher, learners, concepts):
        for learner, typed in zip(learners, ["1/4", "1/2"], strict=True):
            play(learner, typed)
        item = concepts[0].items.order_by("pk").first()
        item.answer = "0.25"
        with transaction.atomic():
            item.save()
            item_key_changed.send(type(item), item=item, by=teacher)
        assert [masteries_of(learner).get().p_know for learner in learners] == [
            DEFAULT_PARAMETERS.mastery([True]),
            DEFAULT_PARAMETERS.mastery([False]),
        ]
        assert len(classroom.events.get(kind="ITEM_REGRADED").data["attempts"]) == 2

    def test_the_starter_curriculum_gives_new_questions_with_no_set_up(self, classroom, learner):
        assign_curriculum(classroom, get_or_create_curriculum(STARTER_CURRICULUM))
        assert practisable_concepts(classroom).count() >= 40
        play(learner, *[None] * 10)
        assert learner.attempts.count() == 10

    def test_a_team_passes_one_tablet_among_its_own_members(self, learners, concepts, team, client_for):
        tablet, (member, stranger) = client_for(team), learners
        assert tablet.get("/practice/").url == "/practice/turns/"
        assert tablet.post(f"/practice/turns/{stranger.pk}/").status_code == 404
        tablet.post(f"/practice/turns/{member.pk}/")
        exercise = tablet.get("/practice/").context["exercise"]
        tablet.post(f"/practice/{exercise.pk}/answer/", {"answer": "1/2"})
        assert Attempt.objects.get().learner == member
        tablet.post(f"/practice/turns/{member.pk}/")
        assert tablet.get("/practice/").context["exercise"] != exercise
        assert tablet.get("/learner/").status_code == 302
        assert client_for(stranger).post(f"/practice/{exercise.pk}/next/").status_code == 404


class TestQuizzes:
    def test_an_open_quiz_comes_first_and_is_the_same_for_everyone(
        self, classroom, teacher, learners, concepts, client_for
    ):
        phone, home = client_for(teacher), f"/admin/quizzes/{classroom.pk}/"
        page = phone.post(
            f"{home}new/", {"title": "Check", "concepts": [concepts[1].pk], "per_concept": 2}
        ).url
        assert current_exercise(learners[0]).quiz_question is None
        phone.post(f"{page}open/")
        for learner in learners:
            assert play(learner, "1/2", "7/8", "1/2")[:2] == ["Quartering"] * 2
            assert learner.exercises.exclude(quiz_question=None).count() == 2
        assert phone.get(page).text.count(f"<small>{maths('7/8')}</small>") == 2

    def test_practice_gives_no_quiz_question_away(self, classroom, teacher, learner, concepts):
        play(learner, "9", focus=concepts[0].pk)
        quiz = create_quiz(classroom, "Later", by=teacher, concepts=[concepts[0]], per_concept=2)
        play(learner, *["9"] * 5, focus=concepts[0].pk)
        assert not learner.exercises.filter(item__quiz_questions__quiz=quiz).exists()

    def test_a_quiz_can_be_for_some_learners_and_leaves_when_closed(
        self, classroom, teacher, learners, concepts
    ):
        quiz = create_quiz(classroom, "Extra", by=teacher, concepts=[concepts[1]], learners=learners[:1])
        set_quiz_open(quiz, True, by=teacher)
        assert [bool(current_exercise(learner).quiz_question) for learner in learners] == [True, False]
        set_quiz_open(quiz, False, by=teacher)
        assert current_exercise(learners[0]).quiz_question is None

    def test_an_empty_quiz_and_another_teacher_are_refused(
        self, classroom, teacher, outsider, concepts, client_for
    ):
        new = f"/admin/quizzes/{classroom.pk}/new/"
        assert client_for(teacher).post(new, {"title": "Empty", "per_concept": 3}).status_code == 400
        assert client_for(outsider).get(new).status_code == 404
        assert not Quiz.objects.exists()


@pytest.fixture
def quiz(classroom, teacher, concepts):
    """Open, with the first two items on quartering."""
    quiz = create_quiz(classroom, "Check", by=teacher, concepts=[concepts[1]], per_concept=2)
    set_quiz_open(quiz, True, by=teacher)
    return quiz


def edit(item, **changes):
    for field, value in changes.items():
        setattr(item, field, value)
    save_item(item)


class TestCorrections:
    def test_answers_follow_their_item_to_the_right_concept(self, learner, concepts):
        play(learner, "1/2")
        edit(learner.exercises.get().item, concept=concepts[1])
        assert learner.attempts.get().concept == masteries_of(learner).get().concept == concepts[1]

    def test_a_retired_item_leaves_an_open_quiz(self, learner, quiz):
        exercise = current_exercise(learner)
        edit(exercise.item, is_retired=True)
        with pytest.raises(Conflict):
            answer_exercise(exercise, "1/2", try_number=1)
        assert current_exercise(learner).quiz_question.number == 2

    def test_a_retired_item_gets_no_second_try(self, learner, concepts):
        exercise = current_exercise(learner)
        answer_exercise(exercise, "9", try_number=1)
        edit(exercise.item, is_retired=True)
        assert current_exercise(learner).item != exercise.item

    def test_a_closed_quiz_takes_no_answer_but_hears_a_call_for_help(self, teacher, learner, quiz):
        exercise = current_exercise(learner)
        set_quiz_open(quiz, False, by=teacher)
        for typed in ("1/2", None):
            with pytest.raises(Conflict):
                answer_exercise(exercise, typed, try_number=1)
        answer_exercise(exercise, "죽고 싶어요", try_number=1)
        assert (Attempt.objects.count(), Alert.objects.count()) == (0, 1)


class TestChangingCurriculum:
    @pytest.fixture
    def copy(self, teacher, concepts):
        return copy_curriculum(concepts[0].curriculum, by=teacher)

    def test_the_chosen_concepts_come_along(self, classroom, teacher, learner, concepts, copy):
        set_goals(classroom, [concepts[1]], by=teacher)
        assign_curriculum(classroom, copy)
        assert current_exercise(learner).item.concept == copy.concepts.get(code="Quartering")

    def test_a_paper_tests_concepts_come_along(self, classroom, teacher, concepts, copy):
        paper = create_paper_test(classroom, "1", taken_on=classroom.today(), question_count=1, by=teacher)
        save_grid(paper, {paper.questions.get(): concepts[0]}, {}, by=teacher)
        assign_curriculum(classroom, copy)
        assert [*grid_of(paper)[0].values()] == [copy.concepts.get(code="Halving")]

    @pytest.mark.parametrize("is_copy", [True, False])
    def test_an_open_quiz_goes_on(self, classroom, learner, quiz, copy, is_copy):
        play(learner, "1/2")
        on_screen = current_exercise(learner)
        curriculum = copy if is_copy else get_or_create_curriculum("unrelated")
        assign_curriculum(classroom, curriculum)
        assert current_exercise(learner) == on_screen
        answer_exercise(on_screen, "1/2", try_number=1)
        assert curriculum.concepts.get(name="Quartering").attempts.count() == 2

    def test_a_copied_item_is_not_new_and_its_key_counts(self, classroom, learner, copy):
        play(learner, "1/4")
        item = copy.concepts.get(code="Halving").items.earliest("pk")
        edit(item, answer="1/4")
        assign_curriculum(classroom, copy)
        assert learner.attempts.get().correct
        assert current_exercise(learner).item != item

    def test_generated_quiz_questions_stay_out_of_a_copys_practice(self, classroom, teacher):
        starter = get_or_create_curriculum(STARTER_CURRICULUM)
        assign_curriculum(classroom, starter)
        quiz = create_quiz(classroom, "Later", by=teacher, concepts=practisable_concepts(classroom)[:1])
        asked = list(quiz.questions.values_list("item__question", flat=True))
        assign_curriculum(classroom, copy := copy_curriculum(starter, by=teacher))
        moved = quiz.questions.filter(item__concept__curriculum=copy)
        assert list(moved.values_list("item__question", flat=True)) == asked


class TestPaper:
    @pytest.fixture
    def save(self, classroom, teacher, learners, concepts, client_for):
        quiz = create_paper_test(
            classroom, "Unit 1", taken_on=classroom.today(), question_count=2, by=teacher
        )

        url, phone = f"/admin/quizzes/{classroom.pk}/paper/{quiz.pk}/", client_for(teacher)

        def save(*rows, tested=("halving", "Halving"), from_an_old_tab=False, **more):
            shown = [] if from_an_old_tab else phone.get(url).context["form"]
            form = {f"concept-{number}": name for number, name in enumerate(tested, 1)}
            for learner, marks in zip(learners, rows, strict=True):
                form |= {f"mark-{learner.pk}-{number}": mark for number, mark in enumerate(marks, 1)}
            return phone.post(url, form | more | {field.html_initial_name: field.value() for field in shown})

        return save

    def test_a_grid_becomes_mastery_and_saving_again_only_corrects(self, save, learners):
        for _ in range(2):
            assert save(["o", "ㅌ"], ["1", " "]).status_code == 302
        assert Attempt.objects.count() == 3
        assert masteries_of(learners[0]).get().p_know == DEFAULT_PARAMETERS.mastery([True, False])

        save(["O", "O"], ["", ""])
        assert masteries_of(learners[0]).get().p_know == DEFAULT_PARAMETERS.mastery([True, True])
        assert not masteries_of(learners[1]).exists()

    def test_a_question_that_could_be_guessed_marks_its_answers(self, save, learners):
        save(["O", "O"], ["X", ""])
        save(["O", "O"], ["X", "O"], **{"choices-2": 2})
        assert list(Attempt.objects.order_by("item_label").values_list("choices", flat=True)) == [
            None,
            None,
            2,
            2,
        ]
        assert masteries_of(learners[0]).get().recent == "12"

    def test_an_older_tab_does_not_wipe_marks_that_it_never_saw(self, save):
        save(["O", "O"], ["X", ""])
        save(["", ""], ["", "O"], tested=("", ""), from_an_old_tab=True)
        assert Attempt.objects.count() == 4

    @pytest.mark.parametrize(("mark", "tested"), [("0.7", "Halving"), ("O", "Nothing known"), ("O", "")])
    def test_a_mistake_saves_nothing_and_keeps_what_was_typed(self, save, mark, tested):
        reply = save(["X", mark], ["X", "X"], tested=("Halving", tested))
        assert (reply.status_code, reply.text.count('value="X"'), Attempt.objects.count()) == (400, 3, 0)

    def test_a_test_cannot_be_dated_in_the_future(self, classroom, teacher):
        with pytest.raises(Refusal, match="future"):
            create_paper_test(
                classroom, "Soon", taken_on=classroom.today() + timedelta(1), question_count=2, by=teacher
            )
