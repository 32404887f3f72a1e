"""What the classroom's routes share: scoping, filters, and the verbs that several of them take."""

from collections.abc import Callable, Collection
from typing import Any, ClassVar

from django.db.models import Model, QuerySet
from django_filters.rest_framework import BooleanFilter, Filter, FilterSet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import Flag
from classroom.people.access import within_classrooms
from classroom.safety.actions.flags import set_flag_mistaken
from classroom.safety.actions.redaction import erase
from classroom.safety.copies import copies_of
from classroom.safety.screening import wait_until_loaded
from core.api.fields import IdFilter, OwnRow


class Record(serializers.ModelSerializer):
    """A row as it is shown. Unlike `read_only_fields`, this keeps null and blank in the schema."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for field in fields.values():
            field.read_only, field.required = True, False
        return fields


def strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def own(model: type[Model], classroom_path: str, **options: Any) -> OwnRow:
    """The id of a row in one of the caller's classrooms."""
    rows = model._default_manager
    return OwnRow(lambda user: within_classrooms(rows.all(), classroom_path, user), **options)


def filters(**by_name: str | Filter) -> type[FilterSet]:
    """A string is the look-up of an id."""
    declared = {name: IdFilter(each) if isinstance(each, str) else each for name, each in by_name.items()}
    return type("Filters", (FilterSet,), declared)


def is_set(path: str) -> BooleanFilter:
    return BooleanFilter(path, lookup_expr="isnull", exclude=True)


def verb(summary: str, **schema: Any) -> Callable[[Callable[..., Response]], Any]:
    """A POST to one row, at the method's name with hyphens. It has no body unless `request` names one."""

    def decorate(method: Callable[..., Response]) -> Any:
        routed = action(["post"], detail=True, url_path=method.__name__.replace("_", "-"))(method)
        return extend_schema(summary=summary, **{"request": None, **schema})(routed)

    return decorate


def reads(many: str, one: str) -> Callable[[type], Any]:
    return extend_schema_view(list=extend_schema(summary=many), retrieve=extend_schema(summary=one))


class ClassroomRows(ListModelMixin, RetrieveModelMixin, Resource):
    area = Area.LESSONS
    classroom_path: ClassVar[str] = "classroom"

    def get_queryset(self) -> QuerySet[Any]:
        return within_classrooms(super().get_queryset(), self.classroom_path, self.user)

    def show_afresh(self, row: Model, **options: Any) -> Response:
        """Reload the row before showing it, since actions do not update the instance they are given."""
        return self.show(self.get_queryset().get(pk=row.pk), **options)

    def carry_out(
        self, write: Callable[..., object], *args: Any, body: type[serializers.Serializer] | None = None
    ) -> Response:
        """Call an action on the row in the path, with the fields of `body`, and show what became of it."""
        row = self.get_object()
        write(row, *args, **(self.validated(body) if body else {}), by=self.user)
        return self.show_afresh(row)


class ScreenedRecord(Record):
    """Name `SCREENING_FIELDS` among the fields."""

    personal_data = strings(help_text="The kinds of personal data that screening found.")
    mistaken_flags = strings(help_text="Flags that a teacher took off.")


class ErasureSerializer(serializers.Serializer):
    with_copies = serializers.BooleanField(
        default=False, help_text="Also erase other versions and reasons that hold its words."
    )


class FlagVerdictSerializer(serializers.Serializer):
    flag = serializers.ChoiceField(Flag.choices)
    mistaken = serializers.BooleanField(default=True, help_text="False puts the flag back.")


class Texts(ClassroomRows):
    # Actions that screen what they are sent.
    screening_actions: ClassVar[Collection[str]] = ("create",)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if self.action in self.screening_actions:
            wait_until_loaded()  # A program can wait, and the write may run inside a transaction.

    @verb("Erase the text, for good", request=ErasureSerializer)
    def erase(self, request: Request, pk: int) -> Response:
        """The row and its events stay, with `redacted_at` set. A question takes its answer with it."""
        row = self.get_object()
        erase(row, copies_of(row) if self.validated(ErasureSerializer)["with_copies"] else [], by=self.user)
        return self.show_afresh(row)

    @verb("Mark one of screening's flags as mistaken", request=FlagVerdictSerializer)
    def mark_mistaken(self, request: Request, pk: int) -> Response:
        """A text with no flag left is printed and exported. What is held still has to be released."""
        return self.carry_out(set_flag_mistaken, body=FlagVerdictSerializer)
