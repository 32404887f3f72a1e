"""A classroom's time with a lesson, and each team's part in it."""

from http import HTTPStatus
from typing import TypeVar

from django.db import transaction
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom import events
from classroom.gate.actions import reviews
from classroom.gate.api.prompts import ReviewSerializer, carries_an_edit
from classroom.gate.api.writers import WriterSerializer, learner_at
from classroom.integrations.records import ClassroomRows, Record, filters, own, reads, verb
from classroom.lessons.actions import peers, runs
from classroom.lessons.selectors.lessons import lessons_of, lessons_to_open
from classroom.lessons.selectors.runs import solo_team_of
from classroom.models import Classroom, Gate, Learner, LessonRun, PromptVersion, Review, Submission, Team
from classroom.people.actions.classrooms import MAX_TEAMS
from classroom.people.study_rules import require_in_protocol
from core.api.fields import OwnRow
from core.errors import Conflict, Refusal

Writer = TypeVar("Writer", bound=Team | Learner)


class LessonRunSerializer(Record):
    class Meta:
        model = LessonRun
        fields = ["id", "classroom", "lesson", "mode", "gate", "opened_at", "closed_at"]


class LessonOpeningSerializer(serializers.Serializer):
    classroom = own(Classroom, "pk")
    lesson = OwnRow(lessons_of)


class OneTeamSerializer(WriterSerializer):
    """A team, or a learner."""


class GateSerializer(serializers.Serializer):
    gate = serializers.ChoiceField(Gate.choices)


class PassingSerializer(serializers.Serializer):
    prompts = serializers.ListField(
        child=own(PromptVersion, PromptVersion.classroom_path), min_length=1, max_length=reviews.MAX_AT_ONCE
    )


class PassedSerializer(serializers.Serializer):
    reviews = ReviewSerializer(many=True)
    left_out = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Prompts that are flagged, unscreened or no longer waiting.",
    )


class TakingBackSerializer(serializers.Serializer):
    reviews = serializers.ListField(
        child=own(Review, Review.classroom_path), min_length=1, max_length=reviews.MAX_AT_ONCE
    )


class TakenBackSerializer(serializers.Serializer):
    too_late = serializers.ListField(
        child=serializers.IntegerField(), help_text="Reviews that had already taken effect."
    )


class DealSerializer(serializers.Serializer):
    absent = serializers.ListField(
        child=own(Team, "classroom"), max_length=MAX_TEAMS, default=list, help_text="Teams to leave out."
    )


class SubmissionSerializer(Record):
    learner = learner_at("team.learner_id")

    class Meta:
        model = Submission
        fields = ["id", "run", "team", "learner", "return_count", "is_reopened", "created_at"]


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

    @verb("Choose which prompts wait for the teacher", request=GateSerializer)
    def set_gate(self, request: Request, pk: int) -> Response:
        """Those that are waiting go on waiting. Only in loop mode, and not in a study."""
        return self.carry_out(runs.set_gate, body=GateSerializer)

    @verb("Pass several prompts at once", request=PassingSerializer, responses=PassedSerializer)
    def pass_prompts(self, request: Request, pk: int) -> Response:
        """In one transaction, and only those named. Not in a study."""
        run = self.get_object()
        if carries_an_edit(request):
            reviews.refuse_edit(run.classroom, None, by=self.user)
        ids = _ids_in(run, self.validated(PassingSerializer)["prompts"], "submission__run")
        passed = reviews.pass_prompts(run.classroom, ids, by=self.user)
        left_out = sorted(ids - {review.prompt_id for review in passed})
        return Response(PassedSerializer({"reviews": passed, "left_out": left_out}).data)

    @verb("Take several decisions back", request=TakingBackSerializer, responses=TakenBackSerializer)
    def take_back_reviews(self, request: Request, pk: int) -> Response:
        """Their prompts then wait for another."""
        run = self.get_object()
        ids = _ids_in(run, self.validated(TakingBackSerializer)["reviews"], "prompt__submission__run")
        return Response({"too_late": reviews.take_back_reviews(run.classroom, ids, by=self.user)})

    @verb("Reopen a closed lesson for one team or learner", request=OneTeamSerializer)
    def reopen_for_team(self, request: Request, pk: int) -> Response:
        """The team sees it instead of whatever the class is doing."""
        run = self.get_object()
        runs.reopen_for(run, self._writer_in(run), by=self.user)
        return self.show(run)

    @verb("Bring a team or a learner back to the class's lesson", request=OneTeamSerializer)
    @transaction.atomic
    def close_for_team(self, request: Request, pk: int) -> Response:
        """Does nothing unless this run is reopened for the team."""
        run = self.get_object()
        writer = self._writer_in(run)
        team = solo_team_of(writer) if isinstance(writer, Learner) else writer
        events.lock(run.classroom)
        if team and run.submissions.filter(team=team, is_reopened=True).exists():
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

    def _writer_in(self, run: LessonRun) -> Team | Learner:
        [writer] = self.validated(OneTeamSerializer).values()
        return _in(run, writer)


@reads("List submissions", "Read a submission")
class Submissions(ClassroomRows):
    """A team's work in one lesson. It begins with the first thing that the team writes."""

    classroom_path = "team__classroom"
    queryset = Submission.objects.select_related("team").order_by("pk")
    serializer_class = SubmissionSerializer
    filterset_class = filters(
        classroom=classroom_path, run="run", team="team", learner="team__learner", is_reopened=BooleanFilter()
    )


def _ids_in(run: LessonRun, rows: list[PromptVersion] | list[Review], run_path: str) -> set[int]:
    ids = {row.pk for row in rows}
    if type(rows[0]).objects.filter(pk__in=ids).exclude(**{run_path: run}).exists():
        raise Refusal(_("That is not part of this lesson."))
    return ids


def _in(run: LessonRun, team: Writer) -> Writer:
    if team.classroom_id != run.classroom_id:
        raise Refusal(_("That team belongs to another classroom."))
    return team
