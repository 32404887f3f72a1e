"""The team or learner that an address on the desk names."""

from django.shortcuts import get_object_or_404
from django.urls.converters import StringConverter

from classroom.models import Classroom, Learner, Team

SOLO = "solo-"


class TeamKeyConverter(StringConverter):
    """`Team.key`: a team's number, or a learner's id after the prefix."""

    regex = f"(?:{SOLO})?[0-9]{{1,18}}"


def writer_by_key(classroom: Classroom, key: str) -> Team | Learner:
    if key.startswith(SOLO):
        return get_object_or_404(classroom.learners, pk=key.removeprefix(SOLO))
    return get_object_or_404(classroom.teams, number=key)


def team_by_key(classroom: Classroom, key: str) -> Team:
    writer = writer_by_key(classroom, key)
    return writer if isinstance(writer, Team) else get_object_or_404(Team.with_solo, learner=writer)
