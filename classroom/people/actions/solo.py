"""The teams of one in which learners take a lesson that is for each of them."""

from django.db import transaction
from django.utils.translation import gettext as _

from classroom import events
from classroom.models import Classroom, Learner, Team
from core.errors import Conflict
from core.live import notify


@transaction.atomic
def add_solo_teams(classroom: Classroom) -> None:
    """One for each learner who has none."""
    events.lock(classroom)
    without = classroom.learners.filter(solo_team=None)
    if Team.with_solo.bulk_create(Team(classroom=classroom, learner=learner) for learner in without):
        notify(classroom.topic)


def keep_one_solo_team(kept: Learner, duplicate: Learner) -> None:
    """Part of merging two learners."""
    teams = Team.with_solo.in_bulk([kept.pk, duplicate.pk], field_name="learner_id")
    if len(teams) < 2:
        return
    ours, theirs = teams[kept.pk], teams[duplicate.pk]
    if ours.submissions.filter(run__in=theirs.submissions.values("run")).exists():
        raise Conflict(_("Both wrote in the same lesson, so they cannot be merged."))
    theirs.submissions.update(team=ours, is_reopened=False)
    theirs.prompts.update(team=ours)
    theirs.delete()
