"""Test AUC and fitting time of classic BKT beside pyBKT's C++ build, with five restarts and one thread each.

    python benchmarks/classic_bkt.py FOLDER... [--pybkt ENVIRONMENT/bin/python]

Each folder holds train.csv and test.csv, with the columns student, skill and correct (0 or 1), or is a
folder of such folders. Both fits are timed from columns in memory, with their code compiled and loaded.
pyBKT needs an environment of its own:

    pip install numpy==1.26.4 scikit-learn==1.7.2 pandas==2.2.3 setuptools wheel requests
    pip install --no-build-isolation --no-binary pyBKT pyBKT==1.4.3
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tracing.bkt import Answers, ClassicBKT, scores

Columns = tuple[list[str], list[str], list[bool]]


class Result(NamedTuple):
    auc: float | None
    wall: float
    cpu: float


def read(path: Path) -> Columns:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return (
        [row["student"] for row in rows],
        [row["skill"] for row in rows],
        [row["correct"] == "1" for row in rows],
    )


def auc(model: ClassicBKT, answers: Answers) -> float | None:
    return scores.auc(answers.correct, model.trace(answers).p_correct)


def run_classic(train: Columns, test: Answers) -> Result:
    wall, cpu = time.perf_counter(), time.process_time()
    model = ClassicBKT.fit(Answers.from_columns(*train), threads=1)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return Result(auc(model, test), wall, cpu)


def run_pybkt(python: Path, folder: Path) -> Result:
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [python, Path(__file__).with_name("pybkt_peer.py"), folder]
    peer = subprocess.run(command, env=one_thread, stdout=subprocess.PIPE, check=False)
    if peer.returncode:
        sys.exit(peer.returncode)
    return Result(**json.loads(peer.stdout.splitlines()[-1]))


def show(name: str, result: Result) -> None:
    print(f"  {name:<10}AUC {result.auc:.4f}{result.wall:>9.2f} s wall{result.cpu:>9.2f} s CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--pybkt", type=Path, metavar="PYTHON", help="The Python of pyBKT's environment.")
    options = parser.parse_args()
    sets = [file.parent for folder in options.folders for file in sorted(folder.rglob("train.csv"))]
    if not sets:
        parser.error("There is no train.csv in these folders.")

    ClassicBKT.fit(Answers.from_columns(["learner"], ["skill"], [True]))  # Load the compiled code.
    for folder in sets:
        train, test = read(folder / "train.csv"), Answers.from_columns(*read(folder / "test.csv"))
        print(f"{folder.name}: {len(train[0]):,} training and {len(test):,} test answers")
        print(f"  {'defaults':<10}AUC {auc(ClassicBKT({}), test):.4f}")
        show("classic", ours := run_classic(train, test))
        if options.pybkt:
            show("pyBKT", theirs := run_pybkt(options.pybkt, folder))
            print(f"  {'ratio':<20}{theirs.wall / ours.wall:>9.1f} x wall{theirs.cpu / ours.cpu:>9.1f} x CPU")


if __name__ == "__main__":
    main()
