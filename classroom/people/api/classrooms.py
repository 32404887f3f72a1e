from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter, CharFilter, ChoiceFilter
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.gate.actions import screens
from classroom.integrations.records import ClassroomRows, Record, filters, reads, verb
from classroom.integrations.scopes import Area
from classroom.models import Classroom, Condition, Study, User
from classroom.people.actions import classrooms
from classroom.people.selectors import schools_of
from classroom.people.study_rules import unallocated_classrooms
from core.api.fields import OwnRow
from core.errors import Forbidden

_SETTINGS = ["name", "school", "teachers", "study", "condition", "is_rehearsal"]
_SETTINGS += ["grade", "language", "time_zone", "grace_seconds"]


class ArmField(serializers.ChoiceField):
    """A classroom's `condition`, as it is shown."""

    def __init__(self) -> None:
        help_text = "Null while its study's allocations leave it out. It is then in no result."
        super().__init__(Condition.choices, read_only=True, allow_null=True, help_text=help_text)

    def get_attribute(self, instance: Classroom) -> str | None:
        return None if instance.pk in self._unallocated else instance.condition

    @cached_property
    def _unallocated(self) -> set[int]:
        """One query for a whole list."""
        return set(unallocated_classrooms().values_list("pk", flat=True))


def _in_arm(classrooms: QuerySet[Classroom], name: str, arm: str) -> QuerySet[Classroom]:
    return classrooms.filter(condition=arm).exclude(pk__in=unallocated_classrooms())


class ClassroomSerializer(Record):
    condition = ArmField()
    time_zone = serializers.CharField()
    teams = serializers.PrimaryKeyRelatedField(many=True, read_only=True, help_text="In order of number.")

    class Meta:
        model = Classroom
        fields = ["id", *_SETTINGS, "teams", "is_paused", "created_at"]


class ClassroomSettingsSerializer(serializers.ModelSerializer[Classroom]):
    school = OwnRow(schools_of, required=False, allow_null=True, help_text="At first, the caller's own.")
    teachers = serializers.ListField(
        child=OwnRow(lambda user: User.objects.filter(is_staff=True)),
        required=False,
        help_text="Administrators only. At first, the caller.",
    )
    study = OwnRow(
        lambda user: Study.objects.all(), required=False, allow_null=True, help_text="Administrators only."
    )
    team_count = serializers.IntegerField(
        min_value=1,
        max_value=classrooms.MAX_TEAMS,
        required=False,
        help_text="At first, 6. It can only grow.",
    )

    class Meta:
        model = Classroom
        fields = [*_SETTINGS, "team_count"]
        validators: list[Any] = []  # The action checks the name, and says what to do about it.


@reads("List classrooms", "Read a classroom")
class Classrooms(ClassroomRows):
    """The classrooms that the caller teaches; for an administrator, all of them."""

    area = Area.CLASSROOMS
    classroom_path = "pk"
    queryset = Classroom.objects.prefetch_related("teachers", "teams").order_by("pk")
    serializer_class = ClassroomSerializer
    filterset_class = filters(
        name=CharFilter(),
        school="school",
        study="study",
        condition=ChoiceFilter(choices=Condition.choices, method=_in_arm),
        is_rehearsal=BooleanFilter(),
    )

    @extend_schema(
        summary="Create a classroom, with its teams and their cards",
        request=ClassroomSettingsSerializer,
        examples=[OpenApiExample("Four teams", {"name": "5-1", "team_count": 4}, request_only=True)],
    )
    def create(self, request: Request) -> Response:
        """Its name must be new in its school."""
        given = {"school": self.user.school, "teachers": [self.user], **self._settings(None)}
        return self.show(classrooms.create_classroom(by=self.user, **given), HTTPStatus.CREATED)

    @extend_schema(summary="Change a classroom", request=ClassroomSettingsSerializer)
    @transaction.atomic
    def partial_update(self, request: Request, pk: int) -> Response:
        """Its condition and study are fixed once a lesson has been opened, or a study has recorded them."""
        classroom = self.get_object()
        given = self._settings(classroom)
        if team_count := given.pop("team_count", None):
            if team_count < classroom.teams.count():
                message = _("Teams can be added but not removed. Leave a spare team's card unused.")
                raise serializers.ValidationError({"team_count": message})
            classrooms.grow_teams(classroom, team_count, by=self.user)
        teachers = given.pop("teachers", None)
        changed = [name for name, value in given.items() if getattr(classroom, name) != value]
        for name in changed:
            setattr(classroom, name, given[name])
        if teachers is not None and set(teachers) != set(classroom.teachers.all()):
            changed.append("teachers")
        if changed:
            classrooms.check_classroom_name(classroom.name, classroom.school, renaming=classroom.pk)
            classrooms.change_classroom(classroom, changed, by=self.user, teachers=teachers)
        return self.show_afresh(classroom)

    @verb("Pause every screen")
    def pause(self, request: Request, pk: int) -> Response:
        """Until it is resumed, whatever a team or learner writes is refused with the code `not_now`."""
        return self.carry_out(screens.set_paused, True)

    @verb("Resume every screen")
    def resume(self, request: Request, pk: int) -> Response:
        """Does nothing if the classroom is not paused."""
        return self.carry_out(screens.set_paused, False)

    def _settings(self, classroom: Classroom | None) -> dict[str, Any]:
        data = self.request.data
        # Before any id is looked up, so that the reply does not say which accounts and studies exist.
        closed = classrooms.left_to_administrators(classroom, self.user)
        if isinstance(data, dict) and (named := sorted(closed & data.keys())):
            raise Forbidden(_("Only an administrator can set: %(fields)s.") % {"fields": ", ".join(named)})
        settings = ClassroomSettingsSerializer(
            data=data, partial=classroom is not None, context=self.get_serializer_context()
        )
        settings.is_valid(raise_exception=True)
        return dict(settings.validated_data)
