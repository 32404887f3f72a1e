import sys
from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from benchmarks.fault_drills.lesson import Witnessed

LIMIT_SECONDS = 5


@dataclass
class Report:
    faults: list[dict[str, Any]] = field(default_factory=list)
    breaches: list[dict[str, Any]] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)

    def fault(self, lesson: int, facts: dict[str, Any], *, timed: bool) -> None:
        self.faults.append({"lesson": lesson, **facts})
        print(
            len(self.faults), {key: value for key, value in facts.items() if key != "stack"}, file=sys.stderr
        )
        if timed and facts["pages_seconds"] > LIMIT_SECONDS:
            self.breach(
                lesson, "pages", f"Fault {len(self.faults)} left a page wrong for {facts['pages_seconds']} s."
            )
        # How long a failing provider holds an answer up is set by its timeout and its Retry-After.
        if timed and facts["fault"] != "provider" and facts["jobs_seconds"] > LIMIT_SECONDS:
            self.breach(
                lesson, "stuck", f"Fault {len(self.faults)} held a job up for {facts['jobs_seconds']} s."
            )

    def breach(self, lesson: int, check: str, sentence: str, *, planted: bool = False) -> None:
        self.breaches.append({"lesson": lesson, "check": check, "planted": planted, "found": sentence})
        print(f"BREACH of {check} in lesson {lesson}: {sentence}", file=sys.stderr)

    def count(self, witnessed: Witnessed) -> None:
        self.totals.update(
            lessons=1,
            acknowledged_prompts=len(witnessed.prompts),
            acknowledged_decisions=len(witnessed.decisions),
            answers_shown=len(witnessed.answers),
            prompts_bounced=witnessed.bounced,
            answers_tried_again=witnessed.tried_again,
        )

    def summary(self) -> dict[str, Any]:
        kills = [each for each in self.faults if each["fault"] == "kill"]
        groups: dict[str, list[dict[str, Any]]] = {}
        for each in self.faults:
            groups.setdefault("cold kill" if each.get("cold") else each["fault"], []).append(each)
        return {
            **self.totals,
            "kills_by_stage": Counter(each["stage"] for each in kills),
            "kills_by_moment": Counter(each["moment"] for each in kills),
            "kills_by_process": Counter(each["process"] for each in kills),
            "recovery": {name: _spread(faults) for name, faults in sorted(groups.items())},
            "breaches": self.breaches,
        }


def _spread(faults: list[dict[str, Any]]) -> dict[str, Any]:
    spread: dict[str, Any] = {"count": len(faults)}
    for key in ("down_seconds", "pages_seconds", "jobs_seconds"):
        if seconds := [each[key] for each in faults if key in each]:
            spread[key] = {"median": round(median(seconds), 2), "max": max(seconds)}
    return spread
