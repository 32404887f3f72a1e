"""Opening and closing a classroom's test, and who takes which form."""

from collections import Counter

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.gate.live import notify_all_screens
from classroom.models import Classroom
from core.errors import Conflict, Refusal
from research.analysis.statistics.sampling import shuffled
from research.outcomes.actions.questions import lock_test
from research.outcomes.events import Kind
from research.outcomes.models import Form, FormOrder, Phase, Sitting
from research.outcomes.selectors import (
    begun_post_test,
    is_too_early_for_post_test,
    standing_answers,
    study_test_of,
)


@transaction.atomic
def prepare_sitting(classroom: Classroom, phase: str) -> Sitting:
    """Make the sitting without opening it, as a test on paper needs. This fixes the questions."""
    if phase not in Phase.values:
        raise Refusal(_("Choose the pre-test or the post-test."))
    test = study_test_of(events.lock(classroom))
    if test is None:
        raise Refusal(_("This classroom has no test. A researcher adds one on the study's page."))
    sitting = lock_test(test).sittings.get_or_create(classroom=classroom, phase=phase)[0]
    assign_forms(sitting)
    return sitting


@transaction.atomic
def open_sitting(classroom: Classroom, phase: str, *, by: Actor) -> Sitting:
    sitting = prepare_sitting(classroom, phase)
    if sitting.is_open:
        return sitting
    if phase == Phase.PRE and begun_post_test(classroom):
        if not is_too_early_for_post_test(classroom):
            raise Conflict(_("The post-test has begun. If it was opened by mistake, take it back first."))
        take_back_post_test(classroom, by=by)
    close_sitting(classroom, by=by)
    sitting.is_open = True
    sitting.save(update_fields=["is_open"])
    events.record(classroom, Kind.TEST_OPENED, by, sitting=sitting.pk, phase=sitting.phase)
    notify_all_screens(classroom)
    return sitting


@transaction.atomic
def close_sitting(classroom: Classroom, *, by: Actor) -> None:
    events.lock(classroom)
    if sitting := classroom.sittings.filter(is_open=True).first():
        sitting.is_open = False
        sitting.save(update_fields=["is_open"])
        events.record(classroom, Kind.TEST_CLOSED, by, sitting=sitting.pk, phase=sitting.phase)
        notify_all_screens(classroom)


@transaction.atomic
def take_back_post_test(classroom: Classroom, *, by: Actor) -> None:
    """Close a post-test that was opened by mistake. Its answers stay stored, but no longer count."""
    if (sitting := begun_post_test(events.lock(classroom))) is None:
        return
    answers = standing_answers(sitting)
    if answers.filter(sample_items__isnull=False).exists():
        raise Conflict(_("The post-test's answers are with the coders, so it cannot be taken back."))
    if sitting.is_open:
        close_sitting(classroom, by=by)
    count = answers.update(replaced_at=timezone.now())
    events.record(classroom, Kind.TEST_TAKEN_BACK, by, sitting=sitting.pk, phase=sitting.phase, count=count)
    notify_all_screens(classroom)


def assign_forms(sitting: Sitting) -> dict[int, str]:
    """Each learner's form in this sitting, by learner id. Anyone without an order of forms gets one."""
    if sitting.classroom.learners.exclude(form_orders__test=sitting.test_id).exists():
        _counterbalance(sitting)
    orders = sitting.test.form_orders.filter(learner__classroom=sitting.classroom_id)
    return {order.learner_id: order.form_in(sitting.phase) for order in orders}


@transaction.atomic
def _counterbalance(sitting: Sitting) -> None:
    """In an order drawn from the seed, each learner starts with the form that is rarer in her classroom."""
    test, classroom = sitting.test, events.lock(sitting.classroom)
    newcomers = {learner.code: learner for learner in classroom.learners.exclude(form_orders__test=test)}
    taken = Counter(order.first_form for order in test.form_orders.filter(learner__classroom=classroom))
    seed = f"{test.seed}:{classroom.pk}"
    orders = []
    for code in shuffled(newcomers, seed):
        form = min(shuffled(Form.values, f"{seed}:{code}"), key=taken.__getitem__)
        taken[form] += 1
        orders.append(FormOrder(test=test, learner=newcomers[code], first_form=form))
    if FormOrder.objects.bulk_create(orders):
        first_forms = [[order.learner_id, order.first_form] for order in orders]
        events.record(classroom, Kind.TEST_FORMS_ASSIGNED, None, seed=test.seed, first_forms=first_forms)
