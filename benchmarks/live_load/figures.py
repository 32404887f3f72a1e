"""A round's delays and losses."""

import math
from collections import defaultdict

from live_load.lesson import Round
from live_load.school import Record


def percentile_ms(seconds: list[float], percent: int) -> float | None:
    return round(1000 * sorted(seconds)[math.ceil(len(seconds) * percent / 100) - 1], 1) if seconds else None


def ratio(above: float | None, below: float | None) -> float | None:
    return round(above / below, 2) if above and below else None


def figures_of(played: Round, record: Record) -> dict[str, float | None]:
    delays: dict[str, list[float]] = defaultdict(list)
    lost = 0
    for change in played.changes:
        took_effect = record.took_effect.get((change.kind, change.mark))
        if took_effect is None:
            lost += len(change.awaited_by) + len(change.arrivals)
            continue
        lost += len(change.awaited_by)
        for role, arrived in change.arrivals:
            delays[role].append(arrived - took_effect)
            if role == "team" and change.kind != "answer":
                delays["from click"].append(arrived - change.asked_at)
    copies = [record.copies[change.mark] for change in played.changes if change.kind == "submit"]
    p95, polling_p95 = percentile_ms(delays["team"], 95), percentile_ms(delays["polling"], 95)
    return {
        "p95_ms": p95,
        "polling_p95_ms": polling_p95,
        "times_better_than_polling": ratio(polling_p95, p95),
        "lost": lost,
        "p50_ms": percentile_ms(delays["team"], 50),
        "max_ms": percentile_ms(delays["team"], 100),
        "from_click_p95_ms": percentile_ms(delays["from click"], 95),
        "desk_p95_ms": percentile_ms(delays["desk"], 95),
        "reply_p95_ms": percentile_ms(played.replies, 95),
        "changes": len(played.changes),
        "arrivals": len(delays["team"]),
        "polling_arrivals": len(delays["polling"]),
        "submitted": len(copies),
        "stored_once": copies.count(1),
    }
