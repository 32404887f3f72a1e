"""Merging two learner records that belong to the same pupil."""

from django.db import IntegrityError, transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_everyone
from classroom.models import Learner
from classroom.people.actions.cards import reissue_card
from classroom.people.actions.classrooms import move_learner
from classroom.people.actions.solo import keep_one_solo_team
from classroom.people.selectors import keys_to
from core.errors import Conflict, Refusal

# Sent with `kept` and `duplicate`, inside the merging transaction and before any row moves. A higher app
# settles the rows that a learner has only one of, or raises a `Refusal`.
learners_merging = Signal()


@transaction.atomic
def merge_learners(kept: Learner, duplicate: Learner, *, by: Actor) -> None:
    """Give `kept` all that is `duplicate`'s, and delete `duplicate`. The log keeps the old id, as written."""
    classroom = events.lock(kept.classroom)
    if classroom.learners.filter(pk__in=[kept.pk, duplicate.pk]).count() != 2:
        raise Refusal(_("Choose two learners of one classroom."))
    learners_merging.send(Learner, kept=kept, duplicate=duplicate)
    _keep_one_team(kept, duplicate, by)
    _keep_one_card(kept, duplicate, by)
    keep_one_solo_team(kept, duplicate)
    for key in keys_to(Learner):
        try:
            key.model._base_manager.filter(**{key.name: duplicate}).update(**{key.name: kept})
        except IntegrityError:
            message = _("Both have records that one learner can have only once: %(kind)s.")
            raise Conflict(message % {"kind": key.model._meta.verbose_name_plural}) from None
    events.record(classroom, Kind.LEARNERS_MERGED, by, learner=kept.pk, duplicate=duplicate.pk)
    classroom.learners.filter(pk=duplicate.pk).delete()
    notify_everyone(classroom)


def _keep_one_team(kept: Learner, duplicate: Learner, by: Actor) -> None:
    teams = [each.team_id for one in (kept, duplicate) for each in one.memberships.filter(ends_on=None)]
    if len(set(teams)) > 1:
        raise Conflict(_("They are in different teams. If they are one pupil, put both in her team first."))
    if len(teams) > 1:
        move_learner(duplicate, None, by=by)


def _keep_one_card(kept: Learner, duplicate: Learner, by: Actor) -> None:
    if all(learner.cards.filter(revoked_at=None).exists() for learner in (kept, duplicate)):
        # Replacing a card is what signs its devices out. Nobody needs the replacement.
        reissue_card(duplicate, by=by).delete()
