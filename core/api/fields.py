"""Fields and filters that name rows."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django_filters import NumberFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

LARGEST_ID = 2**63 - 1


@extend_schema_field(OpenApiTypes.INT)
class OwnRow(serializers.PrimaryKeyRelatedField):
    """The id of one of `rows_of(user)`. Somebody else's row is refused in the same words as a missing one."""

    def __init__(self, rows_of: Callable[[Any], QuerySet[Any]], **kwargs: Any) -> None:
        self.rows_of = rows_of
        super().__init__(pk_field=serializers.IntegerField(min_value=1, max_value=LARGEST_ID), **kwargs)

    def get_queryset(self) -> QuerySet[Any]:
        return self.rows_of(self.context["request"].user)


@extend_schema_field(OpenApiTypes.INT)
class IdFilter(NumberFilter):
    """Unlike a filter with choices, it does not tell the caller which ids exist."""

    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=LARGEST_ID, **kwargs)
