"""Taking a roster back. What it did is read from its event."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor
from classroom.gate.live import notify_everyone
from classroom.models import Classroom, Event, Membership
from classroom.people.actions.classrooms import move_learner
from classroom.people.rosters.events import Kind
from classroom.people.rosters.merging import without_records
from core.errors import Conflict


def latest_roster(classroom: Classroom) -> Event | None:
    """The newest that has not been undone."""
    undone = [event.data["serial"] for event in classroom.events.filter(kind=Kind.ROSTER_UNDONE)]
    rosters = classroom.events.filter(kind=Kind.ROSTER_IMPORTED).exclude(serial__in=undone)
    return rosters.order_by("serial").last()


@transaction.atomic
def undo_roster(roster: Event, *, by: Actor) -> None:
    """A learner who has been moved since stays where she is, and one who has other records is kept."""
    classroom = events.lock(roster.classroom)
    if roster != latest_roster(classroom):
        raise Conflict(_("This page is out of date. Please reload it and try again."))
    learners, teams = classroom.learners.in_bulk(), classroom.teams.in_bulk()
    current = Membership.objects.filter(team__classroom=classroom, ends_on=None)
    team_of = dict(current.values_list("learner", "team"))
    for learner, before, after in roster.data["moves"]:
        if team_of.get(learner) == after:
            move_learner(learners[learner], teams.get(before), by=by)

    # Consent and erasure go by who was in a team when it wrote, so a team that has worked keeps its members.
    since = classroom.events.filter(serial__gt=roster.serial)
    idle = [
        team
        for team in teams
        if not since.filter(Q(actor=f"team:{team}") | Q(data__on_behalf=True, data__team=team)).exists()
    ]
    added = classroom.learners.filter(pk__in=roster.data["added"]).exclude(pk__in=current.values("learner"))
    Membership.objects.filter(learner__in=without_records(added, ignoring=Membership), team__in=idle).delete()
    removed = list(without_records(added).values_list("pk", flat=True))
    added.filter(pk__in=removed).delete()
    events.record(classroom, Kind.ROSTER_UNDONE, by, serial=roster.serial, learners=removed)
    notify_everyone(classroom)
