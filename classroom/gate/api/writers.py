"""Naming who writes in a lesson: a team, or a learner in a lesson for each of them."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from classroom.integrations.records import own
from classroom.lessons.selectors.runs import solo_team_of
from classroom.models import Learner, Team
from classroom.people.access import within_classrooms
from core.api.fields import OwnRow
from core.errors import Conflict


def learner_at(source: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        source=source, allow_null=True, help_text="Who wrote alone. Null for a numbered team."
    )


class WriterSerializer(serializers.Serializer):
    team = OwnRow(lambda user: within_classrooms(Team.with_solo.all(), "classroom", user), required=False)
    learner = own(
        Learner, "classroom", required=False, help_text="Instead of `team`, in a lesson for each learner."
    )

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("team" in given) == ("learner" in given):
            raise serializers.ValidationError({"team": _("Give either a team or a learner.")})
        return given


class WritingTeamSerializer(WriterSerializer):
    """A learner is replaced by the solo team that she writes as."""

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        given = super().validate(given)
        if learner := given.pop("learner", None):
            given["team"] = solo_team_of(learner)
        if given["team"] is None:
            raise Conflict(_("No lesson for each learner has been opened for this learner."))
        return given
