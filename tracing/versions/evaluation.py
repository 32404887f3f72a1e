"""How a version does on learners that it never saw, and what to say before it is put to use."""

from collections.abc import Iterable
from typing import Any, TypedDict

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from tracing.bkt import Model, scores
from tracing.bkt.leakage import REPEATS_THAT_MATTER, repeated_share
from tracing.models import ModelVersion
from tracing.versions.histories import Histories, held_out_model

# Below this, an AUC moves by several hundredths from chance alone.
FEW_HELD_OUT_ANSWERS = 500


class Report(TypedDict, total=False):
    held_out_learners: int
    held_out_answers: int
    repeated_share: float
    calibration: list[dict[str, Any]]
    learning_curve: list[dict[str, Any]]
    epochs: list[dict[str, float]]
    # The AUC of the versions then in use, on these very answers, by version id.
    rivals: dict[str, float | None]


def evaluate(
    model: Model, histories: Histories, held_out: NDArray[np.bool_], rivals: Iterable[ModelVersion]
) -> dict[str, Any]:
    """The scoring fields of a `ModelVersion`."""
    answers = histories.answers.select(held_out)
    report = Report(
        held_out_learners=len(np.unique(answers.learner)),
        held_out_answers=len(answers),
        repeated_share=repeated_share(histories.answers),
        epochs=[epoch._asdict() for epoch in model.epochs],
    )
    if not answers:
        return {"report": report}
    predicted = model.trace(answers).p_correct
    report["calibration"] = scores.calibration(answers.correct, predicted)
    report["learning_curve"] = scores.learning_curve(answers, predicted)
    report["rivals"] = {}
    for rival in rivals:
        theirs = held_out_model(rival).trace(histories.as_known_to(rival).answers.select(held_out))
        report["rivals"][str(rival.pk)] = scores.auc(answers.correct, theirs.p_correct)
    return {
        "held_out_auc": scores.auc(answers.correct, predicted),
        "held_out_rmse": scores.rmse(answers.correct, predicted),
        "report": report,
    }


def score_warnings(version: ModelVersion) -> list[str]:
    """Reasons not to take the version's score at face value."""
    if version.kind == ModelVersion.Kind.PRETRAINED:
        return []
    warnings = []
    if version.held_out_auc is None:
        warnings.append(_("There are too few held-out answers to score this version."))
    elif (count := version.report["held_out_answers"]) < FEW_HELD_OUT_ANSWERS:
        warnings.append(
            _("Only %(count)d answers were held out, so the scores are rough.") % {"count": count}
        )
    if (share := version.report.get("repeated_share", 0)) >= REPEATS_THAT_MATTER:
        message = _(
            "About %(percent)d%% of the rows repeat one answer under several skills. A model that reads"
            " across skills can copy the answer from the row before, which inflates its score."
        )
        warnings.append(message % {"percent": round(100 * share)})
    return warnings


def comparison_warning(version: ModelVersion, current: ModelVersion | None) -> str | None:
    """Said when `version` does not beat the one that it would replace."""
    if current is None or current == version:
        return None
    ours, theirs = _on_the_same_answers(version, current)
    if ours is None or theirs is None or ours > theirs:
        return None
    message = _("It does not beat %(current)s on held-out learners: AUC %(ours).3f against %(theirs).3f.")
    return message % {"current": current, "ours": ours, "theirs": theirs}


def _on_the_same_answers(version: ModelVersion, current: ModelVersion) -> tuple[float | None, float | None]:
    """Both AUCs on the same answers, if one version's report scored the other. Otherwise each one's own."""
    return (
        current.report.get("rivals", {}).get(str(version.pk), version.held_out_auc),
        version.report.get("rivals", {}).get(str(current.pk), current.held_out_auc),
    )
