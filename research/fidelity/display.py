"""The selector's numbers as the dashboard words and draws them."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from classroom.models import Condition
from core.web.charts import LineChart, Series
from research.fidelity.checks import CHECKS, LEAST_NARRATIVE_RATE, LONGEST_MEDIAN_WAIT_SECONDS, Check

NOTHING = "–"


@dataclass(frozen=True)
class Reading:
    check: Check
    status: str
    value: str
    detail: str = ""
    # The models or hashes, with their numbers of replies.
    parts: tuple[tuple[str, int], ...] = ()


@dataclass(frozen=True)
class DatedSeries(Series):
    captions: tuple[str, ...] = ()


def readings(report: dict[str, Any]) -> list[Reading]:
    return [Reading(check, report["status"][key], *_worded(key, report)) for key, check in CHECKS.items()]


def _worded(key: str, report: dict[str, Any]) -> tuple[Any, ...]:
    if report["status"][key] == "no_data":
        return (NOTHING,)
    if counts := report["counts"].get(key):
        value = f"{report[key]:.2f}" if key == "returns_per_submission" else _percent(report[key])
        return value, "{numerator} / {denominator}".format(**counts)
    if key in report["invariant_violations"]:
        return (str(report["invariant_violations"][key]),)
    if key == "unchecked_answers":
        return str(report["answers"]["unchecked"]), "{unchecked} / {total}".format(**report["answers"])
    if key == "waiting_seconds":
        longest = _("longest %(time)s") % {"time": _clock(report[key]["longest"])}
        return _clock(report[key]["median"]), longest
    width = 12 if key == "system_prompt_hashes" else None
    return str(len(report[key])), "", tuple((name[:width], count) for name, count in report[key].items())


def _percent(rate: float) -> str:
    """A small non-zero rate is shown as "<0.1%", never as 0%."""
    return "<0.1%" if 0 < rate < 0.001 else f"{round(100 * rate, 1):g}%"


def _clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def charts(report: dict[str, Any]) -> list[LineChart]:
    """Charts of each arm by day or, if there is only one day, by lesson."""
    days = sorted({row["day"] for row in report["by_day"]})
    if not days:
        return []
    if len(days) == 1:
        x_label, note = _("Lesson"), ""
        only_arm = report["by_arm"][0]["arm"] if len(report["by_arm"]) == 1 else ""
        points = [(only_arm, row["lesson"], row["title"], row) for row in report["by_lesson"]]
    else:
        first = date.fromisoformat(days[0])
        x_label, note = _("Days since the first lesson"), f"{days[0]} – {days[-1]}"
        dated = [(date.fromisoformat(row["day"]), row) for row in report["by_day"]]
        points = [(row["arm"], (day - first).days, date_format(day), row) for day, row in dated]

    def chart(key: str, y_label: str, expected: float | None = None, *, is_rate: bool = False) -> LineChart:
        series: list[Series] = []
        for arm, label in [*Condition.choices, ("", _("Both arms"))]:
            known = [
                (x, y, caption)
                for of_arm, x, caption, row in points
                if of_arm == arm and (y := _height(row[key])) is not None
            ]
            if known:
                captions = tuple(point[2] for point in known)
                series.append(DatedSeries(str(label), [point[:2] for point in known], captions=captions))
        if series and expected is not None:
            ends = (min(point[1] for point in points), max(point[1] for point in points))
            series.append(Series(_("Expected"), [(x, expected) for x in ends], dashed=True))
        return LineChart(str(CHECKS[key].label), x_label, y_label, series, note, is_probability=is_rate)

    drawn = [
        chart("model_asked_back_rate", _("Share of answers"), is_rate=True),
        chart("model_asked_back_rate_as_shown", _("Share of answers"), is_rate=True),
        chart("advice_rate", _("Share of answers"), is_rate=True),
        chart("narrative_reason_rate", _("Share of returns"), LEAST_NARRATIVE_RATE, is_rate=True),
        chart("returns_per_submission", _("Returns")),
        chart("waiting_seconds", _("Seconds waited"), LONGEST_MEDIAN_WAIT_SECONDS),
    ]
    return [each for each in drawn if each.series]


def _height(value: Any) -> float | None:
    return value["median"] if isinstance(value, dict) else value
