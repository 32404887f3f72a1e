from typing import Any

from django.db.models import Q, QuerySet

from classroom.models import Classroom, Learner
from knowledge.curricula.selectors import curriculum_of
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item, Prerequisite
from tracing.mastery.selectors import levels_in, thresholds_of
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
    masteries, tried = (
        levels_in(learner.classroom).filter(learner=learner),
        learner.exercises.filter(tries__gt=0),
    )
    rows = list(masteries.values_list("concept", "level", "p_know"))
    # With no new question left she cannot prove that she knows a concept, so practice does not wait for it.
    unseen = items.exclude(pk__in=tried.values("item"))
    run_out = masteries.filter(
        level=Level.MID, p_know__gte=thresholds_of(learner.classroom).high_from, concept__generator=""
    ).exclude(concept__in=unseen.values("concept"))
    mastered = {concept for concept, level, _p_know in rows if level == Level.HIGH}
    return Standing(
        mastered=mastered | set(run_out.values_list("concept", flat=True)),
        weak={concept for concept, level, _p_know in rows if level == Level.LOW},
        p_know={concept: p_know for concept, _level, p_know in rows},
        recent=list(tried.order_by("-pk").values_list("item__concept", flat=True)[:RECENT]),
    )
