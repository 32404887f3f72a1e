"""A membership held only dates. The event log has the moment of each move, in any time zone."""

from collections import defaultdict
from datetime import datetime, time
from itertools import zip_longest
from typing import Any
from zoneinfo import ZoneInfo

from django.db import migrations, models

import classroom.people.natural_order


def time_memberships(apps: Any, _editor: Any) -> None:
    logged = _logged_stays(apps)
    memberships = apps.get_model("classroom", "Membership").objects
    rows = list(memberships.select_related("team__classroom").order_by("pk"))
    for row in rows:
        # A row that was made by hand has no event, and only its dates to go by.
        stays = logged[row.learner_id, row.team_id]
        start, end = stays.pop(0) if stays else (None, None)
        midnight = time(tzinfo=ZoneInfo(row.team.classroom.time_zone))
        row.started_at = start or datetime.combine(row.starts_on, midnight)
        if row.ends_on:
            row.ended_at = max(row.started_at, end or datetime.combine(row.ends_on, midnight))
    memberships.bulk_update(rows, ["started_at", "ended_at"], batch_size=200)


def _logged_stays(apps: Any) -> dict[tuple[int, int | None], list[Any]]:
    """By learner and team, oldest first: when she was moved in, and when out."""
    moves = defaultdict(list)
    events = apps.get_model("classroom", "Event").objects.filter(kind="LEARNER_MOVED")
    for data, moment in events.order_by("serial").values_list("data", "created_at"):
        moves[data["learner"]].append((data["team"], moment))
    stays = defaultdict(list)
    for learner, own in moves.items():
        for (team, start), (_next_team, end) in zip_longest(own, own[1:], fillvalue=(None, None)):
            stays[learner, team].append((start, end))
    return stays


def order_learners(apps: Any, _editor: Any) -> None:
    learners = apps.get_model("classroom", "Learner").objects
    rows = list(learners.all())
    for row in rows:
        row.sort_key = classroom.people.natural_order.natural_key(row.code)
    learners.bulk_update(rows, ["sort_key"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("classroom", "0007_screen_stored_reasons")]

    operations = [
        migrations.AddField(
            "learner", "sort_key", classroom.people.natural_order.NaturalKeyField(default=b"", of="code")
        ),
        migrations.AddField("membership", "started_at", models.DateTimeField(editable=False, null=True)),
        migrations.AddField(
            "membership", "ended_at", models.DateTimeField(blank=True, editable=False, null=True)
        ),
        migrations.RunPython(order_learners, migrations.RunPython.noop),
        migrations.RunPython(time_memberships, migrations.RunPython.noop),
        migrations.AlterField("membership", "started_at", models.DateTimeField(editable=False)),
        migrations.AddConstraint(
            "membership",
            models.CheckConstraint(
                condition=models.Q(ends_on=None, ended_at=None)
                | models.Q(
                    ends_on__isnull=False, ended_at__isnull=False, ended_at__gte=models.F("started_at")
                ),
                name="membership_ends_at_a_moment",
            ),
        ),
        migrations.AlterModelOptions(
            "learner",
            {
                "ordering": ["classroom_id", "sort_key"],
                "verbose_name": "learner",
                "verbose_name_plural": "learners",
            },
        ),
        migrations.AlterModelOptions(
            "membership",
            {
                "ordering": ["started_at", "pk"],
                "verbose_name": "team membership",
                "verbose_name_plural": "team memberships",
            },
        ),
    ]
