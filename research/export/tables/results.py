"""Figures worked out elsewhere, laid out as tables: fidelity, summaries by arm, coder agreement."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import reduce
from operator import getitem
from typing import Any

from django.db import models
from django.utils.translation import pgettext_lazy

from research.coding.models import Sample, SampleItem, TextKind
from research.coding.selectors.results import results_of
from research.export.columns import DERIVED, Column, Record, Type
from research.export.origins import Origin
from research.export.scope import Scope
from research.export.tables.base import table
from research.fidelity import selectors as fidelity_selectors

_NO_CLASSROOM = ["arm", "classroom_id", "classroom", "team", "lesson", "time"]


class Unit(models.TextChoices):
    STUDY = "study", pgettext_lazy("fidelity of", "The study")
    ARM = "arm", pgettext_lazy("fidelity of", "An arm")
    LESSON = "lesson", pgettext_lazy("fidelity of", "A lesson")
    DAY = "arm_day", pgettext_lazy("fidelity of", "An arm on a day")
    CLASSROOM = "classroom", pgettext_lazy("fidelity of", "A classroom")
    CLASSROOM_LESSON = "classroom_lesson", pgettext_lazy("fidelity of", "A classroom in a lesson")


def _rate(name: str, english: str, korean: str) -> list[Column]:
    return [
        Column(name, Type.NUMBER, english, korean),
        Column(
            f"{name}_n",
            Type.INTEGER,
            f"{english}: denominator",
            f"{korean}의 분모",
            f"counts__{name}__denominator",
        ),
    ]


@table(
    "fidelity",
    "Fidelity of one part of the study, as on the dashboard. Filter by unit before adding up",
    "연구의 한 부분의 실행 충실도. 합산하기 전에 unit으로 거를 것",
    [
        Column("unit", Unit, "What the row covers", "집계 단위", DERIVED),
        *_rate("narrative_reason_rate", "Narrative reason rate", "서사형 까닭 비율"),
        *_rate("model_asked_back_rate", "Asked-back rate, first try", "되물음 비율(첫 시도)"),
        *_rate("model_asked_back_rate_as_shown", "Asked-back rate, as shown", "되물음 비율(보여 준 답변)"),
        *_rate("advice_rate", "Advice rate, first try", "조언 비율(첫 시도)"),
        *_rate("advice_rate_as_shown", "Advice rate, as shown", "조언 비율(보여 준 답변)"),
        *_rate("returns_per_submission", "Returns per submission", "제출당 되돌림 수"),
        Column(
            "refused_edits",
            Type.INTEGER,
            "Refused attempts to edit a prompt",
            "거부된 프롬프트 수정 시도",
            "invariant_violations__refused_attempts",
        ),
        Column(
            "mismatches",
            Type.INTEGER,
            "Prompts sent that differ from the team's",
            "조가 쓴 것과 다르게 보낸 프롬프트",
            "invariant_violations__mismatches",
        ),
        Column("models_used", Type.LIST, "Models that replied", "응답한 모델"),
        Column("system_prompt_hashes", Type.LIST, "System prompt hashes", "시스템 프롬프트 해시"),
        Column(
            "median_wait_seconds",
            Type.NUMBER,
            "Median wait for the teacher (s)",
            "교사를 기다린 시간의 중앙값(초)",
            "waiting_seconds__median",
        ),
        Column("misses", Type.LIST, "Expectations missed", "기대에 못 미친 항목"),
    ],
    never=["team"],
)
def fidelity(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    def record(unit: Unit, report: dict[str, Any], **place: Any) -> Record:
        stored = (column for column in columns if column.source != DERIVED)
        figures = {column.name: reduce(getitem, column.lookup.split("__"), report) for column in stored}
        return {"study": scope.study.name, **place, "unit": unit.value, **figures, "time": scope.taken_at}

    whole = scope.fidelity
    yield record(Unit.STUDY, whole)
    for part in whole["by_arm"]:
        yield record(Unit.ARM, part, arm=part["arm"])
    for part in whole["by_lesson"]:
        yield record(Unit.LESSON, part, lesson=part["lesson"])
    for part in whole["by_day"]:
        yield record(Unit.DAY, part, arm=part["arm"], date=date.fromisoformat(part["day"]))
    for classroom in scope.classrooms:
        place = scope.place(Origin(classroom))
        own = fidelity_selectors.fidelity(scope.study, fidelity_selectors.Scope(classroom=classroom))
        yield record(Unit.CLASSROOM, own, **place)
        for part in own["by_lesson"]:
            yield record(Unit.CLASSROOM_LESSON, part, **place | {"lesson": part["lesson"]})


_MEASURE = [
    Column("measure", Type.TEXT, "Measure", "측정 항목"),
    Column("label", Type.TEXT, "What it measures", "측정 항목 설명"),
]


@table(
    "classroom_means",
    "A classroom's mean on a measure: the unit of the summaries",
    "측정 항목별 학급 평균(요약의 분석 단위)",
    [
        *_MEASURE,
        Column("n", Type.INTEGER, "Teams' or learners' values in the mean", "평균에 들어간 값의 수"),
        Column("mean", Type.NUMBER, "Mean", "평균"),
    ],
    never=["team", "lesson", "time"],
)
def classroom_means(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for measure in scope.summaries["measures"]:
        for each in (classroom for arm in measure["arms"] for classroom in arm["classrooms"]):
            named = {"measure": measure["key"], "label": measure["label"]}
            yield each | named | scope.place(Origin(each["classroom"]))


@table(
    "summaries",
    "An arm's mean of classroom means on a measure, with the comparison of the two arms",
    "측정 항목별 조건 평균(학급 평균의 평균)과 두 조건의 비교",
    [
        *_MEASURE,
        Column("classrooms", Type.INTEGER, "Classrooms", "학급 수"),
        Column("mean", Type.NUMBER, "Mean of classroom means", "학급 평균의 평균"),
        Column("sd", Type.NUMBER, "Standard deviation of classroom means", "학급 평균의 표준편차"),
        Column("difference", Type.NUMBER, "Treatment minus control", "처치 빼기 통제"),
        Column("low", Type.NUMBER, "The difference's 95% interval, from", "차이의 95% 구간 하한"),
        Column("high", Type.NUMBER, "The difference's 95% interval, to", "차이의 95% 구간 상한"),
        Column("p_value", Type.NUMBER, "p of the permutation test", "순열 검정의 p"),
        Column("too_few_to_test", Type.FLAG, "Too few classrooms to test", "검정하기에 학급이 너무 적음"),
        Column("note", Type.TEXT, "Caution", "주의"),
    ],
    never=_NO_CLASSROOM[1:],
)
def summaries(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for measure in scope.summaries["measures"]:
        low, high = measure["interval"] or (None, None)
        for arm in measure["arms"]:
            own = {"study": scope.study.name, "measure": measure["key"], "classrooms": len(arm["classrooms"])}
            yield arm | measure | own | {"low": low, "high": high}


@table(
    "agreement",
    "A statistic of agreement for a dimension, in one part of a sample",
    "표본의 한 부분에서 한 차원의 일치도 통계량",
    [
        Column("sample_id", Type.ID, "Sample id", "표본 번호"),
        Column("text_kind", TextKind, "Kind of text", "글의 종류"),
        Column("part", SampleItem.Part, "Part of the sample", "표본의 부분"),
        Column("dimension", Type.TEXT, "Dimension", "평정 차원"),
        Column("statistic", Type.TEXT, "Statistic", "통계량"),
        Column("count", Type.INTEGER, "Texts", "글의 수"),
        Column("value", Type.NUMBER, "Value", "값"),
        Column("low", Type.NUMBER, "95% interval, from", "95% 구간 하한"),
        Column("high", Type.NUMBER, "95% interval, to", "95% 구간 상한"),
        Column("gap", Type.TEXT, "Why a figure is missing", "값이 없는 까닭"),
    ],
    never=_NO_CLASSROOM,
)
def agreement(scope: Scope, columns: Sequence[Column]) -> Iterator[Record]:
    for sample in Sample.objects.filter(codebook__study=scope.study):
        for each in results_of(sample).agreements:
            estimates = {
                "exact_agreement": each.exact,
                "cohens_kappa": each.kappa,
                "linear_kappa": each.linear_kappa,
                "quadratic_kappa": each.quadratic_kappa,
            }
            if each.classifier:
                estimates |= {f"classifier_{name}": value for name, value in vars(each.classifier).items()}
            about = {
                "study": scope.study.name,
                "sample_id": sample.pk,
                "text_kind": sample.text_kind,
                "part": each.part.value,
                "dimension": each.dimension.key,
            }
            for statistic, estimate in estimates.items():
                if estimate:
                    yield about | vars(estimate) | {"statistic": statistic}
