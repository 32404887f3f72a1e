from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_all_screens
from classroom.models import Classroom, PromptVersion
from core.errors import NotNow, Refusal
from core.live import notify


@transaction.atomic
def set_paused(classroom: Classroom, paused: bool, *, by: Actor) -> None:
    if events.lock(classroom).is_paused == paused:
        return
    classroom.is_paused = paused
    classroom.save(update_fields=["is_paused"])
    events.record(classroom, Kind.SCREENS_PAUSED if paused else Kind.SCREENS_RESUMED, by)
    notify_all_screens(classroom)


def lock_for_pupils(classroom: Classroom) -> None:
    """Lock the classroom for a write by a team or a learner. Refuses while the classroom is paused."""
    if events.lock(classroom).is_paused:
        raise NotNow(_("Your teacher has paused the screens."))


@transaction.atomic
def set_projected(prompt: PromptVersion, projected: bool, *, by: Actor) -> None:
    classroom = events.lock(prompt.team.classroom)
    if projected and not prompt.may_be_projected:
        raise Refusal(_("A flagged or blocked prompt cannot go on the projector."))
    PromptVersion.objects.filter(pk=prompt.pk).update(is_projected=projected)
    events.record(classroom, Kind.PROJECTOR_CHANGED, by, prompt=prompt.pk, projected=projected)
    notify(classroom.topic)


@transaction.atomic
def clear_projector(classroom: Classroom, *, by: Actor) -> None:
    for prompt in PromptVersion.objects.filter(team__classroom=classroom, is_projected=True):
        set_projected(prompt, False, by=by)
