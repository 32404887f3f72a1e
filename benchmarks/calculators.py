"""Scores the calculators on labelled cases.

python benchmarks/calculators.py CASES_FOLDER

The folder holds `savings.jsonl` and `quantities.jsonl`. Tax rates come from the migrated TUTORGATE_HOME.
"""

import json
import os
import sys
from collections import Counter
from fractions import Fraction
from pathlib import Path

import django


def cases(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def main(folder: Path) -> None:
    from core.errors import Refusal
    from knowledge.calculators import savings

    tally: Counter[str] = Counter()
    for case in cases(folder / "savings.jsonl"):
        result = savings.calculate_savings(
            *map(case.get, ["kind", "amount", "rate", "term", "method", "tax"])
        )
        tally[
            "savings right" if case["expected"].items() <= result.as_dict().items() else "savings wrong"
        ] += 1

    readers = {"money": savings.accept_amount, "rate": savings.accept_rate}
    for case in cases(folder / "quantities.jsonl"):
        expected = None if case["value"] is None else Fraction(str(case["value"]))
        try:
            value = readers.get(case["kind"], savings.accept_term)(case["text"])
        except Refusal:
            value = None
        outcome = "right" if value == expected else "needlessly refused" if value is None else "read wrong"
        tally[f"quantities {outcome}"] += 1
        if value != expected:
            print(f"{outcome}: {case['text']!r} gave {value}, not {expected}", file=sys.stderr)
    print(json.dumps(tally))


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorproject.settings")
    django.setup()
    main(Path(sys.argv[1]))
