"""The grid of lessons, arms and activities, as a page shows it and posts it."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from classroom.models import Activity, Condition, Phrase
from research.protocol.changes import lesson_label
from research.protocol.drafts import Allowed
from research.protocol.models import Protocol


@dataclass(frozen=True)
class Cell:
    name: str
    activity: Activity
    is_allowed: bool


@dataclass(frozen=True)
class Row:
    lesson_id: int | None
    label: str
    version: int | None
    tags: list[Phrase]
    arms: list[tuple[Condition, list[Cell]]]


def rows_of(protocol: Protocol) -> list[Row]:
    rows = [
        Row(
            lesson["id"],
            lesson_label(lesson),
            lesson["version"],
            [Phrase(*tag) for tag in lesson["tags"]],
            _arms(lesson["id"], lesson["activities"]),
        )
        for lesson in protocol.lessons
    ]
    return [*rows, Row(None, _("Between lessons"), None, [], _arms(None, protocol.between))]


def ticked(protocol: Protocol, names: Collection[str]) -> dict[int | None, Allowed]:
    return {
        row.lesson_id: {
            arm.value: [cell.activity.value for cell in cells if cell.name in names]
            for arm, cells in row.arms
        }
        for row in rows_of(protocol)
    }


def _arms(lesson_id: int | None, allowed: Allowed) -> list[tuple[Condition, list[Cell]]]:
    return [
        (
            arm,
            [Cell(f"{lesson_id or 'between'}-{arm}-{each}", each, each in allowed[arm]) for each in Activity],
        )
        for arm in Condition
    ]
