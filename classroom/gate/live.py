"""Which live pages a change reaches."""

from classroom.lessons.selectors.work import waiting_line
from classroom.models import Classroom, Learner, PromptVersion, Team
from core.live import notify, part_of

# The one part of a team's page that changes by itself. The desk's parts are its cards, by their teams' ids.
PLACE_IN_LINE = "place"


def notify_team(team: Team) -> None:
    """The team's own page, and its card on the desk."""
    notify(team.topic, _card_of(team))


def notify_author(author: Team | Learner) -> None:
    """Their pages and the desk. A learner's lesson is a page of her solo team's."""
    solo = Team.with_solo.filter(learner=author) if isinstance(author, Learner) else Team.with_solo.none()
    notify(author.classroom.topic, author.topic, *(team.topic for team in solo))


def notify_card(team: Team) -> None:
    """For what the teacher sees and the team does not."""
    notify(_card_of(team))


def notify_decided(prompt: PromptVersion) -> None:
    """The prompt has left the line, so those behind it have a new place."""
    team = prompt.team
    behind = [other for pk, other in waiting_line(team.classroom_id) if pk > prompt.pk]
    desk = team.classroom.topic if prompt.is_projected else _card_of(team)
    notify(team.topic, desk, *(part_of(Team(pk=other).topic, PLACE_IN_LINE) for other in behind))


def notify_everyone(classroom: Classroom) -> None:
    notify(classroom.topic, *(team.topic for team in Team.with_solo.filter(classroom=classroom)))


def notify_all_screens(classroom: Classroom) -> None:
    """The learners' pages as well."""
    holders: list[Team | Learner] = [*Team.with_solo.filter(classroom=classroom), *classroom.learners.all()]
    notify(classroom.topic, *(holder.topic for holder in holders))


def _card_of(team: Team) -> str:
    return part_of(Classroom(pk=team.classroom_id).topic, team.pk)
