import random
from contextlib import suppress

from django.db import transaction
from django.db.models import F, Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.gate.actions.screens import lock_for_pupils
from classroom.labelling import Screening
from classroom.models import Activity, Learner, Team
from classroom.people.study_rules import require_allowed
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.redactable import new_salt
from classroom.safety.screening import screen_text
from core.errors import Conflict, Refusal
from core.live import notify
from core.text.typed import accept_text
from knowledge.curricula.actions.curricula import concept_in
from knowledge.curricula.selectors import curriculum_of
from knowledge.items.actions.items import generate_item
from knowledge.items.grading import grade
from knowledge.items.mistakes import mistake_in
from knowledge.items.selectors import items_for
from knowledge.models import Concept, Item
from tracing.actions import record_attempt
from tracing.attempts.selectors import choices_of, label_of
from tracing.models import Exercise
from tracing.next_steps.difficulty import demanding_seed
from tracing.next_steps.selectors import items_kept_for_quizzes
from tracing.practice.actions.examples import example_for, generated_example
from tracing.practice.events import Kind
from tracing.practice.models import BEGUN, MAX_KEPT_LENGTH, MAX_TYPED_LENGTH, SAFE_TO_DELETE
from tracing.practice.progress import items_seen_by
from tracing.practice.selectors import NextStep, next_step, quiz_questions_due

DRAWS_FOR_A_NEW_QUESTION = 12


@transaction.atomic
def start_turn(team: Team, learner: Learner) -> None:
    require_allowed(team.classroom, Activity.PRACTICE)
    events.lock(team.classroom)
    learner.exercises.filter(is_current=True, is_over=True).update(is_current=False)  # Move on.
    events.record(team.classroom, Kind.TURN_STARTED, team, learner=learner.pk)


def current_exercise(learner: Learner, *, focus: int | None = None) -> Exercise | None:
    """What is on the learner's screen, served now if nothing is. Reloading never skips a question."""
    require_allowed(learner.classroom, Activity.PRACTICE)
    if exercise := _still_current(learner, focus):
        return exercise
    with transaction.atomic():
        events.lock(learner.classroom)
        if exercise := _still_current(learner, focus):
            return exercise
        untried = learner.exercises.filter(is_current=True, tries=0)
        untried.filter(SAFE_TO_DELETE).delete()
        untried.update(quiz_question=None)  # Holds screened text, so stays. Its quiz may ask again.
        learner.exercises.filter(is_current=True).update(is_current=False)
        if question := quiz_questions_due(learner).first():
            assert question.item is not None  # Only paper questions lack one, and they are never due.
            return learner.exercises.create(item=question.item, quiz_question=question)
        step = next_step(learner, focus=focus)
        return _serve(learner, step) if step else None


def _serve(learner: Learner, step: NextStep) -> Exercise:
    exercise = Exercise(learner=learner, item=_item_for(learner, step), reason=step.reason.value)
    if exercise.allows_help:
        exercise.example = example_for(learner, exercise.item)
    exercise.save()
    return exercise


def answer_exercise(exercise: Exercise, typed: str | None, *, try_number: int) -> None:
    """Grade a try; None gives up. A repeated request, whose `try_number` is spent, changes nothing."""
    if typed is not None:
        typed = accept_text(typed, limit=MAX_TYPED_LENGTH, if_empty=_("Write your answer first."))
        # Stored before grading, which refuses text that is not an answer and would roll back the alert.
        if not (screening := screen_text(typed)).is_clear:
            _keep_for_teacher(exercise, typed, screening)
        if screening.distress:
            with suppress(Refusal):  # A pupil in distress must not be told to "write one number".
                _grade_try(exercise, typed, try_number)
            return
    _grade_try(exercise, typed, try_number)


@transaction.atomic
def _keep_for_teacher(exercise: Exercise, typed: str, screening: Screening) -> None:
    """Append flagged or unscreened text, so that later words never overwrite a call for help."""
    events.lock(exercise.learner.classroom)
    row = Exercise.objects.filter(pk=exercise.pk).first()
    if row is None or typed in row.call_for_help.splitlines():
        return
    earlier = [] if row.redacted_at else row.flags
    was_unscreened, row.mistaken_flags = row.is_unscreened, []
    row.take(screening)
    known = [flag for flag in earlier if flag not in row.flags]
    row.flags, row.is_unscreened = [*earlier, *row.flags], row.is_unscreened or was_unscreened
    row.call_for_help = f"{row.call_for_help}\n{typed}".strip()[-MAX_KEPT_LENGTH:]
    _save_new_text(row)
    act_on_screening(row, known=known)


def _save_new_text(exercise: Exercise) -> None:
    """An exercise can be erased while it is on screen. What is typed afterwards must be erasable too."""
    if exercise.written:
        exercise.salt, exercise.redacted_at = exercise.salt or new_salt(), None
    exercise.save()


@transaction.atomic
def show_hint(exercise: Exercise, *, number: int) -> None:
    """Show the next hint. A repeated request, whose `number` is already showing, changes nothing.

    A hint before any try is recorded at once as a wrong attempt, so leaving the question cannot undo it.
    """
    exercise = _locked(exercise)
    if exercise.is_over or number != exercise.hints_shown + 1:
        return
    _require_open(exercise)
    if not exercise.has_another_hint:
        raise Refusal(_("There is no hint to show for this question."))
    if not exercise.tries:
        exercise.was_hinted_first = True
        _record_if_new(exercise, is_right=False)
    exercise.hints_shown, exercise.worked_at = number, timezone.now()
    exercise.save()
    learner = exercise.learner
    events.record(learner.classroom, Kind.HINT_SHOWN, learner, exercise=exercise.pk, number=number)
    notify(learner.topic)


@transaction.atomic
def _grade_try(exercise: Exercise, typed: str | None, try_number: int) -> None:
    exercise = _locked(exercise)
    if exercise.is_over or try_number != exercise.tries + 1:
        return
    _require_open(exercise)
    learner, item = exercise.learner, exercise.item
    is_right = typed is not None and grade(item, typed)
    mistake = mistake_in(item, typed) if typed and not is_right else None

    is_evidence = _record_if_new(exercise, is_right=is_right)
    if try_number == 1:
        exercise.first_answer = typed or ""
        exercise.was_right_first = is_right and not exercise.was_hinted_first
    elif exercise.first_answer:
        exercise.later_answer = typed or ""
    if mistake and not exercise.mistake:
        exercise.mistake = mistake.key
    exercise.tries, exercise.is_solved, exercise.worked_at = try_number, is_right, timezone.now()
    is_last_try = try_number >= _tries_allowed(exercise, is_known_mistake=mistake is not None)
    exercise.is_over = is_right or typed is None or is_last_try
    _save_new_text(exercise)
    if not is_evidence:  # A new attempt has already been logged and published.
        events.record(
            learner.classroom, Kind.EXERCISE_REPEATED, learner, exercise=exercise.pk, right=is_right
        )
        notify(learner.topic, learner.classroom.topic)


def _locked(exercise: Exercise) -> Exercise:
    """The exercise as it stands once its classroom is locked."""
    lock_for_pupils(exercise.learner.classroom)
    require_allowed(exercise.learner.classroom, Activity.PRACTICE)
    return Exercise.objects.filter(pk=exercise.pk).first() or exercise


def _require_open(exercise: Exercise) -> None:
    if not Exercise.objects.filter(pk=exercise.pk, is_current=True).exists():
        raise Conflict(_("This page is out of date. Please reload it and try again."))
    if exercise.quiz_question and not exercise.quiz_question.quiz.is_open:
        raise Conflict(_("This quiz has ended."))
    if exercise.item.is_retired:
        raise Conflict(_("Your teacher has taken this question away."))


def _record_if_new(exercise: Exercise, *, is_right: bool) -> bool:
    """Record an attempt if this is her first move on the item, and say whether it was."""
    learner, item = exercise.learner, exercise.item
    if item.pk in items_seen_by(learner, item.concept):
        return False
    concept = concept_in(learner.classroom, item.concept)
    exercise.attempt = record_attempt(
        learner, concept, is_right, item_label=label_of(item), choices=choices_of(item), by=learner
    )
    return True


@transaction.atomic
def move_on(exercise: Exercise) -> None:
    Exercise.objects.filter(pk=exercise.pk, is_over=True).update(is_current=False)
    notify(exercise.learner.topic)


def fresh_item(concept: Concept, seen: set[int], rng: random.Random, *, is_harder: bool = False) -> Item:
    """A generated item: not the worked example, nor one in `seen`, unless next to none are left."""
    avoided = seen | {generated_example(concept).pk}
    for _draw in range(DRAWS_FOR_A_NEW_QUESTION):
        seed = demanding_seed(concept.generator, rng) if is_harder else rng.randrange(2**31)
        item = generate_item(concept, seed)
        if item.pk not in avoided:
            break
    return item


def _still_current(learner: Learner, focus: int | None) -> Exercise | None:
    """The exercise on screen. An untried one is dropped if a quiz opens or closes, or the focus changes."""
    on_screen = learner.exercises.filter(is_current=True)
    exercise = on_screen.select_related("item__concept", "quiz_question__quiz").first()
    if exercise is None or (exercise.item.is_retired and not exercise.is_over):
        return None
    if exercise.tries or exercise.hints_shown:
        return exercise
    due = quiz_questions_due(learner).first()
    if due or exercise.quiz_question:
        return exercise if exercise.quiz_question == due else None
    if exercise.item.concept.curriculum_id != curriculum_of(learner.classroom).pk:
        return None
    if focus in {None, exercise.item.concept_id}:
        return exercise
    step = next_step(learner, focus=focus)
    return exercise if step and step.concept == exercise.item.concept else None


def _item_for(learner: Learner, step: NextStep) -> Item:
    """Teachers' own items come first, then generated ones, and failing both the one seen longest ago."""
    concept = step.concept
    tried = learner.exercises.filter(BEGUN, item__concept=concept)
    seen = items_seen_by(learner, concept)
    kept = set(items_kept_for_quizzes(learner.classroom))
    authored = items_for(learner.classroom).filter(concept=concept).exclude(pk__in=kept)
    if item := authored.exclude(pk__in=seen).order_by("pk").first():
        return item
    if concept.generator:
        rng = random.Random(f"{learner.pk}:{concept.pk}:{tried.count()}")
        return fresh_item(concept, seen | kept, rng, is_harder=step.is_harder)
    last_asked = Max("exercises", filter=Q(exercises__learner=learner))
    return authored.annotate(last=last_asked).earliest(F("last").asc(nulls_first=True))


def _tries_allowed(exercise: Exercise, *, is_known_mistake: bool) -> int:
    """A known mistake on a second try earns a third, to use its reply. Choices could then be guessed."""
    choices = exercise.item.local_choices
    if exercise.quiz_question_id or len(choices) == 2:
        return 1
    return 3 if is_known_mistake and not choices else 2
