"""One answer to a row: our own columns, or the `user_id,item_id,timestamp,correct,skill_id` of papers."""

from contextlib import suppress
from itertools import islice
from sys import intern

from django.utils.translation import gettext as _

from core.tables import CellError, Column, Row, Table, parse_correct
from core.tables.numbers import NumberParser, as_id, is_number
from core.tables.reader import heading_key
from knowledge.models import MAX_LABEL_LENGTH
from tracing.attempts.files.reading import (
    MAX_CODE_LENGTH,
    NOTHING,
    AttemptRow,
    Clock,
    Layout,
    Reading,
    item_of,
    student_of,
)
from tracing.attempts.models import FEWEST_CHOICES, MAX_CHOICES, MAX_ITEM_LENGTH

# No heading for a name is listed, so such a column is never read.
_HEADINGS = {
    "student": "student_id student_code learner learner_id learner_code user_id user anon_student_id"
    " 학습자_코드 학습자_ID 학습자 학생_코드 학생_ID 학생",
    "skill": "skill_id skill_name concept concept_id concept_name 개념_ID 개념 개념명 스킬",
    "correct": "is_correct 정답_여부 정오 정오답 채점_결과 채점 result 결과 정답",
    "item": "item_id problem_id problem question_id question 문항_ID 문항_번호 문항 문제_번호 문제",
    "timestamp": "answered_at datetime 풀이_일시 일시 타임스탬프 date 날짜 time 시각",
}
STUDENT = Column("student", _HEADINGS["student"].split(), max_length=MAX_CODE_LENGTH)
SKILL = Column("skill", _HEADINGS["skill"].split(), max_length=MAX_LABEL_LENGTH)
CORRECT = Column("correct", _HEADINGS["correct"].split())
ITEM = Column("item", _HEADINGS["item"].split(), required=False, max_length=MAX_ITEM_LENGTH)
TIMESTAMP = Column("timestamp", _HEADINGS["timestamp"].split(), required=False)
# Not `choices`, which in many files holds their words.
CHOICE_COUNT = Column("choice_count", ["보기_수", "보기_개수"], required=False)
COLUMNS = [STUDENT, SKILL, CORRECT, ITEM, TIMESTAMP, CHOICE_COUNT]

_INTERACTION_HEADINGS = {"userid", "timestamp", "correct", "skillid"}
_SAMPLED_TIMES = 2000


def read(table: Table, reading: Reading) -> Layout:
    is_log = _INTERACTION_HEADINGS.issubset(map(heading_key, table.header.cells))
    clock = reading.clock_of(table)
    is_relative = is_log and _counts_from_a_start(table, clock)
    parse_number = NumberParser(table.values("timestamp"))
    positions, has_choices = [], table.has("choice_count")
    for row in reading.rows_of(table):
        if is_log:
            restore_ids(row, reading)
        if (skill := row["skill"]) in NOTHING:
            reading.skipped += 1
            continue
        try:
            student, time = student_of(row), None if is_relative else clock(row["timestamp"])
            correct = parse_correct(row["correct"])
            choices = _parse_choices(row["choice_count"]) if has_choices else None
            if is_relative:
                positions.append(parse_number(row["timestamp"]))
        except CellError as error:
            table.reject(row.line, error)
        else:
            reading.rows.append(
                AttemptRow(row.line, student, intern(skill), correct, item_of(row), time, choices)
            )
    if is_relative:
        reading.sort_by(positions)
        reading.warnings.append(
            _("The timestamps are not dates, so they give only the order of the answers.")
        )
    return Layout.INTERACTIONS if is_log else Layout.PLAIN


def restore_ids(row: Row, reading: Reading) -> None:
    for column in ("student", "item"):
        row.cells[column] = as_id(row[column])
    if row["skill"] not in reading.kept_ids:
        row.cells["skill"] = as_id(row["skill"])


def _parse_choices(text: str) -> int | None:
    if text in NOTHING:
        return None
    with suppress(ValueError):
        if FEWEST_CHOICES <= (count := int(as_id(text))) <= MAX_CHOICES:
            return count
    message = _("The number of choices must be between %(fewest)d and %(most)d.")
    raise CellError(message % {"fewest": FEWEST_CHOICES, "most": MAX_CHOICES})


def _counts_from_a_start(table: Table, clock: Clock) -> bool:
    """Published logs give seconds since the first answer, or 0 throughout. A few of those look like dates."""
    sample = set(islice(table.values("timestamp"), _SAMPLED_TIMES)) - NOTHING
    if not sample or not all(map(is_number, sample)):
        return False
    return 2 * sum(not _is_date(text, clock) for text in sample) > len(sample)


def _is_date(text: str, clock: Clock) -> bool:
    try:
        return bool(clock(text))
    except CellError:
        return False
