from decimal import Decimal
from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from knowledge.calculators.arithmetic import evaluate
from knowledge.calculators.expressions import MAX_LENGTH
from knowledge.calculators.models import Kind, Method, Tax
from knowledge.calculators.savings import calculate_savings


@extend_schema_field({"oneOf": [{"type": "string"}, {"type": "number"}]})
class Quantity(serializers.CharField):
    """Text as people type it. A JSON number is read as its digits, followed by `unit`."""

    def __init__(self, unit: str = "", **kwargs: Any) -> None:
        self.unit = unit
        super().__init__(**kwargs)

    def to_internal_value(self, data: Any) -> str:
        if type(data) in (int, float):
            data = f"{Decimal(str(data)):f} {self.unit}"
        return super().to_internal_value(data)


class SavingsCaseSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.values)
    amount = Quantity(help_text="Each month's payment, or the deposit: `30만원`, `300,000`.")
    rate = Quantity(help_text="For a year: `3.5%`, `연 3.5%`.")
    term = Quantity("months", help_text="`12개월`, `1년 6개월`, `2 years`, or a number of months.")
    method = serializers.ChoiceField(Method.values, default=Method.SIMPLE.value)
    tax = serializers.ChoiceField(Tax.values, default=Tax.GENERAL.value)


class SavingsSerializer(serializers.Serializer):
    rate = serializers.CharField(help_text="Percent a year.")
    amount = serializers.IntegerField()
    months = serializers.IntegerField()
    principal = serializers.IntegerField()
    interest = serializers.IntegerField(help_text="Before tax.")
    tax = serializers.IntegerField(help_text="An estimate, at today's rates.")
    payout = serializers.IntegerField()


class ExpressionSerializer(serializers.Serializer):
    expression = serializers.CharField(max_length=MAX_LENGTH, help_text="In signs or in words.")


class ArithmeticSerializer(serializers.Serializer):
    value = serializers.CharField(help_text="For programs: an integer or `numerator/denominator`.")
    text = serializers.CharField(help_text="For people: with its unit, and marked where it is rounded.")
    understood = serializers.CharField(help_text="The sum as it was read.")
    working = serializers.ListField(child=serializers.CharField())


class Calculators(Resource):
    """Exact, with no model, and nothing is stored."""

    area = Area.TOOLS
    stateless_actions = {"savings", "arithmetic"}

    @extend_schema(
        summary="Interest, tax and payout of savings, in won",
        request=SavingsCaseSerializer,
        responses=SavingsSerializer,
        examples=[
            OpenApiExample(
                "As typed",
                {"kind": "installment", "amount": "30만원", "rate": "연 3.5%", "term": "1년"},
                request_only=True,
            )
        ],
    )
    @action(["post"], detail=False)
    def savings(self, request: Request) -> Response:
        return Response(calculate_savings(**self.validated(SavingsCaseSerializer)).as_dict())

    @extend_schema(
        summary="Work out a sum",
        request=ExpressionSerializer,
        responses=ArithmeticSerializer,
        examples=[OpenApiExample("In words", {"expression": "30만원의 15%"}, request_only=True)],
    )
    @action(["post"], detail=False)
    def arithmetic(self, request: Request) -> Response:
        return Response(
            ArithmeticSerializer(evaluate(self.validated(ExpressionSerializer)["expression"])).data
        )


router = SimpleRouter(use_regex_path=False)
router.register("calculators", Calculators, "calculator")
