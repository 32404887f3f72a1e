from typing import Any

from django.utils.translation import gettext as _

from core.web.charts import LineChart, Series
from tracing.models import ModelVersion


def charts_of(version: ModelVersion) -> list[LineChart]:
    charts = []
    if bins := version.report.get("calibration"):
        charts.append(
            LineChart(
                title=_("Calibration"),
                note=_("On the dashed line, answers were right as often as the model said they would be."),
                x_label=_("Predicted chance of a right answer"),
                y_label=_("Share answered right"),
                series=[
                    Series(_("Held-out learners"), _points(bins, "predicted", "observed")),
                    Series(_("Perfect"), [(0, 0), (1, 1)], dashed=True),
                ],
            )
        )
    if steps := version.report.get("learning_curve"):
        charts.append(
            LineChart(
                title=_("Learning curve"),
                note=_("Those who master a concept often stop practising it, so the curve can fall."),
                x_label=_("Attempts at a concept"),
                y_label=_("Share answered right"),
                series=[
                    Series(_("Held-out learners"), _points(steps, "opportunity", "observed")),
                    Series(_("Predicted"), _points(steps, "opportunity", "predicted"), dashed=True),
                ],
            )
        )
    if epochs := [
        {"epoch": number, **losses} for number, losses in enumerate(version.report.get("epochs", []), 1)
    ]:
        charts.append(
            LineChart(
                title=_("Course of the training"),
                note=_("Training ends when the validation learners stop improving, or its budget is spent."),
                x_label=_("Pass over the data"),
                y_label=_("Loss"),
                series=[
                    Series(_("Validation learners"), _points(epochs, "epoch", "validation_loss")),
                    Series(_("Training learners"), _points(epochs, "epoch", "training_loss"), dashed=True),
                ],
                is_probability=False,
            )
        )
    return charts


def _points(rows: list[dict[str, Any]], x: str, y: str) -> list[tuple[float, float]]:
    return [(row[x], row[y]) for row in rows]
