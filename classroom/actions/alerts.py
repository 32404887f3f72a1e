from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.events import Actor, Kind
from classroom.labelling import screen
from classroom.models import Alert, Learner, Redactable, Team
from core.live import notify


def alert_teacher(team: Team | Learner, source: Redactable) -> None:
    """Part of the transaction that stores `source`. A learner's own words never alert through their team."""
    role = "team" if isinstance(team, Team) else "learner"
    alert = Alert(**{role: team})
    alert.source = source
    alert.save()
    events.record(team.classroom, Kind.DISTRESS_ALERT, None, alert=alert.pk, **{role: team.pk})
    notify(team.classroom.topic)


def alert_if_distressed(team: Team, source: Redactable) -> None:
    """For text that no model will see. A child may ask for help in any box."""
    if screen(source.written).distress:
        alert_teacher(team, source)


@transaction.atomic
def acknowledge_alert(alert: Alert, *, by: Actor) -> None:
    classroom = events.lock(alert.classroom)
    if Alert.objects.filter(pk=alert.pk, seen_at=None).update(seen_at=timezone.now()):
        events.record(classroom, Kind.DISTRESS_ALERT_SEEN, by, alert=alert.pk)
        notify(classroom.topic)
