"""Test AUC and fitting time of classic BKT, beside the same model left on its default parameters.

    python benchmarks/classic_bkt.py FOLDER...

Each folder holds train.csv and test.csv, with the columns student, skill and correct (0 or 1).
"""

import csv
import sys
import time
from pathlib import Path

import numpy as np

from tracing.bkt import Answers, ClassicBKT


def read(path: Path) -> Answers:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [(row["student"], row["skill"], row["correct"] == "1") for row in csv.DictReader(file)]
    return Answers.from_columns(*zip(*rows, strict=True))


def auc(model: ClassicBKT, answers: Answers) -> float:
    """The chance that a right answer was given a higher probability than a wrong one; ties count half."""
    predicted = model.trace(answers).p_correct
    right, wrong = predicted[answers.correct], np.sort(predicted[~answers.correct])
    beaten = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return beaten.mean() / 2 / len(wrong)


def main(folders: list[Path]) -> None:
    ClassicBKT.fit(Answers.from_columns(["learner"], ["skill"], [True]))  # Load the compiled code.
    print(f"{'set':<12}{'answers':>9}{'fit, 1 thread':>15}{'AUC':>8}{'defaults':>10}{'unseen skills':>15}")
    for folder in folders:
        train, test = read(folder / "train.csv"), read(folder / "test.csv")
        started = time.perf_counter()
        model = ClassicBKT.fit(train, threads=1)
        seconds = time.perf_counter() - started
        print(
            f"{folder.name:<12}{len(train):>9,}{seconds:>13.2f} s{auc(model, test):>8.4f}"
            f"{auc(ClassicBKT({}), test):>10.4f}{len(model.unseen_skills(test)):>15}"
        )


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
