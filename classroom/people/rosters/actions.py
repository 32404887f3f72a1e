from dataclasses import dataclass
from typing import NamedTuple

from django.db import models, transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from classroom import events
from classroom.events import Actor, Kind
from classroom.gate.live import notify_everyone
from classroom.models import Classroom, Event, Membership
from classroom.people.actions.classrooms import (
    ensure_learners,
    grow_teams,
    move_learner,
    remove_unused_learners,
)
from classroom.people.name_columns import ROLL_WARNING, are_roll_numbers
from classroom.people.rosters.files import read_roster
from classroom.people.selectors import without_records
from core.errors import Conflict


class Change(models.TextChoices):
    ADDED = "added", pgettext_lazy("import", "New")
    MOVED = "moved", pgettext_lazy("import", "Changes team")
    UNCHANGED = "unchanged", pgettext_lazy("import", "Already there")


class Entry(NamedTuple):
    code: str
    team: int | None
    change: Change


@dataclass(frozen=True)
class RosterReport:
    entries: list[Entry]
    ignored: list[str]
    new_teams: int
    unlisted: int

    def counts(self) -> dict[str, int]:
        return {change.value: sum(entry.change == change for entry in self.entries) for change in Change}

    def summary(self) -> str:
        message = _("Learners: %(added)d new, %(moved)d changing team, %(unchanged)d already there.")
        return message % self.counts()

    def warnings(self) -> list[str]:
        findings = [
            (_("Teams added, each with a card to print: %(count)d."), self.new_teams),
            (_("Learners who are not in this file, and stay as they are: %(count)d."), self.unlisted),
        ]
        is_roll = are_roll_numbers([entry.code for entry in self.entries])
        return [
            *([str(ROLL_WARNING)] if is_roll else []),
            *(text % {"count": count} for text, count in findings if count),
        ]


@transaction.atomic
def import_roster(
    classroom: Classroom, data: bytes, *, file_name: str = "", by: Actor = None
) -> RosterReport:
    """Add the new codes and put learners in their teams. Nobody is removed, from the classroom or a team."""
    events.lock(classroom)
    known = {learner.code: learner for learner in classroom.learners.all()}
    roster = read_roster(data, file_name, known.values())
    highest = max(number or 0 for number in roster.teams.values())
    if new_teams := max(0, highest - classroom.teams.count()):
        grow_teams(classroom, highest, by=by)
    teams = {team.number: team for team in classroom.teams.all()}
    memberships = Membership.objects.filter(team__classroom=classroom, ends_on=None)
    current = dict(memberships.values_list("learner__code", "team__number"))
    learners = ensure_learners(classroom, roster.teams, by=by)
    before = dict(memberships.values_list("learner", "team"))
    entries, moves = [], []
    for code, number in roster.teams.items():
        change = Change.UNCHANGED
        if number and number != current.get(code):
            move_learner(learners[code], teams[number], by=by)
            moves.append([learners[code].pk, before.get(learners[code].pk), teams[number].pk])
            change = Change.MOVED
        entries.append(Entry(code, number or current.get(code), change if code in known else Change.ADDED))
    added = [learner.pk for code, learner in learners.items() if code not in known]
    if added or moves:
        events.record(classroom, Kind.ROSTER_IMPORTED, by, added=added, moves=moves)
    return RosterReport(entries, roster.ignored, new_teams, len(known.keys() - roster.teams.keys()))


def latest_roster(classroom: Classroom) -> Event | None:
    """The event of the newest roster that has not been undone. It says what the roster did."""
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
    removed = remove_unused_learners(classroom, added.values_list("pk", flat=True))
    events.record(classroom, Kind.ROSTER_UNDONE, by, serial=roster.serial, learners=removed)
    notify_everyone(classroom)
