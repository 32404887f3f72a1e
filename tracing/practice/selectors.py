from typing import Any

from django.db.models import Max, Q, QuerySet

from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item, Prerequisite
from tracing.mastery.selectors import levels_in
from tracing.models import Level, QuizQuestion
from tracing.practice.sequencing import RECENT, Sequencer, Standing


def items_kept_for_quizzes(classroom: Classroom) -> QuerySet[QuizQuestion, Any]:
    """Practice would give these questions, and their answers, away."""
    return (
        QuizQuestion.objects.filter(quiz__classroom=classroom)
        .exclude(item=None)
        .values_list("item", flat=True)
    )


def practisable_concepts(classroom: Classroom) -> QuerySet[Concept]:
    """The concepts that have questions, in teaching order."""
    return _with_questions(classroom, items_for(classroom))


def next_concept(learner: Learner, *, focus: int | None = None) -> Concept | None:
    """The concept that the learner chose, `focus`, stays next until it is mastered."""
    classroom = learner.classroom
    free_items = items_for(classroom).exclude(pk__in=items_kept_for_quizzes(classroom))
    concepts, standing = _with_questions(classroom, free_items).in_bulk(), _standing_of(learner, free_items)
    if focus in concepts and focus not in standing.mastered:
        return concepts[focus]
    edges = Prerequisite.objects.filter(concept__curriculum=curriculum_of(classroom))
    goals = classroom.practice_goals.order_by("concept").values_list("concept", flat=True)
    sequencer = Sequencer(sorted(concepts), edges.values_list("prerequisite", "concept"))
    return concepts.get(sequencer.next_concept(standing, [*filter(None, [focus]), *goals]))


def quiz_questions_due(learner: Learner) -> QuerySet[QuizQuestion]:
    """What the learner has yet to answer in the quizzes that are open to them."""
    quizzes = learner.classroom.quizzes.filter(Q(learners=None) | Q(learners=learner), is_open=True)
    answered = learner.exercises.filter(tries__gt=0).exclude(quiz_question=None).values("quiz_question")
    return QuizQuestion.objects.filter(quiz__in=quizzes, item__is_retired=False).exclude(pk__in=answered)


def _with_questions(classroom: Classroom, items: QuerySet[Item]) -> QuerySet[Concept]:
    has_questions = ~Q(generator="") | Q(pk__in=items.values("concept"))
    return curriculum_of(classroom).concepts.filter(has_questions).order_by("pk")


def _standing_of(learner: Learner, items: QuerySet[Item]) -> Standing:
    rows = list(
        levels_in(learner.classroom).filter(learner=learner).values_list("concept", "level", "p_know")
    )
    recent = learner.exercises.filter(tries__gt=0).order_by("-pk").values_list("item__concept", flat=True)
    used_up = _used_up(learner, items)
    return Standing(
        mastered={concept for concept, level, _p_know in rows if level == Level.HIGH} | used_up,
        weak={concept for concept, level, _p_know in rows if level == Level.LOW},
        # Revision goes to the least sure, and should prefer a concept that has something new to ask.
        p_know={concept: 1 if concept in used_up else p_know for concept, _level, p_know in rows},
        recent=list(recent[:RECENT]),
    )


def _used_up(learner: Learner, items: QuerySet[Item]) -> set[int]:
    """The concepts whose every question she has answered rightly since her last counted mistake there.

    A repeat is no evidence, so more practice could never raise her level.
    """
    items = items.filter(concept__generator="")
    mistakes = learner.attempts.counted().filter(correct=False)
    missed_at = dict(mistakes.values_list("concept").annotate(Max("answered_at")))
    right = learner.exercises.filter(item__in=items, was_right_first=True)
    solved = {
        item: concept
        for item, concept, asked_at in right.values_list("item", "item__concept", "created_at")
        if concept not in missed_at or asked_at > missed_at[concept]
    }
    begun = set(solved.values())
    left = items.filter(concept__in=begun).values_list("pk", "concept")
    return begun - {concept for item, concept in left if item not in solved}
