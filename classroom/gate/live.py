"""Which live pages a change reaches."""

from classroom.lessons.selectors.work import waiting_line
from classroom.models import Classroom, Learner, PromptVersion, Team
from core.live import notify


def notify_team(team: Team) -> None:
    notify(team.topic, team.classroom.topic)


def notify_queue(team: Team, left: PromptVersion | None = None) -> None:
    """The team has left the queue. Those behind its prompt have a new place; if none is given, all may."""
    behind = [Team(pk=other) for pk, other in waiting_line(team.classroom_id) if not left or pk > left.pk]
    notify(team.topic, team.classroom.topic, unhurried=[other.topic for other in behind])


def notify_everyone(classroom: Classroom) -> None:
    notify(classroom.topic, *(team.topic for team in classroom.teams.all()))


def notify_all_screens(classroom: Classroom) -> None:
    """The learners' pages as well."""
    holders: list[Team | Learner] = [*classroom.teams.all(), *classroom.learners.all()]
    notify(classroom.topic, *(holder.topic for holder in holders))
