"""Test scores, time and memory of BKTransformer, beside classic BKT in the same run.

    python benchmarks/transformer_bkt.py FOLDER... [--models NAME...] [--threads N] [--seed N]

Each folder holds train.csv and test.csv, with the columns student, skill, correct (0 or 1) and perhaps
item, or is a folder of such folders. Every fit has a process of its own, so its peak memory is its own.
"""

import argparse
import csv
import resource
import statistics
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from tracing.bkt import Answers, ClassicBKT, Model, scores
from tracing.bkt.transformer import PRESETS, BKTransformer

CONFIGS = {
    **PRESETS,
    "no-rope": replace(PRESETS["small"], rope=False),
    "no-difficulty": replace(PRESETS["small"], item_difficulty=False),
}
COLUMNS = (
    "set", "model", "AUC", "RMSE", "p_know AUC", "parameters", "fit s", "CPU s", "peak MB",
    "1,000 steps ms", "10,000 steps ms", "10 right", "10 wrong",
)  # fmt: skip


def read(path: Path) -> Answers:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [
            (row["student"], row["skill"], row["correct"] == "1", row.get("item", ""))
            for row in csv.DictReader(file)
        ]
    learners, skills, correct, items = zip(*rows, strict=True)
    return Answers.from_columns(learners, skills, correct, items)


def update_milliseconds(model: Model, answers: Answers, steps: int) -> float:
    """The median time to work out one learner's mastery afresh from a history of `steps` answers."""
    skills = [answers.skills[skill] for skill in np.resize(answers.skill, steps)]
    items = [answers.items[item] if item >= 0 else "" for item in np.resize(answers.item, steps)]
    history = Answers.from_columns([0] * steps, skills, np.resize(answers.correct, steps), items)
    return 1000 * statistics.median(timeit.repeat(lambda: model.beliefs(history), number=1, repeat=15))


def mastery_after_ten(model: Model, *, correct: bool) -> list[float]:
    """On each skill, for a new learner who gives ten like answers."""
    skills = list(model.parameters) * 10
    beliefs = model.beliefs(Answers.from_columns(skills, skills, [correct] * len(skills)))
    return [belief.p_know for belief in beliefs.values()]


def measure(folder: Path, name: str, threads: int, seed: int) -> list[str]:
    torch.set_num_threads(threads)
    train, test = read(folder / "train.csv"), read(folder / "test.csv")
    wall, cpu = time.perf_counter(), time.process_time()
    if name == "classic":
        model = ClassicBKT.fit(train, seed=seed, threads=threads)
    else:
        model = BKTransformer.fit(train, seed=seed, threads=threads, preset=CONFIGS[name])
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    trace = model.trace(test)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return [
        folder.name,
        name,
        f"{scores.auc(test.correct, trace.p_correct):.4f}",
        f"{scores.rmse(test.correct, trace.p_correct):.4f}",
        f"{scores.auc(test.correct, trace.p_know):.4f}",
        f"{model.parameter_count:,}",
        *(f"{figure:.0f}" for figure in (wall, cpu, peak)),
        *(f"{update_milliseconds(model, train, steps):.1f}" for steps in (1_000, 10_000)),
        f"≥ {min(mastery_after_ten(model, correct=True)):.2f}",
        f"≤ {max(mastery_after_ten(model, correct=False)):.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--models",
        nargs="+",
        choices=["classic", *CONFIGS],
        default=["classic", "small", "no-rope", "no-difficulty"],
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    folders = [train.parent for folder in options.folders for train in sorted(folder.glob("**/train.csv"))]
    if not folders:
        parser.error("no train.csv was found")

    print("|", " | ".join(COLUMNS), "|\n|" + " --- |" * len(COLUMNS))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for folder in folders:
            for name in options.models:
                row = pool.submit(measure, folder, name, options.threads, options.seed).result()
                print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
