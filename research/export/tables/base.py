"""How a table is declared, and the columns that every row carries."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from classroom.models import Condition
from research.export.columns import DERIVED, Column, Record, Row, Type
from research.export.scope import Scope

SHARED = [
    Column("study", Type.TEXT, "Study", "연구", DERIVED),
    Column("arm", Condition, "Arm", "조건", DERIVED),
    Column("classroom_id", Type.ID, "Classroom id", "학급 번호", DERIVED),
    Column("classroom", Type.TEXT, "Classroom name", "학급 이름", DERIVED),
    Column(
        "team", Type.ID, "Team number; a learner's is that of the time", "조(학습자는 그때의 조)", DERIVED
    ),
    Column("lesson", Type.ID, "Lesson number", "차시", DERIVED),
    Column("time", Type.TIME, "Time (UTC)", "시각(UTC)", DERIVED),
    Column("date", Type.DATE, "Date in the classroom's time zone", "학급 시간대의 날짜", DERIVED),
]
LEARNER = [
    Column("learner_id", Type.ID, "Learner id", "학습자 번호", DERIVED),
    Column("learner", Type.TEXT, "Learner's code", "학습자 코드", DERIVED),
]
RUN = Column("run_id", Type.ID, "Id in lesson_runs", "차시 진행 번호", DERIVED)
Reader = Callable[[Scope, Sequence[Column]], Iterable[Record]]


@dataclass(frozen=True)
class Table:
    """`read` yields a record for each row, keyed by column name; a key left out is an empty cell."""

    name: str
    english: str
    korean: str
    columns: list[Column]
    read: Callable[[Scope], Iterable[Record]]
    # The shared columns that mean nothing in this table.
    never: tuple[str, ...] = ()

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def rows(self, scope: Scope) -> list[Row]:
        return [
            tuple(column.cell(record.get(column.name)) for column in self.columns)
            for record in self.read(scope)
        ]


def table(
    name: str, english: str, korean: str, columns: list[Column], *, never: Sequence[str] = ()
) -> Callable[[Reader], Table]:
    """Declare a table over its reader. `english` and `korean` say what one row is."""
    empty = (*never, "date") if "time" in never and "date" not in never else tuple(never)
    return lambda read: Table(name, english, korean, [*SHARED, *columns], lambda s: read(s, columns), empty)
