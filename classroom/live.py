"""Which live pages a change reaches."""

from classroom.models import Classroom, Team
from core.live import notify


def notify_team(team: Team) -> None:
    notify(team.topic, team.classroom.topic)


def notify_everyone(classroom: Classroom) -> None:
    notify(classroom.topic, *(team.topic for team in classroom.teams.all()))
