"""Reads a file of items into the fields that each row sets."""

import re
from typing import Any

from django.db.models import TextChoices
from django.utils.translation import gettext as _

from core.errors import Refusal
from core.tables import Column, Row, Table, fold, read_table
from core.tables.errors import excerpt
from knowledge.items.grading.keys import MAX_CHOICES, WORDING
from knowledge.items.models import MAX_TEXT_LENGTH, MAX_UNIT_LENGTH, SEPARATOR
from knowledge.models import MAX_LABEL_LENGTH, AnswerForm, ItemKind

MAX_ITEMS = 5000

NUMBERED_CHOICES = [
    Column(f"choice {n}", [f"option {n}", f"보기 {n}", f"선택지 {n}"], False, MAX_LABEL_LENGTH)
    for n in range(1, MAX_CHOICES + 1)
]
COLUMNS = [
    Column("concept", ["concept id", "skill", "개념", "개념 id", "개념 코드", "개념명"]),
    Column("question", ["문제", "질문", "발문", "문항"], max_length=MAX_TEXT_LENGTH),
    Column("answer", ["right answer", "correct answer", "key", "정답", "답"], max_length=MAX_LABEL_LENGTH),
    # 번호 is left out on purpose: every worksheet numbers its questions from 1.
    Column("id", ["item id", "문항 id", "문항 코드"], False, MAX_LABEL_LENGTH),
    Column("kind", ["type", "유형", "문항 유형", "답 유형"], False),
    Column("choices", ["options", "보기", "선택지"], False, MAX_TEXT_LENGTH),
    Column("unit", ["단위"], False, MAX_UNIT_LENGTH),
    Column("form", ["required form", "답의 꼴", "형식"], False),
    Column("solution", ["worked solution", "explanation", "해설", "풀이"], False, MAX_TEXT_LENGTH),
    Column("hints", ["hint", "힌트", "도움말"], False, MAX_TEXT_LENGTH),
    Column("question_en", ["영어 문제"], False, MAX_TEXT_LENGTH),
    Column("choices_en", ["영어 보기"], False, MAX_TEXT_LENGTH),
    Column("answer_en", ["영어 정답"], False, MAX_LABEL_LENGTH),
    Column("unit_en", ["영어 단위"], False, MAX_UNIT_LENGTH),
    Column("solution_en", ["영어 해설"], False, MAX_TEXT_LENGTH),
    Column("hints_en", ["영어 힌트"], False, MAX_TEXT_LENGTH),
    *NUMBERED_CHOICES,
]
SYNONYMS: dict[TextChoices, list[str]] = {
    ItemKind.CHOICE: ["multiple choice", "객관식", "선택형", "선다형"],
    ItemKind.NUMBER: ["numeric", "수", "숫자"],
    ItemKind.FRACTION: ["분수"],
    ItemKind.TEXT: ["short text", "낱말", "짧은 글"],
    AnswerForm.DECIMAL: ["소수", "자연수", "자연수나 소수"],
    AnswerForm.SIMPLEST: ["lowest terms", "기약분수"],
    AnswerForm.MIXED: ["mixed number", "대분수"],
    AnswerForm.IMPROPER: ["improper fraction", "가분수"],
}
# These say only that there are no choices, so the answer decides.
OPEN_KINDS = {"주관식", "단답형", "shortanswer"}
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_SPOILED = re.compile(
    rf"\d{{4}}-\d\d-\d\d.*|\d\d?월\d\d?일|\d\d?-(?:{MONTHS})|(?:{MONTHS})-\d\d?|\d+/\d+/\d{{4}}|-?\d+\.\d{{9,}}"
)


def read_items(data: bytes, name: str) -> Table:
    return read_table(data, COLUMNS, name=name, max_rows=MAX_ITEMS)


def fields_of(row: Row) -> dict[str, Any]:
    """Only those that the file has a column for, so that an upload leaves the others alone."""
    fields = {field: row[field] for field in WORDING if field in row.cells}
    for field in {"choices", "choices_en", "hints", "hints_en"} & fields.keys():
        fields[field] = _lines(row[field].replace(SEPARATOR, "\n").splitlines())
    if numbered := _numbered_choices(row):
        fields["choices"] = numbered
    if row["id"]:
        fields["code"] = row["id"]
    if row["kind"] and fold(row["kind"]) not in OPEN_KINDS:
        fields["kind"] = _option(row["kind"], ItemKind)
    if "form" in row.cells:
        fields["form"] = row["form"] and _option(row["form"], AnswerForm)
    if fields.get("kind") != ItemKind.TEXT:
        _check_not_spoiled([row["answer"]])
    return fields


def _lines(texts: list[str]) -> str:
    return "\n".join(text.strip() for text in texts if text.strip())


def _numbered_choices(row: Row) -> str:
    choices = [" ".join(row[column.name].split()) for column in NUMBERED_CHOICES]
    if not all(choices[: sum(map(bool, choices))]):
        raise Refusal(_("A choice is empty but a later one is not; close the gap."))
    _check_not_spoiled(choices)
    return _lines(choices)


def _option(text: str, options: type[TextChoices]) -> str:
    for option in options:
        if fold(text) in map(fold, [option.value, *SYNONYMS.get(option, ())]):
            return option.value
    message = _("“%(value)s” is not one of %(options)s.")
    raise Refusal(message % {"value": excerpt(text), "options": ", ".join(options.values)})


def _check_not_spoiled(cells: list[str]) -> None:
    for cell in cells:
        if _SPOILED.fullmatch(fold(cell)):
            message = _(
                "“%(value)s” looks like a fraction that a spreadsheet turned into a date or a decimal; "
                "format the column as text and type it again."
            )
            raise Refusal(message % {"value": excerpt(cell)})
