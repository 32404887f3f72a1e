"""A file of answers, checked and reduced to the columns that are kept."""

import json
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from sys import intern
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from core.tables import CellError, Column, TableError, TimestampParser, parse_correct, read_table
from knowledge.models import MAX_LABEL_LENGTH
from tracing.models.attempts import MAX_ITEM_LENGTH
from tracing.names import are_personal_names

# No heading for a name is listed, so such a column is never read.
_HEADINGS = {
    "student": "student_id student_code learner learner_id learner_code user_id user"
    " 학습자_코드 학습자_ID 학습자 학생_코드 학생_ID 학생",
    "skill": "skill_id skill_name concept concept_id concept_name 개념_ID 개념 개념명 스킬",
    "correct": "is_correct 정답_여부 정오 정오답 채점_결과 채점 result 결과 정답",
    "item": "item_id problem_id problem question_id question 문항_ID 문항_번호 문항 문제_번호 문제",
    "timestamp": "answered_at datetime 풀이_일시 일시 타임스탬프 date 날짜 time 시각",
}
COLUMNS = [
    Column("student", _HEADINGS["student"].split(), max_length=64),
    Column("skill", _HEADINGS["skill"].split(), max_length=MAX_LABEL_LENGTH),
    Column("correct", _HEADINGS["correct"].split()),
    Column("item", _HEADINGS["item"].split(), required=False, max_length=MAX_ITEM_LENGTH),
    Column("timestamp", _HEADINGS["timestamp"].split(), required=False),
]

# How R, pandas, databases and spreadsheets write an empty cell.
_NOTHING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})


class AttemptRow(NamedTuple):
    line: int
    student: str
    skill: str
    correct: bool
    item: str
    time: datetime | None


@dataclass(frozen=True)
class AttemptFile:
    name: str
    rows: list[AttemptRow]
    skipped: int

    def pack(self) -> bytes:
        return zlib.compress(json.dumps([self.name, self.rows, self.skipped], default=str).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        name, rows, skipped = json.loads(zlib.decompress(packed))
        for index, (*cells, time) in enumerate(rows):
            rows[index] = AttemptRow._make([*cells, time and datetime.fromisoformat(time)])
        return cls(name, rows, skipped)


def read_attempts(data: bytes, *, name: str, zone: tzinfo) -> AttemptFile:
    table = read_table(data, COLUMNS, name=name)
    parse_time = TimestampParser(table.values("timestamp"), zone)
    rows, skipped = [], 0
    for row in table:
        student, skill, item = intern(row["student"]), intern(row["skill"]), intern(row["item"])
        if skill in _NOTHING:
            skipped += 1
            continue
        try:
            if not student:
                raise CellError(_("The student's code is empty."))
            time = None if row["timestamp"] in _NOTHING else parse_time(row["timestamp"])
            correct = parse_correct(row["correct"])
        except CellError as error:
            table.reject(row.line, error)
        else:
            item = "" if item in _NOTHING else item
            rows.append(AttemptRow(row.line, student, skill, correct, item, time and time.astimezone(UTC)))

    if not rows and not skipped:
        raise TableError(_("The file has a header but no answers.")).in_file(name)
    if are_personal_names({row.student for row in rows}):
        raise TableError(
            _("The student column holds personal names, which are never stored; use codes such as S01.")
        ).in_file(name)
    return AttemptFile(name, rows, skipped)
