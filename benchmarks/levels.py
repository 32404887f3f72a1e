"""How often the next answer on a skill is right at each level, and whether the level promises hold.

    python benchmarks/levels.py FOLDER... [--promises FOLDER] [--transformer]

Each folder holds train.csv and test.csv, with the columns student, skill, correct (0 or 1) and perhaps item.
Models are fitted to train.csv and followed along test.csv. `--promises` names the set on each of whose
skills the promises are tried. `--transformer` also trains one on every set, which takes minutes.
The exit status is 1 if a promise or a target is missed.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from tracing.bkt import Answers, ClassicBKT, Model
from tracing.bkt.levels import HIGH, LOW, MID, RUN, UNKNOWN, Track, follow
from tracing.bkt.transformer import BKTransformer

LEVELS = [LOW, MID, HIGH]
TARGET_FOR_HIGH = 0.8
RANDOM_STARTS = 4


def read(path: Path) -> Answers:
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            (r["student"], r["skill"], r["correct"] == "1", r.get("item", "")) for r in csv.DictReader(file)
        ]
    return Answers.from_columns(*zip(*rows, strict=True))


def models_for(train: Answers, *, with_transformer: bool) -> Iterator[tuple[str, Model]]:
    yield "pretrained", BKTransformer.pretrained()
    yield "classic defaults", ClassicBKT({})
    yield "classic fit", ClassicBKT.fit(train)
    if with_transformer:
        yield "trained transformer", BKTransformer.fit(train)


def histories_of(model: Model, answers: Answers) -> dict[tuple[int, int], list[tuple[bool, Track]]]:
    """By learner and skill, each answer with the track after it."""
    histories = defaultdict(list)
    pairs = zip(answers.learner.tolist(), answers.skill.tolist(), strict=True)
    tracks = follow(answers, model.trace(answers))
    for pair, correct, track in zip(pairs, answers.correct.tolist(), tracks, strict=True):
        histories[pair].append((correct, track))
    return histories


def next_answers(model: Model, test: Answers) -> dict[str, list[bool]]:
    """By the level that the learner had when she gave them."""
    given = defaultdict(list)
    for history in histories_of(model, test).values():
        for (_, before), (correct, _) in pairwise(history):
            given[before.level()].append(correct)
    return given


def drills(skills: tuple[str, ...]) -> Answers:
    """On every skill, ten right and ten wrong answers in either order, after starts of many kinds."""
    chance, rows = random.Random(0), []
    for skill in skills:
        starts = ["", "1" * 20, "0" * 20, "00111", "111"]
        starts += ["".join(chance.choices("01", k=chance.randint(1, 12))) for _ in range(RANDOM_STARTS)]
        for number, start in enumerate(starts):
            first, second = ("1", "0") if start.count("0") > start.count("1") else ("0", "1")
            rows += [((skill, number), skill, mark == "1") for mark in start + first * RUN + second * RUN]
    return Answers.from_columns(*zip(*rows, strict=True))


def broken_promises(history: list[tuple[bool, Track]]) -> Iterator[str]:
    for end, (correct, track) in enumerate(history, 1):
        latest, level = [answer for answer, _ in history[max(end - RUN, 0) : end]], track.level()
        if latest == [correct] * RUN and level != (HIGH if correct else LOW):
            yield "ten like answers"
        if level == HIGH and (end < 5 or sum(latest[-5:]) < 4):
            yield "high without evidence"
        if end > 1 and (before := history[end - 2][1].level()) != UNKNOWN:
            move = LEVELS.index(level) - LEVELS.index(before)
            if move < 0 if correct else move > 0:
                yield "moved the wrong way"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--promises", type=Path, metavar="FOLDER")
    parser.add_argument("--transformer", action="store_true")
    options, misses = parser.parse_args(), 0

    print("| Set | Model | `low` | `mid` | `high` |\n| --- | --- | --- | --- | --- |")
    for folder in options.folders:
        test = read(folder / "test.csv")
        for name, model in models_for(read(folder / "train.csv"), with_transformer=options.transformer):
            given = next_answers(model, test)
            low, mid, high = shares = [fmean(given[level] or [float("nan")]) for level in LEVELS]
            misses += not (low < mid < high and high >= TARGET_FOR_HIGH)
            cells = (f"{share:.3f} ({len(given[at]):,})" for share, at in zip(shares, LEVELS, strict=True))
            print(f"| {folder.name} | {name} | {' | '.join(cells)} |", flush=True)

    if options.promises:
        train = read(options.promises / "train.csv")
        answers = drills(train.skills)
        for name, model in models_for(train, with_transformer=options.transformer):
            histories = histories_of(model, answers).values()
            broken = Counter(promise for history in histories for promise in broken_promises(history))
            misses += bool(broken)
            print(
                f"{name}: {len(train.skills)} skills, {len(answers):,} answers, broken: {dict(broken) or 0}"
            )
    return int(misses > 0)


if __name__ == "__main__":
    raise SystemExit(main())
