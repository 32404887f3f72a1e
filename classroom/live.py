"""Which live pages a change reaches."""

from classroom.models import Classroom, Learner, PromptVersion, Team
from core.live import notify


def notify_team(team: Team) -> None:
    notify(team.topic, team.classroom.topic)


def notify_queue(team: Team) -> None:
    """The team has left the queue, so everyone still in it has a new place."""
    waiting = team.classroom.teams.filter(prompts__status=PromptVersion.Status.PENDING)
    notify(team.topic, team.classroom.topic, *(other.topic for other in waiting))


def notify_everyone(classroom: Classroom) -> None:
    notify(classroom.topic, *(team.topic for team in classroom.teams.all()))


def notify_all_screens(classroom: Classroom) -> None:
    """The learners' pages as well."""
    holders: list[Team | Learner] = [*classroom.teams.all(), *classroom.learners.all()]
    notify(classroom.topic, *(holder.topic for holder in holders))
