"""Test AUC and fitting time of classic BKT beside pyBKT's C++ build, with five restarts and one thread each.

    python benchmarks/classic_bkt.py FOLDER... [--pybkt ENVIRONMENT/bin/python] [--agreement] [--coverage]

Each folder holds train.csv and test.csv, with the columns student, skill and correct (0 or 1), or is a
folder of such folders. Both fits are timed from a DataFrame, with their code compiled and loaded.
--agreement compares the two libraries' estimates under the same options, on simulated learners and on each
set's ten largest skills. --coverage counts how often bootstrap intervals hold a simulation's true values.
pyBKT needs an environment of its own:

    pip install numpy==1.26.4 scikit-learn==1.7.2 pandas==2.2.3 setuptools wheel requests
    pip install --no-build-isolation --no-binary pyBKT pyBKT==1.4.3
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tracing.bkt import Answers, ClassicBKT, ClassicEstimator, Parameters, scores

TRUTH = Parameters(prior=0.3, learn=0.15, forget=0.03, guess=0.2, slip=0.1)
PLAIN = [{"forgets": False}, {"forgets": True}, {"forgets": False, "fixed": {"guess": 0.25, "slip": 0.1}}]
VARIED = [
    {"forgets": False, "multigs": True},
    {"forgets": False, "multilearn": True},
    {"forgets": True, "multigs": True, "multilearn": True},
]


class Result(NamedTuple):
    auc: float | None
    wall: float
    cpu: float


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, usecols=["student", "skill", "correct"], dtype={"skill": str})


def auc(model: ClassicBKT, answers: Answers) -> float | None:
    return scores.auc(answers.correct, model.trace(answers).p_correct)


def run_classic(train: pd.DataFrame, test: Answers) -> tuple[ClassicBKT, Result]:
    wall, cpu = time.perf_counter(), time.process_time()
    model = ClassicEstimator(threads=1).fit(train).model_
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return model, Result(auc(model, test), wall, cpu)


def ask_pybkt(python: Path, *arguments: str | Path) -> Any:
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [python, Path(__file__).with_name("pybkt_peer.py"), *arguments]
    peer = subprocess.run(command, env=one_thread, stdout=subprocess.PIPE, check=False)
    if peer.returncode:
        sys.exit(peer.returncode)
    return json.loads(peer.stdout.splitlines()[-1])


def show(name: str, result: Result) -> None:
    print(f"  {name:<10}AUC {result.auc:.4f}{result.wall:>9.3f} s wall{result.cpu:>9.3f} s CPU", flush=True)


def compare_speed(folder: Path, pybkt: Path | None) -> None:
    train, held_out = read(folder / "train.csv"), read(folder / "test.csv")
    test = Answers.from_columns(held_out["student"], held_out["skill"], held_out["correct"])
    print(f"{folder.name}: {len(train):,} training and {len(test):,} test answers")
    print(f"  {'defaults':<10}AUC {auc(ClassicBKT({}), test):.4f}")
    model, ours = run_classic(train, test)
    print(f"  {'p_know':<10}AUC {scores.auc(test.correct, model.trace(test).p_know):.4f}")
    show("classic", ours)
    if pybkt:
        show("pyBKT", theirs := Result(**ask_pybkt(pybkt, "time", folder)))
        print(f"  {'ratio':<20}{theirs.wall / ours.wall:>9.1f} x wall{theirs.cpu / ours.cpu:>9.1f} x CPU")
    kept = sum(parameters.keeps_promises() for parameters in model.parameters.values())
    print(f"  {kept} of {len(model.parameters)} skills keep the level promises")


def simulate(learners: int, steps: int, seed: int, *, spread: float = 0) -> pd.DataFrame:
    """Learners who follow TRUTH. With `spread`, three templates differ in learn, guess and slip."""
    random = np.random.default_rng(seed)
    known, answers = random.random(learners) < TRUTH.prior, []
    for _ in range(steps):
        template = random.integers(3, size=learners)
        scale = 1 + spread * (template - 1)
        right = random.random(learners) < np.where(known, 1 - TRUTH.slip * scale, TRUTH.guess * scale)
        answers.append(
            pd.DataFrame({"user_id": range(learners), "template_id": template, "correct": right * 1})
        )
        known = random.random(learners) < np.where(known, 1 - TRUTH.forget, TRUTH.learn * scale)
    return pd.concat(answers, ignore_index=True).assign(skill_name="simulated")


def largest_skills(folder: Path) -> pd.DataFrame:
    table = pd.read_csv(folder / "train.csv").rename(columns={"student": "user_id"})
    table = table[table["skill"].isin(table["skill"].value_counts().index[:10])]
    return table[["user_id", "correct"]].assign(skill_name=[f"s{n}" for n in table["skill"].factorize()[0]])


def as_model(rates: list[tuple[str, str, str, float]]) -> ClassicBKT:
    """pyBKT's estimates. It calls a rate's group "default" where the rate does not vary."""
    by_skill: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
    for skill, rate, group, value in rates:
        by_skill[skill][rate][group] = value

    def pairs(first: str, second: str) -> dict:
        return {
            skill: {
                group: (value, fit[second][group])
                for group, value in fit[first].items()
                if group != "default"
            }
            for skill, fit in by_skill.items()
        }

    plain = {
        s: Parameters(**{rate: fit[rate].get("default", 0) for rate in fit}) for s, fit in by_skill.items()
    }
    return ClassicBKT(plain, pairs("guess", "slip"), pairs("learn", "forget"))


def by_skill(model: ClassicBKT, answers: Answers) -> Iterator[tuple[np.ndarray, float]]:
    """For each skill, the five parameters in force at each answer, and the log likelihood."""
    trace = model.trace(answers)
    for skill, rows in answers.rows_by_skill().items():
        rates = np.append(np.array(trace[2:])[:, rows], model.parameters[skill].prior)
        yield rates, -len(rows) * scores.log_loss(answers.correct[rows], trace.p_correct[rows])


def compare_estimates(name: str, table: pd.DataFrame, cases: list[dict[str, Any]], pybkt: Path) -> None:
    """A skill's gap is the largest difference between the two estimates of any of its parameters."""
    table = table.assign(order_id=range(len(table)))
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "answers.csv"), index=False)
        fits = ask_pybkt(pybkt, "fit", file, json.dumps(cases))
    for options, ways in zip(cases, fits, strict=True):
        print(f"{name}: {json.dumps(options)}")
        ours = ClassicEstimator(priors=False, constraints=False, **options).fit(table)
        answers = ours.read(table).answers
        for way, rates in ways.items():
            both = zip(by_skill(ours.model_, answers), by_skill(as_model(rates), answers), strict=True)
            gaps, leads = np.transpose([(abs(a[0] - b[0]).max(), a[1] - b[1]) for a, b in both])
            print(
                f"  pyBKT {way:<11} median gap {np.median(gaps):.4f}, {(gaps < 0.01).sum()} of {len(gaps)} "
                f"under 0.01; our log likelihood leads by {leads.min():+.2f} to {leads.max():+.2f}",
                flush=True,
            )


def check_coverage(classes: int = 200, learners: int = 100, steps: int = 10) -> None:
    held = []
    for seed in range(classes):
        intervals = ClassicEstimator(seed=seed, threads=1).bootstrap(simulate(learners, steps, seed))
        held.append((intervals["low"] <= list(TRUTH)) & (intervals["high"] >= list(TRUTH)))
    print(f"95% intervals that hold the truth, in {classes} simulated sets of {learners} learners:")
    print(" ", dict(zip(Parameters._fields, np.mean(held, axis=0).tolist(), strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--pybkt", type=Path, metavar="PYTHON", help="The Python of pyBKT's environment.")
    parser.add_argument("--agreement", action="store_true", help="Compare estimates instead of speed.")
    parser.add_argument("--coverage", action="store_true", help="Check the bootstrap. It needs no folder.")
    options = parser.parse_args()
    sets = [file.parent for folder in options.folders for file in sorted(folder.rglob("train.csv"))]
    if not sets and (options.folders or not (options.agreement or options.coverage)):
        parser.error("There is no train.csv in these folders.")
    if options.agreement and not options.pybkt:
        parser.error("--agreement needs --pybkt.")

    ClassicBKT.fit(Answers.from_columns(["learner"], ["skill"], [True]))  # Load the compiled code.
    if options.agreement:
        compare_estimates("simulated", simulate(2000, 12, 0, spread=0.5), PLAIN + VARIED, options.pybkt)
    for folder in sets:
        if options.agreement:
            compare_estimates(folder.name, largest_skills(folder), PLAIN, options.pybkt)
        else:
            compare_speed(folder, options.pybkt)
    if options.coverage:
        check_coverage()


if __name__ == "__main__":
    main()
