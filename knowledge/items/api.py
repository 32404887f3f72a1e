from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter, CharFilter, ChoiceFilter, FilterSet
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.filters import SearchFilter
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from core.api.fields import IdFilter, OwnRow
from core.api.tables import Label, TableFile, errors_by_row
from core.text.typed import accept_text
from knowledge.curricula.access import concepts_of, curricula_of
from knowledge.items.access import items_of, may_change_item
from knowledge.items.actions.item_import import import_items
from knowledge.items.actions.items import save_item
from knowledge.items.grading.keys import settle_key
from knowledge.items.models import MAX_TEXT_LENGTH
from knowledge.models import Item, ItemKind


class Lines(serializers.ListField):
    """A list outside, and one entry to a line inside."""

    def __init__(self, child: serializers.Field) -> None:
        super().__init__(child=child, required=False)

    def to_internal_value(self, data: Any) -> Any:
        return accept_text("\n".join(super().to_internal_value(data)), limit=MAX_TEXT_LENGTH)

    def to_representation(self, data: Any) -> list[str]:
        return data.splitlines()


class ItemSerializer(serializers.ModelSerializer[Item]):
    concept = OwnRow(concepts_of)
    kind = serializers.ChoiceField(
        ItemKind.values, required=False, help_text="If left out of a new item, its choices and answer decide."
    )
    choices = Lines(Label())
    choices_en = Lines(Label())
    hints = Lines(serializers.CharField())
    hints_en = Lines(serializers.CharField())
    generator = serializers.CharField(read_only=True, help_text="Empty for an item that somebody wrote.")
    can_change = serializers.SerializerMethodField()

    class Meta:
        model = Item
        fields = [
            "id", "concept", "code", "kind", "question", "choices", "answer", "unit", "form", "solution",
            "question_en", "choices_en", "answer_en", "unit_en", "solution_en", "hints", "hints_en",
            "generator", "is_retired", "can_change",
        ]  # fmt: skip
        extra_kwargs = {
            "answer": {
                "help_text": "For a choice, its words or its number, which is what is returned. Where a bare "
                "number could be either, write `(2)`. For short text, put | between the accepted answers."
            }
        }
        validators: list[Any] = []  # The one constraint is on generated items, which nobody writes.

    def get_can_change(self, item: Item) -> bool:
        return may_change_item(self.context["request"].user, item)

    def validate_concept(self, concept: Any) -> Any:
        if self.instance and concept.curriculum_id != self.instance.concept.curriculum_id:
            raise serializers.ValidationError(_("Both concepts must be in the same curriculum."))
        return concept

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        stored = self.instance if isinstance(self.instance, Item) else Item()
        item = Item(answer=given.get("answer", stored.answer), choices=given.get("choices", stored.choices))
        if "answer" in given and (item.answer, item.choices) != (stored.answer, stored.choices):
            settle_key(item)
        elif stored.choices:
            # The answer was omitted or unchanged, so keep it on the same choice even if that has moved.
            right, choices = stored.choices.splitlines()[int(stored.answer) - 1], item.choices.splitlines()
            item.answer = str(choices.index(right) + 1) if right in choices else stored.answer
        return given | {"answer": item.answer}


class ItemFileSerializer(serializers.Serializer):
    curriculum = OwnRow(curricula_of)
    file = TableFile(help_text="Columns: concept, question, answer, and optionally choices, unit and others.")


class ItemReportSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class ItemFilters(FilterSet):
    curriculum = IdFilter("concept__curriculum")
    concept = IdFilter()
    code = CharFilter()
    kind = ChoiceFilter(choices=ItemKind.choices)
    is_retired = BooleanFilter()
    is_generated = BooleanFilter(method="made_by_generator")

    def made_by_generator(self, items: QuerySet[Item], _name: str, wanted: bool) -> QuerySet[Item]:
        return items.exclude(generator="") if wanted else items.filter(generator="")


_EXAMPLE = {"concept": 12, "question": "120°인 각은?", "choices": ["예각", "직각", "둔각"], "answer": "3"}


@extend_schema_view(list=extend_schema(summary="List items"), retrieve=extend_schema(summary="Read an item"))
class Items(ListModelMixin, RetrieveModelMixin, Resource):
    """Questions with their right answers: shared ones, the caller's own, and her classrooms' teachers'."""

    area = Area.CONTENT
    queryset = Item.objects.all()
    serializer_class = ItemSerializer
    filter_backends = [*Resource.filter_backends, SearchFilter]
    filterset_class = ItemFilters
    search_fields = ["code", "question", "question_en"]

    def get_queryset(self) -> QuerySet[Item]:
        return items_of(self.user).order_by("pk")

    @extend_schema(summary="Add an item", examples=[OpenApiExample("Choice", _EXAMPLE, request_only=True)])
    def create(self, request: Request) -> Response:
        """A teacher's item is her own, even on a shared curriculum."""
        item = Item(**{"kind": "", **self.validated(ItemSerializer)})
        return self.show(save_item(item, by=self.user), HTTPStatus.CREATED)

    @extend_schema(summary="Change or retire an item")
    def partial_update(self, request: Request, pk: int) -> Response:
        """A new right answer regrades what pupils have typed. The choices of an item in use cannot move."""
        return self.show(save_item(self.edited(), by=self.user))

    @extend_schema(summary="Import items", request=ItemFileSerializer, responses=ItemReportSerializer)
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_file(self, request: Request) -> Response:
        """Adds or updates the caller's items, all or nothing. Sending the same file again changes nothing."""
        given = self.validated(ItemFileSerializer)
        file = given["file"]
        with errors_by_row():
            report = import_items(
                file.data, curriculum=given["curriculum"], file_name=file.name, by=self.user
            )
        return Response(ItemReportSerializer(report).data)
