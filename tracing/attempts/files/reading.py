"""What every layout is read into."""

import json
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from sys import intern
from typing import NamedTuple, Self, TypeVar

from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.tables import CellError, Row, Table, TableError, TimestampParser, limits

MAX_CODE_LENGTH = 64
# How R, pandas, databases and spreadsheets write an empty cell.
NOTHING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})

Record = TypeVar("Record")


class Layout(TextChoices):
    PLAIN = "plain", gettext_lazy("One answer to a row")
    INTERACTIONS = "interactions", gettext_lazy("Interaction log (user_id, item_id, timestamp)")
    ASSISTMENTS = "assistments", gettext_lazy("ASSISTments skill builder")
    DATASHOP = "datashop", gettext_lazy("DataShop steps")
    THREE_LINE = "three-line", gettext_lazy("Three lines to a learner")
    SHEET = "sheet", gettext_lazy("A row for each learner, a column for each question")


class AttemptRow(NamedTuple):
    line: int
    student: str
    skill: str
    correct: bool
    item: str
    time: datetime | None
    choices: int | None = None


@dataclass
class AttemptFile:
    name: str
    rows: list[AttemptRow]
    skipped: int
    layout: Layout = Layout.PLAIN
    warnings: Sequence[str] = ()
    is_whole: bool = True

    def __post_init__(self) -> None:
        # Gathered now, or a million rows would be gone through under the write lock.
        self.students = list(dict.fromkeys(row.student for row in self.rows))
        self.skills = list(dict.fromkeys(row.skill for row in self.rows))

    def pack(self) -> bytes:
        """What a job needs to write the answers."""
        return zlib.compress(json.dumps([self.name, self.rows, self.skipped], default=str).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        name, rows, skipped = json.loads(zlib.decompress(packed))
        # An upload that an earlier release queued has no choices.
        for index, (line, student, skill, correct, item, time, *choices) in enumerate(rows):
            time = time and datetime.fromisoformat(time)
            rows[index] = AttemptRow(
                line, intern(student), intern(skill), correct, intern(item), time, *choices
            )
        return cls(name, rows, skipped)


@dataclass
class Reading:
    """The answers found so far, and what their owner should be told about how they were understood."""

    zone: tzinfo
    stop_after: int | None = None
    kept_ids: Collection[str] = ()
    rows: list[AttemptRow] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: int = 0
    with_several_skills: int = 0
    is_whole: bool = True

    def take(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            if self.stop_after and len(self.rows) + self.skipped >= self.stop_after:
                self.is_whole = False
                return
            yield record
            if len(self.rows) > limits.MAX_ROWS:  # One row of a file can hold many.
                message = _("The file has more than %(limit)s answers; split it.")
                raise TableError(message % {"limit": f"{limits.MAX_ROWS:,}"})

    def rows_of(self, table: Table) -> Iterator[Row]:
        yield from self.take(table)
        table.raise_errors()

    def clock_of(self, table: Table) -> "Clock":
        return Clock(table.values("timestamp"), self.zone)

    def sort_by(self, positions: Sequence[float]) -> None:
        """Put the rows in order, given a number for each. Ties keep the file's order."""
        self.rows = [self.rows[index] for index in sorted(range(len(positions)), key=positions.__getitem__)]

    def warn_about(self, message: str, names: Collection[str]) -> None:
        if names:
            self.warnings.append(message % {"names": some_of(names)})

    def all_warnings(self) -> list[str]:
        message = _("Answers with several skills, which count once for each skill: %(count)d.")
        several = [message % {"count": self.with_several_skills}] if self.with_several_skills else []
        return self.warnings + several


class Clock(TimestampParser):
    """Gives times in UTC, and none for any spelling of an empty cell."""

    def __call__(self, text: str) -> datetime | None:
        time = None if text in NOTHING else super().__call__(text)
        return time and time.astimezone(UTC)


def student_of(row: Row) -> str:
    if code := row["student"]:
        return intern(code)
    raise CellError(_("The student's code is empty."))


def item_of(row: Row) -> str:
    return "" if (item := row["item"]) in NOTHING else intern(item)


def names_refused() -> TableError:
    return TableError(
        _("The student column holds personal names, which are never stored; use codes such as S01.")
    )


def some_of(names: Collection[str], shown: int = 5) -> str:
    return "; ".join(list(names)[:shown]) + ("; …" if len(names) > shown else "")
