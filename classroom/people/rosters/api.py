"""`POST /api/v1/rosters/`: learners by the caller's own codes, under the rules of the roster upload."""

import csv
import io
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.people.access import classrooms_of
from classroom.people.actions.classrooms import MAX_TEAMS
from classroom.people.rosters.actions import Change, import_roster
from classroom.people.rosters.files import MAX_ROWS
from core.api.fields import OwnRow
from core.api.tables import Label, errors_by_row


class RosterLineSerializer(serializers.Serializer):
    code = Label(max_length=64, help_text="A pseudonym of letters and digits, never a name.")
    team_number = serializers.IntegerField(
        min_value=1, max_value=MAX_TEAMS, allow_null=True, default=None, help_text="Null moves nobody."
    )

    def to_internal_value(self, data: Any) -> Any:
        # In a file `team` is a number, and on other routes an id. Ignoring it would silently move nobody.
        if isinstance(data, dict) and "team" in data:
            raise serializers.ValidationError({"team": _("Give the team's number as team_number.")})
        return super().to_internal_value(data)


class RosterSerializer(serializers.Serializer):
    classroom = OwnRow(classrooms_of)
    learners = serializers.ListField(child=RosterLineSerializer(), min_length=1, max_length=MAX_ROWS)


class RosterEntrySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    code = serializers.CharField(help_text="As the classroom spells it.")
    team_number = serializers.IntegerField(source="team", allow_null=True)
    change = serializers.ChoiceField(Change.choices)


class RosterReportSerializer(serializers.Serializer):
    learners = RosterEntrySerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())


class Rosters(Resource):
    area = Area.CLASSROOMS
    serializer_class = RosterReportSerializer

    @extend_schema(
        summary="Add learners by code, and put them in teams",
        request=RosterSerializer,
        responses={200: RosterReportSerializer},
        examples=[
            OpenApiExample(
                "Two learners",
                {"classroom": 1, "learners": [{"code": "S01", "team_number": 1}, {"code": "S02"}]},
                request_only=True,
            )
        ],
    )
    def create(self, request: Request) -> Response:
        """All or nothing. Missing teams are added; nobody is removed."""
        given = self.validated(RosterSerializer)
        table = io.StringIO()
        rows = [(line["code"], line["team_number"]) for line in given["learners"]]
        csv.writer(table).writerows([("code", "team"), *rows])
        with errors_by_row("learners"):
            report = import_roster(given["classroom"], table.getvalue().encode("utf-8-sig"), by=self.user)
        ids = dict(given["classroom"].learners.values_list("code", "pk"))
        learners = [{"id": ids[entry.code], **entry._asdict()} for entry in report.entries]
        return self.show({"learners": learners, "warnings": report.warnings()})


router = SimpleRouter(use_regex_path=False)
router.register("rosters", Rosters, "roster")
