"""A classroom's time with a lesson, and each team's part in it."""

from http import HTTPStatus

from django.db import transaction
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom import events
from classroom.integrations.records import ClassroomRows, Record, filters, own, reads, verb
from classroom.lessons.actions import peers, runs
from classroom.lessons.selectors.lessons import lessons_of, lessons_to_open
from classroom.models import Classroom, LessonRun, Submission, Team
from classroom.people.actions.classrooms import MAX_TEAMS
from classroom.people.study_rules import require_in_protocol
from core.api.fields import OwnRow
from core.errors import Conflict, Refusal


class LessonRunSerializer(Record):
    class Meta:
        model = LessonRun
        fields = ["id", "classroom", "lesson", "mode", "opened_at", "closed_at"]


class LessonOpeningSerializer(serializers.Serializer):
    classroom = own(Classroom, "pk")
    lesson = OwnRow(lessons_of)


class OneTeamSerializer(serializers.Serializer):
    team = own(Team, "classroom")


class DealSerializer(serializers.Serializer):
    absent = serializers.ListField(
        child=own(Team, "classroom"), max_length=MAX_TEAMS, default=list, help_text="Teams to leave out."
    )


class SubmissionSerializer(Record):
    class Meta:
        model = Submission
        fields = ["id", "run", "team", "return_count", "is_reopened", "created_at"]


@reads("List lesson runs", "Read a lesson run")
class LessonRuns(ClassroomRows):
    """One classroom's time with one lesson version. A classroom has at most one open."""

    queryset = LessonRun.objects.order_by("pk")
    serializer_class = LessonRunSerializer
    filterset_class = filters(
        classroom="classroom", lesson="lesson", is_open=BooleanFilter("closed_at", lookup_expr="isnull")
    )

    @extend_schema(summary="Open a lesson", request=LessonOpeningSerializer)
    def create(self, request: Request) -> Response:
        """Closes whatever is open. A lesson that was opened before gives the same run, with its work."""
        given = self.validated(LessonOpeningSerializer)
        classroom, lesson = given["classroom"], given["lesson"]
        require_in_protocol(classroom, lesson)
        was_taught = classroom.runs.filter(lesson=lesson).exists()
        if not (was_taught or lessons_to_open(classroom, self.user).contains(lesson)):
            raise Conflict(_("This classroom can open only the current version of a lesson of yours."))
        return self.show(runs.open_lesson(classroom, lesson, by=self.user), HTTPStatus.CREATED)

    @verb("Close a lesson")
    @transaction.atomic
    def close(self, request: Request, pk: int) -> Response:
        """Decisions in their grace period stand, and undecided prompts expire. A closed run is left alone."""
        run = self.get_object()
        # Under the lock, so that a late request cannot close the lesson that was opened after this one.
        if events.lock(run.classroom).runs.filter(pk=run.pk, closed_at=None).exists():
            runs.close_lesson(run.classroom, by=self.user)
        return self.show_afresh(run)

    @verb("Reopen a closed lesson for one team", request=OneTeamSerializer)
    def reopen_for_team(self, request: Request, pk: int) -> Response:
        """The team sees it instead of whatever the class is doing."""
        run = self.get_object()
        runs.reopen_for_team(run, _in(run, self.validated(OneTeamSerializer)["team"]), by=self.user)
        return self.show(run)

    @verb("Bring a team back to the class's lesson", request=OneTeamSerializer)
    @transaction.atomic
    def close_for_team(self, request: Request, pk: int) -> Response:
        """Does nothing unless this run is reopened for the team."""
        run = self.get_object()
        team = _in(run, self.validated(OneTeamSerializer)["team"])
        events.lock(run.classroom)
        if run.submissions.filter(team=team, is_reopened=True).exists():
            runs.close_for_team(team, by=self.user)
        return self.show(run)

    @verb("Deal a peer lesson's prompts to other teams", request=DealSerializer)
    def deal(self, request: Request, pk: int) -> Response:
        """`peer-returns` then lists who reads what. Dealing again keeps every finished return."""
        run = self.get_object()
        teams = [_in(run, team) for team in self.validated(DealSerializer)["absent"]]
        absent = [team.number for team in teams if team.number]
        peers.deal_prompts(run, by=self.user, absent=absent)
        return self.show(run)


@reads("List submissions", "Read a submission")
class Submissions(ClassroomRows):
    """A team's work in one lesson. It begins with the first thing that the team writes."""

    classroom_path = "team__classroom"
    queryset = Submission.objects.order_by("pk")
    serializer_class = SubmissionSerializer
    filterset_class = filters(classroom=classroom_path, run="run", team="team", is_reopened=BooleanFilter())


def _in(run: LessonRun, team: Team) -> Team:
    if team.classroom_id != run.classroom_id:
        raise Refusal(_("That team belongs to another classroom."))
    return team
