from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django_filters import IsoDateTimeFilter
from rest_framework import serializers

from classroom.models import Learner, User
from classroom.people.access import within_classrooms
from core.api.tables import Label
from knowledge.models import MAX_LABEL_LENGTH
from tracing.attempts.models import FEWEST_CHOICES, MAX_CHOICES, MAX_ITEM_LENGTH

EARLIEST_YEAR = 1970


def learners_of(user: User) -> QuerySet[Learner]:
    return within_classrooms(Learner.objects.select_related("classroom"), "classroom", user)


class TimeFilter(IsoDateTimeFilter):
    """In the calendar's first and last years, converting a time to UTC can overflow."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        first, last = (datetime(year, 1, 1, tzinfo=UTC) for year in (2, 9999))
        super().__init__(*args, validators=[MinValueValidator(first), MaxValueValidator(last)], **kwargs)


class AnswerTime(serializers.DateTimeField):
    """A time without an offset stays so, because only the classroom knows its zone."""

    def __init__(self) -> None:
        help_text = "Without an offset, it is in the classroom's time zone."
        super().__init__(required=False, allow_null=True, help_text=help_text)

    def enforce_timezone(self, value: datetime) -> datetime:
        # Allow a day for time zones and wrong clocks. A future time would sort after every later answer.
        if value.year < EARLIEST_YEAR or value.date() > timezone.now().date() + timedelta(days=1):
            raise serializers.ValidationError(
                _("Give a time between %(year)d and now.") % {"year": EARLIEST_YEAR}
            )
        return value


class ChoiceCount(serializers.IntegerField):
    def __init__(self) -> None:
        super().__init__(
            min_value=FEWEST_CHOICES,
            max_value=MAX_CHOICES,
            required=False,
            allow_null=True,
            help_text="How many the learner had to pick from. Not needed if `item` is a stored item's id.",
        )


class AnswerSerializer(serializers.Serializer):
    """An answer that names its concept as a file does."""

    # The headings of a file work too. Ignoring `timestamp` would silently lose the time.
    aliases = {
        "skill": "concept",
        "skill_id": "concept",
        "student": "learner",
        "user_id": "learner",
        "item_id": "item",
        "timestamp": "answered_at",
        "choice_count": "choices",
    }

    concept = Label(max_length=MAX_LABEL_LENGTH, help_text="Its code or name. `skill` is accepted too.")
    correct = serializers.BooleanField()
    item = Label(
        max_length=MAX_ITEM_LENGTH, default="", allow_blank=True, help_text="Any label for the question."
    )

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            data = {name: data[alias] for alias, name in self.aliases.items() if alias in data} | dict(data)
        return super().to_internal_value(data)
