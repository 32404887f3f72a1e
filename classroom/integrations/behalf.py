"""Writes that a team or a learner would make on its own screen."""

from contextlib import AbstractContextManager

from django.utils.translation import gettext as _
from rest_framework.request import Request

from classroom import events
from classroom.models import Learner, Team
from classroom.people.access import user_of
from core.errors import Forbidden


def on_behalf_of(pupils: Team | Learner, request: Request) -> AbstractContextManager[None]:
    """Act for the pupils, and log the caller. Refused in a study, whose data must be pupils' own work."""
    if pupils.classroom.study_id and not pupils.classroom.is_rehearsal:
        raise Forbidden(_("In a study's classroom only the team itself can write its work."))
    return events.standing_in(pupils, user_of(request), api_key=request.auth.pk if request.auth else None)
