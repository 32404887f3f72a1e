"""Counting. A rate with nothing to count is None, never zero."""

from collections import Counter
from collections.abc import Iterable
from math import ceil
from statistics import fmean, median
from typing import Any

from research.fidelity.records import Records


def measure(records: Records) -> dict[str, Any]:
    checked = [answer for answer in records.answers if answer.asked_back is not None]
    ratios = {
        "narrative_reason_rate": _ratio(each.is_narrative for each in records.decisions if each.is_return),
        "model_asked_back_rate": _ratio(answer.asked_back for answer in checked),
        "model_asked_back_rate_as_shown": _ratio(answer.shown_asked_back for answer in checked),
        "advice_rate": _ratio(answer.gave_advice for answer in checked),
        "advice_rate_as_shown": _ratio(answer.shown_gave_advice for answer in checked),
        "returns_per_submission": _ratio(loop.returns for loop in records.loops),
    }
    return {
        **{name: top / bottom if bottom else None for name, (top, bottom) in ratios.items()},
        "counts": {name: {"numerator": top, "denominator": bottom} for name, (top, bottom) in ratios.items()},
        "answers": {
            "total": len(records.answers),
            "checked": len(checked),
            "unchecked": len(records.answers) - len(checked),
            "retry_fixed": sum(bool(answer.retry_fixed) for answer in checked),
        },
        "invariant_violations": {
            "refused_attempts": len(records.refused_edits),
            "mismatches": len(records.mismatches),
        },
        "models_used": dict(Counter(reply.model for reply in records.replies)),
        "system_prompt_hashes": dict(Counter(reply.prompt_hash for reply in records.replies)),
        "waiting_seconds": _spread(decision.waited for decision in records.decisions),
        "answer_seconds": _spread(answer.took for answer in records.answers),
    }


def _ratio(values: Iterable[int | None]) -> tuple[int, int]:
    counted = [value or 0 for value in values]
    return sum(counted), len(counted)


def _spread(seconds: Iterable[float]) -> dict[str, Any]:
    ordered = sorted(seconds)
    if not ordered:
        return {"count": 0, "median": None, "mean": None, "p90": None, "longest": None}
    return {
        "count": len(ordered),
        "median": round(median(ordered), 1),
        "mean": round(fmean(ordered), 1),
        "p90": round(ordered[ceil(0.9 * len(ordered)) - 1], 1),
        "longest": round(ordered[-1], 1),
    }
