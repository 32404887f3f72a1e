from dataclasses import dataclass, field
from datetime import datetime, tzinfo

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from core.web.charts import LineChart, Series
from tracing.models import Level, Thresholds
from tracing.reports.curves import Step

MOST_STEPS = 200


@dataclass(frozen=True)
class AnswerSeries(Series):
    """Each point has a caption, and a cross in place of its dot if it follows a wrong answer."""

    captions: list[str] = field(default_factory=list)
    crosses: list[bool] = field(default_factory=list)


def curve_chart(name: str, steps: list[Step], thresholds: Thresholds, zone: tzinfo) -> LineChart:
    first, last = max(len(steps) - MOST_STEPS, 0), len(steps) - 1
    shown = steps[first:]
    days = [_day(step, zone) for step in shown]
    outcomes = {None: _("Before any answer"), True: _("Right answer"), False: _("Wrong answer")}
    known_days = [day for day in days if day]

    def limit(level: Level, height: float) -> Series:
        return Series(str(level.label), [(first, height), (last, height)], dashed=True)

    return LineChart(
        title=name,
        note=" – ".join(dict.fromkeys(known_days[:1] + known_days[-1:])),
        x_label=_("Attempts at a concept"),
        y_label=_("P(know)"),
        series=[
            AnswerSeries(
                _("Mastery"),
                [(number, round(step.p_know, 3)) for number, step in enumerate(shown, first)],
                captions=[f"{outcomes[step.correct]} {day}" for step, day in zip(shown, days, strict=True)],
                crosses=[step.correct is False for step in shown],
            ),
            limit(Level.HIGH, thresholds.high_from),
            limit(Level.LOW, thresholds.low_below),
        ],
    )


def _day(step: Step, zone: tzinfo) -> str:
    return "" if step.timestamp is None else date_format(datetime.fromtimestamp(step.timestamp, zone))
