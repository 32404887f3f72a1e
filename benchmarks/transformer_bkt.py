"""Test scores of BKTransformer and classic BKT: with no training file, with a few learners, and with all.

    python benchmarks/transformer_bkt.py FOLDER... [--models NAME...] [--threads N] [--seed N]

Each folder holds train.csv and test.csv, with the columns student, skill, correct (0 or 1) and perhaps
item, or is a folder of such folders. Every full fit has a process of its own, so its peak memory is its own.
"""

import argparse
import csv
import itertools
import resource
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from tracing.bkt import Answers, ClassicBKT, Model, scores
from tracing.bkt.interface import Floats
from tracing.bkt.transformer import PRESETS, BKTransformer

CONFIGS = {
    **PRESETS,
    "no-rope": replace(PRESETS["small"], rope=False),
    "no-difficulty": replace(PRESETS["small"], item_difficulty=False),
}
FEW_LEARNERS = (25, 100)
THREE_OF_FIVE = [[at in right for at in range(5)] for right in itertools.combinations(range(5), 3)]
COLUMNS = (
    "set", "model", "AUC", "RMSE", "p_know AUC", "parameters", "file MB", "fit s", "CPU s", "peak MB",
    "1,000 steps ms", "10,000 steps ms", "newest of 4,000 ms", "10 right", "10 wrong", "3 of 5",
)  # fmt: skip


def read(path: Path) -> Answers:
    with path.open(newline="", encoding="utf-8") as file:
        rows = [
            (row["student"], row["skill"], row["correct"] == "1", row.get("item", ""))
            for row in csv.DictReader(file)
        ]
    learners, skills, correct, items = zip(*rows, strict=True)
    return Answers.from_columns(learners, skills, correct, items)


def running_average(answers: Answers) -> Floats:
    """The mean of two exponential averages: of the learner's answers, and of hers on the skill."""
    overall, on_skill, predicted = {}, {}, []
    for learner, skill, correct in zip(
        answers.learner.tolist(), answers.skill.tolist(), answers.correct.tolist(), strict=True
    ):
        hers = overall.get(learner, 0.7)
        here = on_skill.get((learner, skill), hers)
        predicted.append((hers + here) / 2)
        overall[learner], on_skill[learner, skill] = 0.9 * hers + 0.1 * correct, 0.7 * here + 0.3 * correct
    return np.array(predicted)


def early_predictions(train: Answers, test: Answers, threads: int, seed: int) -> Iterator[tuple[str, Floats]]:
    yield "BKT's defaults", ClassicBKT({}).trace(test).p_correct
    yield "running average", running_average(test)
    yield "pretrained transformer", BKTransformer.pretrained().trace(test).p_correct
    learners = np.random.default_rng(seed).permutation(np.unique(train.learner))
    for count in FEW_LEARNERS:
        few = train.select(np.isin(train.learner, learners[:count]))
        for kind in ClassicBKT, BKTransformer:
            model = kind.fit(few, seed=seed, threads=threads)
            yield f"{kind.__name__}, {count} learners ({len(few):,} answers)", model.trace(test).p_correct


def milliseconds(run: Callable[[Answers], object], answers: Answers, steps: int) -> float:
    """The median time for one learner's history of `steps` answers."""
    skills = [answers.skills[skill] for skill in np.resize(answers.skill, steps)]
    items = [answers.items[item] if item >= 0 else "" for item in np.resize(answers.item, steps)]
    history = Answers.from_columns([0] * steps, skills, np.resize(answers.correct, steps), items)
    return 1000 * statistics.median(timeit.repeat(lambda: run(history), number=1, repeat=5))


def mastery_after(model: Model, *histories: list[bool]) -> list[float]:
    """On each skill, for a new learner with each history."""
    cases = enumerate(itertools.product(model.parameters, histories))
    rows = [(learner, skill, correct) for learner, (skill, history) in cases for correct in history]
    return [
        belief.p_know for belief in model.beliefs(Answers.from_columns(*zip(*rows, strict=True))).values()
    ]


def measure(folder: Path, name: str, threads: int, seed: int) -> list[str]:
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
        f"{len(model.to_bytes()) / 1e6:.1f}",
        *(f"{figure:.0f}" for figure in (wall, cpu, peak)),
        *(f"{milliseconds(model.beliefs, train, steps):.1f}" for steps in (1_000, 10_000)),
        "" if name == "classic" else f"{milliseconds(model.newest_parameters, train, 4_000):.1f}",
        f"≥ {min(mastery_after(model, [True] * 10)):.2f}",
        f"≤ {max(mastery_after(model, [False] * 10)):.2f}",
        f"≤ {max(mastery_after(model, *THREE_OF_FIVE)):.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument(
        "--models",
        nargs="*",
        choices=["classic", *CONFIGS],
        default=["classic", "small"],
        help="those to train on everything",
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

    print("\n| set | model | AUC | RMSE |\n|" + " --- |" * 4)
    for folder in folders:
        train, test = read(folder / "train.csv"), read(folder / "test.csv")
        for name, predicted in early_predictions(train, test, options.threads, options.seed):
            auc, rmse = scores.auc(test.correct, predicted), scores.rmse(test.correct, predicted)
            print(f"| {folder.name} | {name} | {auc:.4f} | {rmse:.4f} |", flush=True)


if __name__ == "__main__":
    main()
