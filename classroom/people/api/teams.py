"""Teams, learners and their cards."""

from http import HTTPStatus

from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django_filters.rest_framework import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.records import ClassroomRows, Record, filters, own, reads, verb
from classroom.integrations.scopes import Area
from classroom.models import Card, Classroom, Learner, Membership, Team
from classroom.people.actions import cards, classrooms
from classroom.people.addresses import public_url


class SignInCardSerializer(Record):
    code = serializers.CharField(source="printed_code", help_text="To type on the sign-in page.")
    url = serializers.SerializerMethodField(help_text="Signs in whoever opens it, as the QR code does.")

    class Meta:
        model = Card
        fields = ["team", "learner", "code", "url", "issued_at"]

    def get_url(self, card: Card) -> str:
        return public_url(self.context["request"]) + reverse("join", args=[card.token])


class TeamSerializer(Record):
    class Meta:
        model = Team
        fields = ["id", "classroom", "number"]
        # Only a solo team has no number, and those are not listed.
        extra_kwargs = {"number": {"allow_null": False}}


class LearnerSerializer(Record):
    team = serializers.IntegerField(source="current_team", allow_null=True)

    class Meta:
        model = Learner
        fields = ["id", "classroom", "code", "team"]


class NewLearnersSerializer(serializers.Serializer):
    classroom = own(Classroom, "pk")
    count = serializers.IntegerField(min_value=1, max_value=classrooms.MAX_NEW_LEARNERS)


class AddedLearnersSerializer(serializers.Serializer):
    learners = LearnerSerializer(many=True)


class LearnerMoveSerializer(serializers.Serializer):
    team = own(Team, "classroom", allow_null=True, help_text="Null leaves the learner in no team.")


class CardHolders(ClassroomRows):
    area = Area.CLASSROOMS
    secret_actions = ["reveal_card"]

    @verb("Reveal the card's secret", responses=SignInCardSerializer)
    def reveal_card(self, request: Request, pk: int) -> Response:
        """Whoever has it can sign in. The reply is never stored, and repeating the call changes nothing."""
        card = SignInCardSerializer(cards.current_card(self.get_object()), context={"request": request})
        return Response(card.data)

    @verb("Replace a lost card")
    def reissue_card(self, request: Request, pk: int) -> Response:
        """Signs out every device that used the old one. `reveal-card` gives the new secret."""
        return self.carry_out(cards.reissue_card)


@reads("List teams", "Read a team")
class Teams(CardHolders):
    """A classroom's numbered groups. Raise the classroom's `team_count` to add one."""

    queryset = Team.objects.all()
    serializer_class = TeamSerializer
    filterset_class = filters(classroom="classroom")


@reads("List learners", "Read a learner")
class Learners(CardHolders):
    """Pupils, known only by a code that is unique in their classroom."""

    queryset = Learner.objects.annotate(
        current_team=Subquery(Membership.objects.filter(learner=OuterRef("pk"), ends_on=None).values("team"))
    )
    serializer_class = LearnerSerializer
    filterset_class = filters(classroom="classroom", team="current_team", code=CharFilter())

    @extend_schema(
        summary="Add learners with random codes",
        request=NewLearnersSerializer,
        responses={HTTPStatus.CREATED.value: AddedLearnersSerializer},
    )
    def create(self, request: Request) -> Response:
        """They are spread over the teams. To choose the codes, post to `rosters`."""
        added = classrooms.add_learners(by=self.user, **self.validated(NewLearnersSerializer))
        learners = self.get_queryset().filter(pk__in=[learner.pk for learner in added])
        return Response(AddedLearnersSerializer({"learners": learners}).data, HTTPStatus.CREATED)

    @verb("Move a learner to another team", request=LearnerMoveSerializer)
    def move(self, request: Request, pk: int) -> Response:
        """From this instant. Earlier memberships stay on record."""
        return self.carry_out(classrooms.move_learner, self.validated(LearnerMoveSerializer)["team"])
